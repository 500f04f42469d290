"""The phrases that an image's captions share, scored as in SemInfo (arXiv 2410.02558).

That method asks a language model for paraphrases. Here they are the image's other captions.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log

from pipeline_pkg.core.sentence import SharedPhrase
from pipeline_pkg.core.settings import MAX_WORDS

Lemmas = Sequence[str]
# A caption is compared with at most this many others, which keeps the time linear.
MOST_SIBLINGS = 10


def shared_phrases(captions: Sequence[tuple[str, Lemmas]]) -> Iterator[list[SharedPhrase]]:
    """For each (image id, lemmas), score log(1 + the siblings that share a phrase) x its rarity."""
    images = defaultdict(list)
    for index, (image, lemmas) in enumerate(captions):
        if image and len(lemmas) <= MAX_WORDS:
            images[image].append(index)
    matches: dict[int, Counter[tuple[int, int]]] = {}
    for own in images.values():
        for place, index in enumerate(own):
            steps = range(1, min(len(own), MOST_SIBLINGS + 1))
            others = (captions[own[(place + step) % len(own)]][1] for step in steps)
            matches[index] = Counter(s for o in others for s in longest_runs(captions[index][1], o))

    def text(index: int, start: int, end: int) -> tuple[str, ...]:
        return tuple(captions[index][1][start:end])

    uses = Counter(text(index, *span) for index, spans in matches.items() for span in spans)
    for index in range(len(captions)):
        yield [
            SharedPhrase(*span, log(1 + count) * _rarity(uses[text(index, *span)], len(matches)))
            for span, count in sorted(matches.get(index, {}).items())
        ]


def _rarity(uses: int, captions: int) -> float:
    """The inverse document frequency, from 0 to 1."""
    return max(0.0, 1 - log(uses) / log(captions))


def longest_runs(lemmas: Lemmas, other: Lemmas) -> Iterator[tuple[int, int]]:
    """Yield the spans of two or more words that the other has too, and no longer one holds."""
    places, reached = defaultdict(list), 0
    for place, lemma in enumerate(other):
        places[lemma].append(place)
    for start, lemma in enumerate(lemmas):
        end = start
        for place in places[lemma]:
            size, most = 1, min(len(lemmas) - start, len(other) - place)
            while size < most and lemmas[start + size] == other[place + size]:
                size += 1
            end = max(end, start + size)
        if end > max(reached, start + 1):
            yield start, end
        reached = max(reached, end)
