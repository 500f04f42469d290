# Why the paper's L-PCFG needs a lean, one change at a time, on MSCOCO.
experiments: [unaided, with_papers_rate, with_z_held_back, with_lean, with_strong_lean, lpcfg, lpcfg_framed]
seeds: [1, 2, 3]
data:
  source: download
defaults: # for the recipes that do not set these
  training: {max_sentences: 8000, select: last, checks: 1, dev_sentences: 50}
recipes:
  unaided: {}
  with_papers_rate: {training: {learning_rate: 0.0005}}
  with_z_held_back: {training: {latent_from: 0.5}}
  with_lean: {training: {lean: 1.0}}
  with_strong_lean: {training: {lean: 2.5}}
  lpcfg_framed: {extends: lpcfg, training: {captions: framed}}
