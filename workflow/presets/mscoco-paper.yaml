# MSCOCO at the full budget and grammar sizes of Su et al. (2021). This wants a GPU or days.
experiments: [groundgram, lpcfg, concrete_root, concrete, coupling, combined_root, combined_non_root]
data:
  source: download
defaults: # for the recipes that do not set these
  model:
    nonterminals: 15
    preterminals: 20
    dimensions: 300
    latent_dimensions: 64
    encoder_dimensions: 128
    vocabulary_size: null
  training:
    learning_rate: 0.0005
    cooldown: 0.0
    epochs: 10
    max_sentences: null
    batch_size: 8
    first_max_length: 15
    checks: 10
    dev_sentences: 5000
    threads: 8
    # The paper chose checkpoints with gold trees. For that, set select to gold_f1.
  parsing:
    decoder: viterbi
recipes:
  lpcfg: &published
    training: {lean: 0.0, latent_from: 0.0, sampled_words: null}
  coupling: *published
  combined_root: *published
  combined_non_root: *published
  lpcfg_small: *published
  lpcfg_medium: *published
  cpcfg: *published
  unsupervised: *published
  concrete_root: &large
    <<: *published
    model: {nonterminals: 20, preterminals: 25, encoder_dimensions: 512}
  concrete: *large
  lpcfg_large: *large
  concrete_large: *large
