"""Random trees: each span is split at a random point, and takes its head from a random side."""

from collections.abc import Sequence
from random import Random

from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.doc.tree import Tree
from pipeline_pkg.doc.trivial import random_parse
from pipeline_pkg.grammar.base import ChartParser


class RandomTrees(ChartParser):
    def best_derivations(self, sentences: Sequence[Sentence], priors: bool) -> list[Tree]:
        # Seeded by the sentence, so that its tree does not depend on the batch.
        return [random_parse(len(s.words), Random(ascii([self.seed, *s.words]))) for s in sentences]
