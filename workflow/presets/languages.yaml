# The preset text on each target and benchmark treebank of --data DIR, for the tables of docs/results.md.
# The first experiment is run on all of them, and on the targets also enciphered and without the
# scored sentences. The others are run on the targets alone.
families: [languages]
experiments: [transfer, self_trained, cues_alone, statistics, statistics_self_trained, statistics_cues_alone]
recipes:
  transfer: {also_without_priors: true}
  self_trained: {extends: transfer, model: {grammar: false}, also_without_priors: false}
  cues_alone: {extends: self_trained, transfer: {rounds: 0}}
  statistics: {extends: transfer, transfer: &no_encoder {encoder: false}}
  statistics_self_trained: {extends: self_trained, transfer: *no_encoder}
  statistics_cues_alone: {extends: cues_alone, transfer: *no_encoder}
