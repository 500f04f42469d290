"""Concreteness and rewarded spans for a new sentence, from the tables that a model keeps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pipeline_pkg.alignment.dice import Dice
from pipeline_pkg.doc.frames import Frame
from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.doc.words import Language, fold
from pipeline_pkg.grounding.alignment import content_lemmas, link
from pipeline_pkg.grounding.spans import rewarded_spans


def look_up(ratings: Mapping[str, float], word: str, lemma: str) -> float | None:
    """Return the concreteness of the word's form, else of its lemma, if either is rated."""
    return ratings.get(fold(word), ratings.get(lemma))


def content_of(words: Sequence[str], language: Language) -> Sequence[str | None]:
    return content_lemmas(list(map(language.lemma, words)), list(map(language.is_stop, words)))


@dataclass(frozen=True)
class Grounder:
    """The tables that ground a sentence. Any may be empty."""

    language: Language
    ratings: Mapping[str, float]
    dice: Dice

    def ground(self, sentence: Sentence, frame: Frame | None = None) -> Sentence:
        rated = (look_up(self.ratings, word, self.language.lemma(word)) for word in sentence.words)
        links = (
            link(content_of(sentence.words, self.language), frame.labels(), self.dice)
            if frame
            else []
        )
        return sentence._replace(
            concreteness=[r or 0.0 for r in rated], rewarded=rewarded_spans(links)
        )
