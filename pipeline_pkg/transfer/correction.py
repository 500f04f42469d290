"""Train a reader's networks on a few corrected trees."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from math import ceil

import numpy as np

from pipeline_pkg.core.example import Example
from pipeline_pkg.core.parse import column_of
from pipeline_pkg.core.universal import RELATIONS, TAGS, universal
from pipeline_pkg.transfer.committee import BOTH, ENCODER
from pipeline_pkg.transfer.completion import complete
from pipeline_pkg.transfer.lessons import UNKNOWN, Course, Lesson, teach
from pipeline_pkg.transfer.network import CONVENTIONS, CueNetwork
from pipeline_pkg.transfer.passage import Passage
from pipeline_pkg.transfer.reader import Reader, centred
from pipeline_pkg.transfer.sources.trees import LOOSENESS, Node, phrases
from pipeline_pkg.transfer.statistics.text import Array

# Chosen on the targets' training and dev trees, past those that were examples
EPOCHS, TEXT_TOKENS, REVISED_TOKENS = 12, 12_000, 5000
BATCH_TOKENS, ENCODER_RATE, STATISTICS_RATE, HIDDEN_SHARE = 200, 4e-4, 1e-3, 0.4


def correct(
    reader: Reader,
    examples: Sequence[Example],
    text: Sequence[Sequence[str]],
    encodings: Sequence[Array] = (),
    threads: int = 1,
) -> list[Example]:
    """Return the examples, completed. `encodings` are those of the examples, and then of `text`.

    The networks learn the examples. Then each learns their vote on the text, beside the examples.
    """
    weights = _narrowed(reader.adaptation.weights)
    reader.adaptation = reader.adaptation._replace(weights=weights)
    convention = CONVENTIONS.index(reader.adaptation.heads)
    sentences = [*examples, *map(Example.unlabelled, text)]
    vectors = centred(encodings, reader.centre) if encodings else None
    passage = Passage(reader.tables, [own.tokens for own in sentences], vectors, threads)
    is_halved = weights.get(BOTH) == 1
    voices = reader.committee.voices({BOTH: 0.5, ENCODER: 0.5} if is_halved else weights)
    networks = list(dict.fromkeys(voice.network for voice in voices))

    def train(lessons: Sequence[Lesson], epochs: int, scale: int) -> None:
        def one(seed: int, network: CueNetwork) -> None:
            rate, hidden = (
                (ENCODER_RATE, HIDDEN_SHARE) if network.from_encodings else (STATISTICS_RATE, 0)
            )
            course = Course(
                epochs * _tokens(lessons), scale * BATCH_TOKENS, scale**0.5 * rate, hidden
            )
            teach(network, passage, lessons, convention, course, seed)

        # With a thread each, no core is idle while the last network learns.
        with ThreadPoolExecutor(len(networks) if threads > 1 else 1) as workers:
            list(workers.map(one, count(), networks))

    given = list(map(lesson_of, examples, count()))
    train(given, EPOCHS, scale=1)
    completed = complete(sentences, passage, voices, convention)
    guessed = map(_guessed, completed[len(given) :], count(len(given)))
    repeats = min(EPOCHS, ceil(REVISED_TOKENS / _tokens(given)))
    train([*given * repeats, *guessed], 1, scale=2)
    for network in networks if is_halved else ():
        network.halve_statistics()
    return completed[: len(given)]


def _tokens(lessons: Sequence[Lesson]) -> int:
    return sum(len(lesson.tags) for lesson in lessons)


def _guessed(example: Example, place: int) -> Lesson:
    """Phrases are learnt from the user's trees alone."""
    lesson = lesson_of(example, place)
    return lesson._replace(spans=np.full_like(lesson.spans, UNKNOWN))


def _narrowed(weights: dict[str, float]) -> dict[str, float]:
    """Once corrected, a view of the encoder that had half of the vote does as well alone."""
    best = max(weights, key=weights.__getitem__)
    if best in (BOTH, ENCODER) and round(weights[best], 6) >= 0.5:
        return {view: float(view == best) for view in weights}
    return weights


def lesson_of(example: Example, place: int) -> Lesson:
    n = len(example.tokens)
    arcs = np.zeros((n, n), np.float16)
    for word, head in enumerate(example.heads):
        if head is not None:
            arcs[word, column_of(word, head)] = 1
    return Lesson(
        place,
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
