"""The stages of the Minimalist Grammar experiments, and of learning one from a text."""
