"""What a prior or a model of one's own is made of. docs/guides/extending.md has examples."""

from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.grammar.base import ChartParser, Materials
from pipeline_pkg.grammar.generative import GenerativeParser
from pipeline_pkg.grammar.lpcfg.parser import LexicalisedPCFG
from pipeline_pkg.grammar.priors.evidence import Evidence, Parts

__all__ = [
    "ChartParser",
    "Evidence",
    "GenerativeParser",
    "LexicalisedPCFG",
    "Materials",
    "Parts",
    "Posteriors",
]
