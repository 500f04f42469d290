"""A source treebank, and the versions of it that the encoder reads."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, repeat, zip_longest
from pathlib import Path
from random import Random
from sys import intern
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.tree import ROOT
from pipeline_pkg.doc.universal import RELATIONS, TAGS, universal
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.parser.pretrain.morphology import cipher, respell, split
from pipeline_pkg.parser.pretrain.orders import random_order, reorder
from pipeline_pkg.parser.pretrain.trees import Node, Tree, dependents, up_to
from pipeline_pkg.parser.pretrain.variation import fragments, is_verb_final, unpunctuated, vary
from pipeline_pkg.parser.statistics.text import Array
from pipeline_pkg.store.transfer import ENCODED_ROWS, SOURCE_TREES, arrays

PLAIN, ENCIPHERED = "plain", "enciphered"
MAX_LENGTH = 60


class View(NamedTuple):
    name: str
    trees: list[Tree]
    encodings: Array  # for the first trees, less their mean


def read_source(files: Sequence[Path]) -> list[Tree]:
    """Return the trees that can be learnt from, with universal labels."""
    trees = []
    for path in files:
        for sentence in read_treebank(path):
            relations = map(_known, sentence.relations)
            tree = list(map(Node, sentence.forms, sentence.tags, sentence.heads, relations))
            if odd := next((node.tag for node in tree if node.tag not in TAGS), None):
                remedy = "Give a treebank of Universal Dependencies, or leave this one out."
                raise InputError.at(
                    path, sentence.line, f"{odd!r} is not a universal tag. {remedy}"
                )
            if 2 <= len(tree) <= MAX_LENGTH and len(dependents(tree)[ROOT]) == 1:
                trees.append(tree)
    if not trees:
        raise InputError(f"{files[0]} has no tree of 2 to {MAX_LENGTH} tokens. Leave it out.")
    return trees


def _known(relation: str) -> str:
    """Possessors keep their subtype, because their order often differs from other modifiers'."""
    if relation == "nmod:poss":
        return relation
    return universal(relation) if universal(relation) in RELATIONS else "dep"


def versions(trees: list[Tree], random: Random) -> Iterator[tuple[str, list[Tree], float]]:
    """Yield each view's name and trees, and how much of it to encode, beside the plain one."""

    def sample(tokens: int = 40_000) -> list[Tree]:
        return up_to(random.sample(trees, len(trees)), tokens)

    yield PLAIN, sample(90_000), 1
    yield "bare", respell(unpunctuated(fragments(sample(), random)), str.lower), 0.1
    if is_verb_final(trees):
        yield "split", split(sample(), random), 0.25
    for name in ("varied 1", "varied 2"):
        # Drawn afresh, so that a source's views do not depend on the other sources.
        orders = [random_order(random) for _ in range(8)]
        yield name, vary(reorder(sample(), orders, random), orders, random, False), 0.06
    words = (node.word for tree in trees for node in tree)
    yield ENCIPHERED, respell(sample(), cipher(words, random)), 0.06


def write_views(path: Path, views: Iterable[tuple[str, list[Tree], list[Array]]]) -> None:
    rows = (
        dict(zip(("words", "tags", "heads", "relations"), zip(*tree, strict=True), strict=False))
        | {"view": name, "vectors": vectors.ravel()}
        for name, trees, encoded in views
        for tree, vectors in zip_longest(trees, encoded, fillvalue=np.zeros(0, np.float16))
    )
    SOURCE_TREES.write(path, rows, ENCODED_ROWS)


def read_views(path: Path, with_encodings: bool) -> list[View]:
    """Read a source's views. Without encodings, only the plain one is of use."""
    stored, views = SOURCE_TREES.table(path), []
    for name in stored["view"].unique().to_pylist() if with_encodings else [PLAIN]:
        rows_of_view = stored.filter(pc.equal(stored["view"], name))
        flat, numbers, trees = arrays(rows_of_view["vectors"]), count(), []
        for row, vectors in zip(
            rows_of_view.drop_columns(["view", "vectors"]).to_pylist(), flat, strict=True
        ):
            rows = numbers if with_encodings and len(vectors) else repeat(-1)
            trees.append(list(map(Node, *(_shared(column) for column in row.values()), rows)))
        encodings = np.zeros((0, 0), np.float16)
        if with_encodings:
            encodings = np.concatenate(flat).reshape(next(numbers), -1)
            encodings -= encodings.mean(0, np.float32)
        views.append(View(name, trees, encodings))
    return views


def _shared(column: list[Any]) -> list[Any]:
    return [intern(value) if isinstance(value, str) else value for value in column]
