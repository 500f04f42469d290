# The preset text on each target and benchmark treebank of --data DIR, for docs/results.md.
# The first experiment is run on all of them, and on the targets also enciphered and without the
# scored sentences. The others are run on the targets alone. Each target of DIR/field is run with
# glosses, with translations, with words alone, with examples, and with its translations shuffled.
families: [languages]
corpus: {encoded_tokens: null}
experiments: [transfer, cues_alone, grammar_alone, statistics, statistics_cues_alone, statistics_grammar_alone]
recipes:
  cues_alone: {extends: transfer, transfer: {rounds: 0}}
  grammar_alone: {extends: transfer, model: {grammar: true}, parsing: {decoder: joint, priors: false}}
  statistics: {extends: transfer, transfer: &no_encoder {encoder: false}}
  statistics_cues_alone: {extends: cues_alone, transfer: *no_encoder}
  statistics_grammar_alone: {extends: grammar_alone, transfer: *no_encoder}
