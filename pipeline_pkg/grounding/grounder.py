"""Concreteness and rewarded spans for a new sentence, from the tables that a model keeps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pipeline_pkg.core.frames import Frame
from pipeline_pkg.core.sentence import Sentence
from pipeline_pkg.core.words import Language, fold
from pipeline_pkg.grounding.alignment import Dice, content_lemmas, link
from pipeline_pkg.grounding.spans import rewarded_spans


def look_up(ratings: Mapping[str, float], word: str, lemma: str) -> float | None:
    """Return the concreteness of the word's form, else of its lemma, if either is rated."""
    return ratings.get(fold(word), ratings.get(lemma))


@dataclass(frozen=True)
class Grounder:
    language: Language
    ratings: Mapping[str, float]
    dice: Dice

    def ground(self, words: Sequence[str], frame: Frame | None = None) -> Sentence:
        lemmas = [self.language.lemma(word) for word in words]
        pairs = zip(words, lemmas, strict=True)
        concreteness = [look_up(self.ratings, word, lemma) or 0.0 for word, lemma in pairs]
        if frame is None:
            return Sentence(words, concreteness)
        content = content_lemmas(lemmas, [self.language.is_stop(word) for word in words])
        links = link(content, frame.labels(), self.dice)
        return Sentence(words, concreteness, rewarded_spans(links))
