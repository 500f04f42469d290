# Rebuilds the bundled model for English captions, as OUT/bundle.
families: [captions, bundle]
experiments: [english]
splits: [dev, test]
data:
  source: download
recipes:
  # Its grammar alone is the teacher, so that the encoder need not read every caption.
  grounded:
    parsing: {priors: false}
  english:
    extends: distilled
    teacher: grounded
    model: {nonterminals: 12, preterminals: 20, dimensions: 64}
    training: {max_sentences: 150000, batch_size: 32, learning_rate: 0.005}
