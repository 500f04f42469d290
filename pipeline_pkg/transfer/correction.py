"""Train a reader's networks on a few corrected trees."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from pipeline_pkg.core.example import Example
from pipeline_pkg.core.parse import ROOT
from pipeline_pkg.core.universal import RELATIONS, TAGS, universal
from pipeline_pkg.transfer.committee import BOTH, ENCODER
from pipeline_pkg.transfer.lessons import UNKNOWN, Course, Lesson, teach
from pipeline_pkg.transfer.network import CONVENTIONS, CueNetwork
from pipeline_pkg.transfer.passage import Passage
from pipeline_pkg.transfer.reader import Reader
from pipeline_pkg.transfer.sources.trees import LOOSENESS, Node, phrases
from pipeline_pkg.transfer.statistics.text import Array

# Chosen on training trees past the 200th, in four of the targets
EPOCHS, BATCH_TOKENS = 12, 200
ENCODER_RATE, STATISTICS_RATE, HIDDEN_SHARE = 4e-4, 1e-3, 0.4


def correct(reader: Reader, examples: Sequence[Example], passage: Passage, threads: int) -> None:
    """`passage` has the examples' tokens."""
    lessons, convention = list(map(lesson_of, examples)), CONVENTIONS.index(reader.adaptation.heads)
    weights, tokens = _narrowed(reader.adaptation.weights), EPOCHS * int(passage.lengths.sum())
    reader.adaptation = reader.adaptation._replace(weights=weights)

    def train(seed: int, network: CueNetwork) -> None:
        course = Course(tokens, BATCH_TOKENS, STATISTICS_RATE)
        if network.from_encodings:
            course = course._replace(rate=ENCODER_RATE, hidden_share=HIDDEN_SHARE)
        teach(network, passage, lessons, convention, course, seed)

    networks = dict.fromkeys(voice.network for voice in reader.committee.voices(weights))
    with ThreadPoolExecutor(threads) as workers:
        list(workers.map(train, range(len(networks)), networks))


def _narrowed(weights: dict[str, float]) -> dict[str, float]:
    """Once corrected, a view of the encoder that had half of the vote does as well alone."""
    best = max(weights, key=weights.__getitem__)
    if best in (BOTH, ENCODER) and round(weights[best], 6) >= 0.5:
        return {view: float(view == best) for view in weights}
    return weights


def lesson_of(example: Example) -> Lesson:
    n = len(example.tokens)
    arcs = np.zeros((n, n), np.float16)
    for word, head in enumerate(example.heads):
        if head is not None:
            arcs[word, word if head == ROOT else head] = 1
    return Lesson(
        arcs,
        _spans_of(example),
        np.array([TAGS.index(tag) if tag else UNKNOWN for tag in example.tags]),
        np.array(
            [RELATIONS.index(universal(own)) if own else UNKNOWN for own in example.relations]
        ),
    )


def _spans_of(example: Example) -> Array:
    """Only a whole tree implies phrases, in the way that the sources' trees did."""
    n, columns = len(example.tokens), (example.tags, example.heads, example.relations)
    tree = [
        Node("", tag, head, relation if relation in LOOSENESS else universal(relation))
        for tag, head, relation in zip(*columns, strict=True)
        if tag and relation and head is not None
    ]
    spans = np.full((n, n), 0 if len(tree) == n else UNKNOWN, np.float16)
    for first, last in phrases(tree) if len(tree) == n else []:
        spans[first, last] = 1
    return spans
