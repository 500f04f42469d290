"""Minimalist Grammars. docs/guides/minimalist.md describes this interface.

>>> from groundgram import mg
>>> mg.load("inversion").parse("will the otter sleep").count
1
"""

from pipeline_pkg.api.minimalist import Derivation, Grammar, Parsed, load, loads

__all__ = ["Derivation", "Grammar", "Parsed", "load", "loads"]
