"""A source's translations and glosses, aligned as a user's would be, in a few versions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
import pyarrow.compute as pc

from pipeline_pkg.alignment.affinity import count_pieces
from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.doc.evidence import GLOSS, TRANSLATION, Evidence
from pipeline_pkg.parser.encoder import TextEncoder
from pipeline_pkg.parser.interlinear.aligner import Aligner
from pipeline_pkg.parser.interlinear.translator import Translator
from pipeline_pkg.parser.pretrain.glossing import as_affix, made_up_glosses
from pipeline_pkg.parser.pretrain.morphology import glue
from pipeline_pkg.parser.pretrain.orders import random_order, reorder
from pipeline_pkg.parser.pretrain.trees import Node, Tree, up_to, words_of
from pipeline_pkg.parser.pretrain.views import PLAIN, View
from pipeline_pkg.parser.statistics.counting import count
from pipeline_pkg.store.evidence import SOURCE_EVIDENCE, evidence_in, evidence_row
from pipeline_pkg.store.transfer import ENCODED_ROWS

REORDERED, MADE_UP, PARTIAL = "reordered", "made up", "partial"
# How much of a source is read, and of each further version
_TOKENS = {PLAIN: 8000, REORDERED: 4000, MADE_UP: 2500, PARTIAL: 700}
# The share of a source's words that must have a translation, or a gloss, for it to count as such
_ENOUGH = 0.3
Version = tuple[str, list[Tree], list[Evidence]]


def aligned_versions(
    view: View,
    sentences: Sequence[Sentence],
    encoder: TextEncoder,
    translator: Translator,
    random: Random,
) -> Iterator[Version]:
    """Take a source's plain view, and its sentences with all that their files say."""
    given = {tuple(sentence.forms): sentence for sentence in sentences}
    trees = [t for t in view.trees if t[0].row >= 0 and tuple(words_of([t])[0]) in given]
    trees = up_to(trees, _TOKENS[PLAIN])
    whole = [given[tuple(words)] for words in words_of(trees)]
    is_translated = [bool(s.comment(TRANSLATION)) for s in whole for _ in s.tokens]
    glosses = _by_row(trees, [sentence.glosses for sentence in whole])
    is_glossed = sum(map(bool, glosses.values())) > _ENOUGH * len(glosses)
    if not (is_glossed or sum(is_translated) > _ENOUGH * len(glosses)):
        return
    owners = {node.row: index for index, tree in enumerate(trees) for node in tree}
    tables = count(words_of(trees))
    translations = Aligner().encode(whole, encoder, ["translation"])["translation"]

    def align(trees: list[Tree], glosses: dict[int, str]) -> list[Evidence]:
        found = [
            Sentence(
                [Token(node.word).noting(GLOSS, glosses.get(node.row, "")) for node in tree],
                encoding=view.encodings[[node.row for node in tree]],
            )
            for tree in trees
        ]
        places = enumerate(owners[tree[0].row] for tree in trees)
        others = {at: translations[owner] for at, owner in places if owner in translations}
        aligner = Aligner(count_pieces((found[at].forms, s.forms) for at, s in others.items()))
        encoded = aligner.encode(found, encoder, ["gloss"]) | {"translation": others}
        aligner.centre_on(encoded, translator)
        centre = np.zeros(view.encodings.shape[1])
        aligned = aligner.align(found, encoded, translator, tables, centre)
        return [sentence.evidence or Evidence() for sentence in aligned]

    plain = align(trees, glosses if is_glossed else {})
    yield PLAIN, trees, plain
    name = REORDERED if is_glossed else MADE_UP
    varied = up_to(trees, _TOKENS[name])
    if is_glossed or random.random() < 0.5:
        varied = reorder(varied, [random_order(random) for _ in range(8)], random)
    if not is_glossed:
        known = [s._replace(evidence=evidence) for s, evidence in zip(whole, plain, strict=True)]
        glosses = _by_row(trees, made_up_glosses(known, random))
    if not is_glossed and random.random() < 0.5:
        varied, glosses = _glued(varied, glosses, random)
    yield name, varied, align(varied, glosses)
    # As from a dictionary, which has the commoner words
    varied, share = up_to(varied[::-1], _TOKENS[PARTIAL]), random.uniform(0.3, 0.9)
    counts = Counter(node.word for tree in trees for node in tree)
    listed = {word for word, n in counts.items() if random.random() < 1 - (1 - share) ** n**0.5}
    some = {node.row: glosses[node.row] for tree in varied for node in tree if node.word in listed}
    yield PARTIAL, varied, align(varied, some)


def write_versions(path: Path, versions: Iterator[Version]) -> None:
    rows = (
        dict(
            zip(
                ("words", "tags", "heads", "relations", "rows"),
                zip(*tree, strict=True),
                strict=True,
            )
        )
        | {"view": name}
        | evidence_row(evidence)
        for name, trees, found in versions
        for tree, evidence in zip(trees, found, strict=True)
    )
    SOURCE_EVIDENCE.write(path, rows, ENCODED_ROWS)


def read_versions(path: Path) -> Iterator[Version]:
    stored = SOURCE_EVIDENCE.table(path)
    for name in stored["view"].unique().to_pylist():
        rows = stored.filter(pc.equal(stored["view"], name))
        columns = rows.select(["words", "tags", "heads", "relations", "rows"]).to_pylist()
        trees = [list(map(Node, *row.values())) for row in columns]
        yield name, trees, list(evidence_in(rows, list(map(len, trees))))


def _by_row(trees: list[Tree], glosses: list[list[str]]) -> dict[int, str]:
    pairs = zip(trees, glosses, strict=True)
    return {node.row: gloss for tree, row in pairs for node, gloss in zip(tree, row, strict=True)}


def _glued(
    trees: list[Tree], glosses: dict[int, str], random: Random
) -> tuple[list[Tree], dict[int, str]]:
    """Turn function words into affixes, and their glosses into labels of their heads."""
    glued, changed = glue(trees, random), dict(glosses)
    kept = {node.row for tree in glued for node in tree}
    for tree in trees:
        for node in (node for node in tree if node.row not in kept):
            changed[tree[node.head].row] += f"-{as_affix(glosses[node.row], node.tag)}"
    return glued, changed
