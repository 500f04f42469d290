"""From a parsed text to Minimalist items, and each sentence's derivation. No gold is read."""

import logging
from pathlib import Path

from pipeline_pkg.artifacts.minimalist import DERIVATIONS, ITEMS
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.formats.text import UTF_8, decoding_as
from pipeline_pkg.formats.trees.conll import read_conll
from pipeline_pkg.minimalist.chart import MAX_WORDS
from pipeline_pkg.minimalist.treebank import Tree, projective
from pipeline_pkg.minimalist.worded import propose

log = logging.getLogger(__name__)


def run(corpus: Path, proposed: Path, derivations: Path) -> None:
    with decoding_as(UTF_8):
        columns = (zip(*tokens, strict=True) for _, tokens in read_conll(corpus))
        trees = [Tree._make(map(list, sentence)) for sentence in columns]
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
    DERIVATIONS.write(derivations, ({"items": sorted(own.elements())} for own in used))
    log.info("%d sentences propose %d items", len(used), len(prior.items))
