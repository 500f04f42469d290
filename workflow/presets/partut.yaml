# The groundgram recipe on text that is not captions: the words of UD English ParTUT.
# Needs --data, with the treebank in its folder partut/. Training reads the word column alone.
transfer: {captions: false}
experiments: [groundgram, previous_word, next_word]
splits: [dev]
data:
  raise_adpositions: false
  train:
    captions: "{folder}/partut/en_partut-ud-train.conllu"
    frames: null
  dev:
    captions: "{folder}/partut/en_partut-ud-dev.conllu"
    frames: null
    trees: null
    dependencies: "{folder}/partut/en_partut-ud-dev.conllu"
  test:
    captions: "{folder}/partut/en_partut-ud-test.conllu"
    frames: null
    trees: null
    dependencies: "{folder}/partut/en_partut-ud-test.conllu"
recipes:
  groundgram:
    training: {epochs: 25} # enough passes over so few sentences to fill the usual budget
