"""The neural L-PCFG: its networks, priors, training and decoding."""
