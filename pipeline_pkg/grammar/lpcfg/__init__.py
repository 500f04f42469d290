"""The neural lexicalised PCFG, under priors."""
