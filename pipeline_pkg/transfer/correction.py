"""Train a reader's networks on a few corrected trees."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from pipeline_pkg.core.example import Example
from pipeline_pkg.core.parse import ROOT
from pipeline_pkg.core.universal import RELATIONS, TAGS, universal
from pipeline_pkg.transfer.lessons import UNKNOWN, Course, Lesson, teach
from pipeline_pkg.transfer.network import CONVENTIONS, CueNetwork
from pipeline_pkg.transfer.passage import Passage
from pipeline_pkg.transfer.reader import Reader


def correct(reader: Reader, examples: Sequence[Example], passage: Passage, threads: int) -> None:
    """`passage` has the examples' tokens."""
    lessons, convention = list(map(lesson_of, examples)), CONVENTIONS.index(reader.adaptation.heads)
    tokens = int(passage.lengths.sum())

    def train(seed: int, network: CueNetwork) -> None:
        course = Course(10 * tokens, 200, 3e-4 if network.from_encodings else 1e-3)
        teach(network, passage, lessons, convention, course, seed)

    with ThreadPoolExecutor(threads) as workers:
        list(workers.map(train, *zip(*enumerate(reader.committee.members), strict=True)))


def lesson_of(example: Example) -> Lesson:
    n = len(example.tokens)
    arcs = np.zeros((n, n), np.float16)
    for word, head in enumerate(example.heads):
        if head is not None:
            arcs[word, word if head == ROOT else head] = 1
    return Lesson(
        arcs,
        np.full((n, n), UNKNOWN, np.float16),
        np.array([TAGS.index(tag) if tag else UNKNOWN for tag in example.tags]),
        np.array(
            [RELATIONS.index(universal(own)) if own else UNKNOWN for own in example.relations]
        ),
    )
