"""groundgram's public Python interface. docs/reference/python.md describes it.

>>> import groundgram
>>> [parsed] = groundgram.load().parse(["A dog sleeps."])
"""

from groundgram import charts, mg
from pipeline_pkg import __version__
from pipeline_pkg.api.evaluation import evaluate
from pipeline_pkg.api.model import Marginals, Model, Parsed, load
from pipeline_pkg.api.training import train
from pipeline_pkg.base.errors import InputError

__all__ = [
    "InputError",
    "Marginals",
    "Model",
    "Parsed",
    "__version__",
    "charts",
    "evaluate",
    "load",
    "mg",
    "train",
]
