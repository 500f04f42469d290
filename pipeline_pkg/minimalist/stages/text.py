"""The stages that learn a Minimalist Grammar from a parsed text."""

import logging
from collections import Counter
from itertools import chain
from pathlib import Path

import numpy as np

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import write_lines
from pipeline_pkg.doc.lexicon import Item, Lexicon
from pipeline_pkg.io.conllu import read_corrected
from pipeline_pkg.io.text import UTF_8
from pipeline_pkg.minimalist.chart import MAX_WORDS
from pipeline_pkg.minimalist.treebank import START, projective, trees_of
from pipeline_pkg.minimalist.worded import Proposal, commented_lines, propose, weighed
from pipeline_pkg.store.minimalist import DERIVATIONS, ITEMS

log = logging.getLogger(__name__)


def propose_items(corpus: Path, notes: Path, proposed: Path, derivations: Path) -> None:
    """From a parsed text to Minimalist items, and each sentence's derivation. No gold is read.

    `notes` is what the run wrote of the corpus, and changes when that does.
    """
    sentences = read_corrected(corpus, UTF_8)
    trees = trees_of(s for s in sentences if s.tokens and None not in (t.head for t in s.tokens))
    kept = [tree for tree in trees if len(tree.words) <= MAX_WORDS]
    if not kept:
        raise InputError(f"Every sentence has over {MAX_WORDS} tokens. Add --split-sentences.")
    if len(kept) < len(trees):
        log.warning(
            "%d sentences have over %d tokens, and propose no item.",
            len(trees) - len(kept),
            MAX_WORDS,
        )
    prior, used = propose(projective(kept))
    pairs = zip(prior.items, prior.weights.tolist(), strict=True)
    ITEMS.write(proposed, (item._asdict() | {"prior": weight} for item, weight in pairs))
    DERIVATIONS.write(derivations, ({"items": sorted(items.elements())} for items in used))
    log.info("%d sentences propose %d items", len(used), len(prior.items))


def weigh_items(proposed: Path, derivations: Path, lexicon: Path, parser: str) -> None:
    """Weigh the items that a text proposes by variational Bayes, and write them as a lexicon.

    `parser` says what made the tags and heads.
    """
    rows = list(ITEMS.rows(proposed))
    listed = [Item(row["word"], tuple(row["features"])) for row in rows]
    prior = Lexicon(listed, np.array([row["prior"] for row in rows]), START, has_word_classes=True)
    used = [Counter[int](row["items"]) for row in DERIVATIONS.rows(derivations)]
    title = [f"# Learnt from {len(used):,} model-labelled sentences.", f"# Labelled by {parser}"]
    write_lines(lexicon, chain(title, commented_lines(weighed(Proposal(prior, used))[0])))
