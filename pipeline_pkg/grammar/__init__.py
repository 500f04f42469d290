"""The grammars that are induced from text: the lexicalised PCFG, and those it is compared with."""
