# A budget for tests.
device: cpu
vectors: {dimensions: 32}
model: {nonterminals: 4, preterminals: 6, dimensions: 16, latent_dimensions: 4, encoder_dimensions: 8}
training: {max_sentences: 640, dev_sentences: 50, threads: 1}
recipes:
  groundgram:
    model: {nonterminals: 12, preterminals: 32, latent_dimensions: 0}
    training: {max_sentences: 1600}
