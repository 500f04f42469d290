# Experiment 3 with a further row: a lexicon from ParTUT's words alone. Needs --data.
families: [captions, minimalist]
experiments: [transfer]
splits: []
language: und
heads: content
data:
  text: ["{folder}/partut/en_partut-ud-train.conllu"] # only the word column is read
  ratings: null
  train: {captions: null, frames: null}
  dev: {captions: null, frames: null, trees: null, dependencies: null}
  test: {captions: null, frames: null, trees: null, dependencies: null}
vectors: {dimensions: 64}
defaults: # for the recipes that do not set these
  training: {select: last}
minimalist: {experiments: [3], from_text: true}
