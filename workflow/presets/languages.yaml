# The preset text on each target and benchmark treebank of --data DIR, for the tables of docs/results.md.
# The first experiment is run on all of them, and on the targets also enciphered and without the
# scored sentences. The others are run on the targets alone.
families: [languages]
corpus: {encoded_tokens: null}
experiments:
  - transfer
  - self_trained
  - cues_alone
  - grammar_alone
  - statistics
  - statistics_self_trained
  - statistics_cues_alone
  - statistics_grammar_alone
recipes:
  self_trained: {extends: transfer, model: {grammar: false}, parsing: {decoder: joint}}
  cues_alone: {extends: self_trained, transfer: {rounds: 0}}
  grammar_alone: {extends: transfer, parsing: {decoder: joint, priors: false}}
  statistics: {extends: transfer, transfer: &no_encoder {encoder: false}}
  statistics_self_trained: {extends: self_trained, transfer: *no_encoder}
  statistics_cues_alone: {extends: cues_alone, transfer: *no_encoder}
  statistics_grammar_alone: {extends: grammar_alone, transfer: *no_encoder}
