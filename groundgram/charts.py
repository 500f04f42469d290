"""Distributions over trees, on your own tensors. docs/reference/charts.md describes them.

>>> import torch
>>> from groundgram import charts
>>> trees = charts.Eisner(root=torch.zeros(1, 3), arc=torch.zeros(1, 3, 3))
>>> len(trees.top(100)[0])
7
"""

from pipeline_pkg.api.charts import DMV, PCFG, Eisner, Lexicalised, Marginals, Trees
from pipeline_pkg.charts.forest import Derivation

__all__ = ["DMV", "PCFG", "Derivation", "Eisner", "Lexicalised", "Marginals", "Trees"]
