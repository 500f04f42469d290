# Your own corpus, which `groundgram run --captions FILE` names. See docs/guides/captions.md.
experiments: [groundgram]
data:
  ratings: null
  train: {captions: null, frames: null}
  dev: {captions: null, frames: null, trees: null, dependencies: null}
  test: {captions: null, frames: null, trees: null, dependencies: null}
  columns: {split: split}
  hold_out: 0.1
concreteness: auto
# A small corpus is read many times. A large one reaches max_sentences first.
defaults: # for the recipes that do not set these
  training: {epochs: 20}
recipes:
  groundgram:
    training: {epochs: 20}
