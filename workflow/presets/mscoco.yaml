# MSCOCO captions, at a few minutes of one core for each model. Without --data, the paper's files are fetched.
experiments: [groundgram]
data:
  source: download
defaults: # for the recipes that do not set these
  training: {epochs: 3, max_sentences: 60000, checks: 2}
recipes:
  # As in Table 2, beside their control lpcfg_medium. Few captions in a data folder may have a frame.
  coupling: &medium
    model: {nonterminals: 15, preterminals: 20}
    training: {captions: framed}
    control: lpcfg_medium
  combined_root: *medium
  combined_non_root: *medium
  as_released: *medium
  # The paper tries weights from 1 to 3, and reports the one that is best on dev. So does this.
  concrete_large:
    priors: {concreteness: {weight: 2}}
  cpcfg:
    training: {captions: all}
