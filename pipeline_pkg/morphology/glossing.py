"""Morphemes and glosses for the words that lack them, from the words that have them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import log
from typing import NamedTuple

from pipeline_pkg.doc import Sentence, is_punctuation
from pipeline_pkg.doc.evidence import GLOSS, MORPHEMES, TRANSLATION
from pipeline_pkg.doc.glosses import parse_gloss
from pipeline_pkg.morphology.linear import RANK, Weights, ranking, scores_of
from pipeline_pkg.morphology.segments import (
    LONGEST_WORD,
    UNKNOWN,
    Glossed,
    Segment,
    as_written,
    segmented,
)

# Chosen on glossed texts that were not scored
_CLOSENESS, _LETTER, _TRANSLATED = 0.05, -3.0, 4.0
_SHORTEST_STEM, _MOST_RIVALS = 2, 10
# Where a word starts and ends, and the kind that all stems share
_EDGE, _STEM = " edge", " stem"


class Known(NamedTuple):
    times: int
    segments: Sequence[Segment]


class Glosser:
    """A known word gets the likeliest of its own glosses, and a new one is cut into parts.

    That is a hidden Markov model, in which each grammatical gloss is a state, and so are the stems.
    """

    def __init__(self, known: Mapping[Glossed, Known], weights: Weights) -> None:
        self.known, self.weights = known, weights
        self._by_form = defaultdict(list)
        self._steps, self._kinds = Counter[tuple[str, str]](), Counter[str]()
        self._segments: dict[str, Counter[Segment]] = defaultdict(Counter)
        for word in sorted(known, key=lambda word: -known[word].times):
            self._by_form[word.form].append(word)
            spelt = _spelt(known[word].segments)
            kinds = [_EDGE, *map(_kind, spelt), _EDGE]
            self._steps.update(pairwise(kinds))
            self._kinds.update(kinds[1:])
            for segment in spelt:
                self._segments[segment.letters][segment] += 1
        self._size = self._kinds.total()
        self._has_morphemes = 2 * sum(bool(word.morphemes) for word in known) > len(known)
        self._cut = lru_cache(2**14)(self.best_segments)

    @classmethod
    def fitted(cls, sentences: Sequence[Sentence]) -> "Glosser":
        counts = Counter(word for sentence in sentences for word in glossed_in(sentence) if word)
        cuts = segmented(sorted(counts))
        found = cls({word: Known(counts[word], cuts[word]) for word in cuts}, {})
        pairs = []
        for sentence in sentences:
            translated = _translated(sentence)
            for at, word in enumerate(glossed_in(sentence)):
                if word and counts[word] > 1:
                    rivals = found._rivals(sentence, at, translated, word)
                    if right := rivals.pop(word, None):
                        pairs += [(right, cues) for cues in rivals.values()]
        return cls(found.known, ranking(pairs, _CLOSENESS))

    def annotate(self, sentence: Sentence) -> Sentence:
        """Draft what the words lack. One that a person has begun to analyse is left to them."""
        if not self.known:
            return sentence
        tokens, translated = list(sentence.tokens), _translated(sentence)
        for at, token in enumerate(tokens):
            if token.note(GLOSS) or token.note(MORPHEMES) or is_punctuation(token.form):
                continue
            if rivals := self._rivals(sentence, at, translated):
                word = max(rivals, key=lambda r: scores_of(self.weights, rivals[r])[RANK])
                tokens[at] = token.with_drafted_gloss(word.morphemes, word.gloss)
            elif cut := self._cut(token.form.lower(), translated):
                morphemes, gloss = (_joined(cut, field) for field in ("morpheme", "gloss"))
                tokens[at] = token.with_drafted_gloss(morphemes * self._has_morphemes, gloss)
        return sentence._replace(tokens=tokens)

    def commonest(self, form: str) -> str:
        counts = Counter[str]()
        for word in self._by_form.get(form.lower(), ()):
            counts[word.gloss] += self.known[word].times
        return max(counts, key=counts.__getitem__, default="")

    def best_segments(self, form: str, translated: frozenset[str]) -> Sequence[Segment]:
        """Return the likeliest parts of a new word, or none if that is an unknown stem alone."""
        if len(form) > LONGEST_WORD:
            return ()
        # For each place and the kind that ends there, the best score and its parts
        best: list[dict[str, tuple[float, tuple[Segment, ...]]]] = [{_EDGE: (0, ())}]
        for end in range(1, len(form) + 1):
            best.append({})
            for start in range(end):
                for segment, score in self.readings(form[start:end], translated):
                    kind = _kind(segment)
                    for before, (total, parts) in best[start].items():
                        step = total + score + self.step(before, kind), (*parts, segment)
                        best[end][kind] = max(step, best[end].get(kind, step))
        ends = (
            (total + self.step(kind, _EDGE), parts) for kind, (total, parts) in best[-1].items()
        )
        found = max(ends, default=(0, ()))[1]
        return found if any(segment.gloss != UNKNOWN for segment in found) else ()

    def readings(
        self, letters: str, translated: Collection[str]
    ) -> Iterator[tuple[Segment, float]]:
        """Yield what some letters may be, with their log probability within their kind."""
        for segment, count in self._segments.get(letters, Counter()).most_common(_MOST_RIVALS):
            bonus = _TRANSLATED * _is_in(segment.gloss, translated)
            yield segment, log(count / (self._kinds[_kind(segment)] + 1)) + bonus
        if len(letters) >= _SHORTEST_STEM:
            yield Segment(letters, letters, UNKNOWN), _LETTER * (len(letters) + 1)

    def step(self, before: str, kind: str) -> float:
        usual = (self._kinds[kind] + 1) / (self._size + 1)
        return log((self._steps[before, kind] + usual) / (self._kinds[before] + 1))

    def _rivals(
        self, sentence: Sentence, at: int, translated: Collection[str], right: Glossed | None = None
    ) -> dict[Glossed, list[str]]:
        """Return the cues to each known gloss of a token. In training, it is left out itself."""
        words = self._by_form.get(sentence.tokens[at].form.lower(), [])[:_MOST_RIVALS]
        if not words[1:]:
            return {word: [] for word in words}
        left, following = (
            sentence.tokens[place].form.lower() if 0 <= place < len(sentence.tokens) else ""
            for place in (at - 1, at + 1)
        )
        around = [f"<{left}", f">{following}", f"<${left[-2:]}", f">^{following[:2]}"]
        around += [f"t {word}" for word in translated]
        counts = [self.known[word].times - (word == right) for word in words]
        return {
            word: [
                *(f"share {tenth}" for tenth in range(round(10 * count / sum(counts)))),
                *[f"translated {n}" for n in range(3)] * _is_in(word.gloss, translated),
                *(f"{word.gloss} {cue}" for cue in around),
            ]
            for word, count in zip(words, counts, strict=True)
        }


def glossed_in(sentence: Sentence) -> list[Glossed | None]:
    """Return each token as a person has glossed it."""
    pairs = zip(sentence.tokens, sentence.glosses, strict=True)
    return [
        as_written(t) if _is_gloss(gloss) and not is_punctuation(t.form) else None
        for t, gloss in pairs
    ]


def held_out_scores(sentences: Sequence[Sentence], folds: int) -> Counter[str]:
    """Gloss each part of a glossed text from the rest, and count the words that are right."""
    counts = Counter[str]()
    for fold in range(folds):
        start, end = (len(sentences) * n // folds for n in (fold, fold + 1))
        glosser = Glosser.fitted([*sentences[:start], *sentences[end:]])
        for sentence in sentences[start:end]:
            bare = sentence.with_columns(misc=[None] * len(sentence.tokens))
            for word, token in zip(
                glossed_in(sentence), glosser.annotate(bare).tokens, strict=True
            ):
                if word:
                    counts.update(
                        words=1,
                        drafted=token.note(GLOSS) == word.gloss,
                        commonest=glosser.commonest(word.form) == word.gloss,
                    )
    return counts


def _is_gloss(text: str) -> bool:
    return any(map(str.isalnum, text))


def _spelt(segments: Iterable[Segment]) -> list[Segment]:
    """Join each part that has no letters to its neighbour."""
    found: list[Segment] = []
    for segment in segments:
        if found and not (segment.letters and found[-1].letters):
            pair = [found.pop(), segment]
            morpheme, gloss = (_joined(pair, field) for field in ("morpheme", "gloss"))
            segment = Segment(pair[0].letters + segment.letters, morpheme, gloss, pair[0].boundary)
        found.append(segment)
    return found


def _joined(segments: Sequence[Segment], field: str) -> str:
    cells = [getattr(segment, field) or segment.letters for segment in segments]
    return cells[0] + "".join(s.boundary + c for s, c in zip(segments[1:], cells[1:], strict=True))


def _kind(segment: Segment) -> str:
    return _STEM if segment.is_stem else segment.gloss


def _translated(sentence: Sentence) -> frozenset[str]:
    """Return the starts of its translation's words, which inflection seldom changes."""
    words = re.findall(r"\w+", (sentence.comment(TRANSLATION) or "").lower())
    return frozenset(word[:4] for word in words)


def _is_in(gloss: str, translated: Collection[str]) -> bool:
    return any(word.lower()[:4] in translated for word in parse_gloss(gloss).words)
