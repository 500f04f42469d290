# The preset text on each target and benchmark treebank of --data DIR, for the tables of docs/results.md.
# The first experiment is also run on enciphered text, and on text without the scored sentences.
# The third and those after it are run on the targets alone.
families: [languages]
experiments: [transfer, statistics, without_grammar, without_self_training, grammar_alone,
  statistics_without_grammar, statistics_without_self_training, statistics_grammar_alone]
recipes:
  without_grammar: &no_grammar {extends: transfer, model: {grammar: false}}
  without_self_training: &no_rounds {extends: transfer, transfer: {rounds: 0}}
  grammar_alone: &no_priors {extends: transfer, parsing: {priors: false}}
  statistics: {extends: transfer, transfer: {encoder: false}}
  statistics_without_grammar: {<<: *no_grammar, extends: statistics}
  statistics_without_self_training: {<<: *no_rounds, extends: statistics}
  statistics_grammar_alone: {<<: *no_priors, extends: statistics}
