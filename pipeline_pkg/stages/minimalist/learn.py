"""Weigh the items that a text proposes by variational Bayes, and write them as a lexicon."""

from collections import Counter
from itertools import chain
from pathlib import Path

import numpy as np

from pipeline_pkg.artifacts.files import write_lines
from pipeline_pkg.artifacts.minimalist import DERIVATIONS, ITEMS
from pipeline_pkg.core.lexicon import Item, Lexicon
from pipeline_pkg.minimalist.treebank import START
from pipeline_pkg.minimalist.worded import Proposal, commented_lines, weighed


def run(proposed: Path, derivations: Path, lexicon: Path, parser: str) -> None:
    """`parser` says what made the tags and heads."""
    rows = list(ITEMS.rows(proposed))
    listed = [Item(row["word"], tuple(row["features"])) for row in rows]
    prior = Lexicon(listed, np.array([row["prior"] for row in rows]), START, has_word_classes=True)
    used = [Counter[int](row["items"]) for row in DERIVATIONS.rows(derivations)]
    title = [f"# Learnt from {len(used):,} model-labelled sentences.", f"# Labelled by {parser}"]
    write_lines(lexicon, chain(title, commented_lines(weighed(Proposal(prior, used))[0])))
