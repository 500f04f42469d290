# Text in any language, which `groundgram run --text FILE` names. See docs/first-parse.md.
experiments: [transfer]
splits: []
language: und
heads: content
data:
  ratings: null
  train: {captions: null, frames: null}
  dev: {captions: null, frames: null, trees: null, dependencies: null}
  test: {captions: null, frames: null, trees: null, dependencies: null}
vectors: {dimensions: 64}
defaults: # for the recipes that do not set these
  training: {select: last} # there may be no dev text
