# MSCOCO captions, at a budget that suits a laptop. Without --data, the paper's files are fetched.
experiments: [groundgram]
data:
  source: download
recipes:
  # As in Table 2, beside their control lpcfg_medium. Few captions in a data folder may have a frame.
  coupling: &medium
    model: {nonterminals: 15, preterminals: 20}
    training: {captions: framed}
    control: lpcfg_medium
  combined_root: *medium
  combined_non_root: *medium
