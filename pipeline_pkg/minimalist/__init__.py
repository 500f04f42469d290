"""Directional Minimalist Grammars, as in Bruno et al. (2018). No torch here."""
