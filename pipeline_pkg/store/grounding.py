"""Concreteness, situations, and the links and spans that come of them."""

from collections.abc import Mapping
from pathlib import Path

from pipeline_pkg.doc.frames import Frame
from pipeline_pkg.doc.words import fold
from pipeline_pkg.store.parquet import BOOL, BOOLS, FLOAT, FLOATS, INT, TEXT, Artifact, records

RATINGS = Artifact("ratings", 1, word=TEXT, concreteness=FLOAT)
CONCRETENESS = Artifact("concreteness", 1, sentence=INT, concreteness=FLOATS, rated=BOOLS)
SITUATIONS = Artifact(
    "situations", 1, image_id=TEXT, verb=TEXT, roles=records(role=TEXT, noun=TEXT)
)
DICE = Artifact("dice", 1, lemma=TEXT, label=TEXT, dice=FLOAT)
ALIGNMENTS = Artifact(
    "alignments", 1, sentence=INT, links=records(word=INT, label=TEXT, predicate=BOOL, dice=FLOAT)
)
SPANS = Artifact(
    "spans", 1, sentence=INT, spans=records(start=INT, end=INT, head=INT, predicate=BOOL)
)


def write_concreteness(path: Path, table: Mapping[str, float]) -> None:
    RATINGS.write(path, ({"word": word, "concreteness": table[word]} for word in sorted(table)))


def read_concreteness(path: Path) -> dict[str, float]:
    words, ratings = RATINGS.table(path).to_pydict().values()
    return dict(zip(map(fold, words), ratings, strict=True))


def read_situations(path: Path) -> dict[str, Frame]:
    return {
        row["image_id"]: Frame(row["verb"], [(item["role"], item["noun"]) for item in row["roles"]])
        for row in SITUATIONS.rows(path)
    }


def write_dice(path: Path, dice: Mapping[tuple[str, str], float]) -> None:
    DICE.write(path, ({"lemma": a, "label": b, "dice": dice[a, b]} for a, b in sorted(dice)))


def read_dice(path: Path) -> dict[tuple[str, str], float]:
    lemmas, labels, scores = DICE.table(path).to_pydict().values()
    return dict(zip(zip(lemmas, labels, strict=True), scores, strict=True))
