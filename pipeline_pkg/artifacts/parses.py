"""Gold trees, and a parser's."""

from collections.abc import Iterable, Iterator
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
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.core.parse import Constituent, GoldSentence, Parse
from pipeline_pkg.core.punctuation import attach_punctuation, find_leaves
from pipeline_pkg.core.sentence import Utterance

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
    3,
    sentence=INT,
    words=TEXTS,
    constituents=records(**_SPAN, probability=FLOAT),
    heads=INTS,
    head_probabilities=FLOATS,
    tags=TEXTS,
    relations=TEXTS,
    marks=INTS,
    mark_probabilities=FLOATS,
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


def parsed_text(
    tokens: Path, parses: Path, places: Iterator[int] | None = None
) -> Iterator[tuple[Utterance, Parse]]:
    """Yield each sentence with a parse of all its tokens. `places` replaces their numbers."""
    rows = TOKENS.rows(tokens, "sentence", "caption", "words", "tokens")
    for row, found in zip(rows, PARSES.rows(parses), strict=True):
        line, place = row["tokens"], next(places) if places else row["sentence"]
        parse = attach_punctuation(parse_of(found), find_leaves(row["words"], line), len(line))
        yield Utterance(place + 1, line, row["caption"]), parse
