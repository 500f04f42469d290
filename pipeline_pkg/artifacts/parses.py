"""Gold trees, and a parser's."""

from collections.abc import Iterable
from dataclasses import fields
from itertools import starmap
from pathlib import Path

from pipeline_pkg.artifacts.parquet import (
    FLOAT,
    FLOATS,
    INT,
    INTS,
    TEXT,
    TEXTS,
    Artifact,
    Row,
    records,
)
from pipeline_pkg.core.parse import Constituent, GoldSentence, Parse

_SPAN = {"start": INT, "end": INT, "label": TEXT}

GOLD = Artifact(
    "gold",
    2,
    sentence=INT,
    words=TEXTS,
    constituents=records(**_SPAN),
    heads=INTS,
    relations=TEXTS,
    tags=TEXTS,
    text=TEXT,
)
PARSES = Artifact(
    "parses",
    2,
    sentence=INT,
    words=TEXTS,
    constituents=records(**_SPAN, probability=FLOAT),
    heads=INTS,
    head_probabilities=FLOATS,
    tags=TEXTS,
    relations=TEXTS,
    marks=INTS,
)


def write_gold_sentences(path: Path, sentences: Iterable[GoldSentence]) -> None:
    def row(index: int, sentence: GoldSentence) -> Row:
        nodes = None if sentence.constituents is None else [n[:3] for n in sentence.constituents]
        return sentence._asdict() | {"sentence": index, "constituents": nodes}

    GOLD.write(path, starmap(row, enumerate(sentences)))


def read_gold_sentences(path: Path) -> list[GoldSentence]:
    sentences = []
    for row in GOLD.rows(path, *GoldSentence._fields):
        nodes = row["constituents"] and [Constituent(**node) for node in row["constituents"]]
        sentences.append(GoldSentence(**row)._replace(constituents=nodes))
    return sentences


def parse_of(row: Row) -> Parse:
    nodes = [Constituent(**node) for node in row["constituents"]]
    return Parse(nodes, *(row[field.name] for field in fields(Parse)[1:]))


def read_parses(path: Path) -> list[Parse]:
    return list(map(parse_of, PARSES.rows(path)))
