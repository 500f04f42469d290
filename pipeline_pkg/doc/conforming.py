"""From a model's best guesses to the likeliest tree near them that UD's guidelines allow.

A conflict is between one or two tokens. The one that loses least takes its best head, tag and
relation that conflict with nothing else. So each step leaves fewer, and the search ends.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from math import exp, inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.doc.dictionary import allowed_tags
from pipeline_pkg.doc.guidelines import FITS, RIGHTWARD, SLOTS, TAKES
from pipeline_pkg.doc.sentence import Sentence, Token, tokens_from
from pipeline_pkg.doc.tree import ROOT
from pipeline_pkg.doc.universal import PUNCTUATION, RELATIONS, TAGS, universal
from pipeline_pkg.doc.words import is_punctuation

Array = NDArray[Any]
_TAG, _RELATION = ({name: at for at, name in enumerate(names)} for names in (TAGS, RELATIONS))
_PUNCT = _RELATION["punct"]
# A word that is split by a typing error is for a person to find.
_GUESSED = ~np.isin(RELATIONS, ["root", "goeswith"])
_LAST_RESORT, _ROUNDING = -30.0, 1e-3


class Odds(NamedTuple):
    """A model's log probabilities for one token."""

    heads: Mapping[int, float]  # that it may move to
    tags: Array
    relations: Mapping[int, Array]  # by head. Any other head shares the first's.


class _Choice(NamedTuple):
    head: int
    tag: int
    relation: int


def odds_of(token: Token) -> Odds:
    """Without a model's scores, a relation gives way to `dep` before a tag or a head changes."""
    tags, relations = np.full(len(TAGS), -6.0), np.full(len(RELATIONS), -9.0)
    tags[_TAG["X"]], relations[_RELATION["dep"]] = -5, -3
    head, tag, relation = _choice_in(token)
    tags[tag] = relations[relation] = 0
    return Odds({head: 0}, tags, {head: relations})


def conformed(
    sentence: Sentence,
    given: Sequence[Token] = (),
    odds: Callable[[int], Odds] | None = None,
    is_strict: bool = True,
    may_cross: bool = False,
) -> Sentence:
    """Mend a whole tree. The cells of `given` are a person's, and stay though they conflict.

    Unless `is_strict`, the one rule is that no arc crosses that of a mark of punctuation.
    """
    if sentence.is_fallback:
        return sentence
    odds = odds or (lambda at: odds_of(sentence.tokens[at]))
    search, tokens = _Search(sentence, given, cache(odds), is_strict, may_cross), None
    while step := next(filter(None, map(search.cheapest, search.conflicts())), None):
        tokens = tokens or list(sentence.tokens)
        tokens[step[0]] = search.take(tokens[step[0]], *step)
    return sentence._replace(tokens=tokens) if tokens else sentence


def faults_in(sentence: Sentence) -> Iterator[tuple[int, ...]]:
    """Yield the tokens of each conflict in a whole tree with content heads."""
    return _Search(sentence, (), lambda at: odds_of(sentence.tokens[at]), True, True).conflicts()


class _Search:
    def __init__(
        self,
        sentence: Sentence,
        given: Sequence[Token],
        odds: Callable[[int], Odds],
        is_strict: bool,
        may_cross: bool,
    ) -> None:
        self._given = given or tokens_from(sentence.forms)
        self._odds, self._is_strict, self._may_cross = odds, is_strict, may_cross
        self._chosen = list(map(_choice_in, sentence.tokens))
        for at, token in enumerate(given):
            if (tag := _external_tag(token)) in _TAG:
                self._chosen[at] = self._chosen[at]._replace(tag=_TAG[tag])

    def conflicts(self) -> Iterator[tuple[int, ...]]:
        chosen, filled = self._chosen, dict[tuple[int, int], int]()
        for word, (head, tag, relation) in enumerate(chosen if self._is_strict else ()):
            if head == ROOT:
                continue
            is_allowed = FITS.item(tag, relation) and (
                _GUESSED.item(relation) or self._given[word].deprel
            )
            if not is_allowed or (word < head and RIGHTWARD.item(relation)):
                yield (word,)
            if not TAKES.item(chosen[head].tag, chosen[head].relation, relation):
                yield word, head
            if (slot := SLOTS.item(relation)) and filled.setdefault((head, slot), word) != word:
                yield word, filled[head, slot]
        for mark, (head, _, relation) in enumerate(chosen):
            for other in self._crossed(mark, head) if relation == _PUNCT else ():
                yield from [(word,) for word in (mark, other) if self._is_open(word)][:1]

    def cheapest(self, words: Sequence[int]) -> tuple[int, _Choice] | None:
        steps = [
            (self._score(word, self._chosen[word]) - score, word, choice)
            for word in words
            for score, choice in self._options(word)
        ]
        return min(steps)[1:] if steps else None

    def take(self, token: Token, word: int, choice: _Choice) -> Token:
        before, self._chosen[word] = self._chosen[word], choice
        if choice.head != before.head:
            chance = exp(self._odds(word).heads.get(choice.head, _LAST_RESORT))
            is_known = token.head_probability is not None
            token = token._replace(head=choice.head, head_probability=chance if is_known else None)
        if choice.tag != before.tag:
            token = token._replace(upos=TAGS[choice.tag])
        if choice.relation != before.relation:
            token = token._replace(deprel=RELATIONS[choice.relation])
        return token

    def _options(self, word: int) -> Iterator[tuple[float, _Choice]]:
        """Yield the best labels under each head that it can take, until no head could do better."""
        odds, now, labels = self._odds(word), self._chosen[word], self._labels(word)
        # No relation has a positive score.
        most, found = max(float(odds.tags.max()), _LAST_RESORT), -inf
        for head in sorted(self._heads(word), key=lambda head: -odds.heads.get(head, -inf)):
            if max(odds.heads.get(head, -inf), _LAST_RESORT) + most < found - _ROUNDING:
                break
            crossed = self._crossed(word, head)
            is_barred = self._is_open(word) and any(
                not self._is_open(other)
                if self._chosen[other].relation == _PUNCT
                else not self._may_cross and head != now.head
                for other in crossed
            )
            if is_barred:
                continue
            allowed = labels & self._relations(word, head, bool(crossed))
            relations = odds.relations.get(head, next(iter(odds.relations.values())))
            scores = np.maximum(np.add.outer(odds.tags, relations, dtype=float), 2 * _LAST_RESORT)
            if allowed.item(best := int(np.where(allowed, scores, -inf).argmax())):
                choice = _Choice(head, *divmod(best, len(RELATIONS)))
                found = max(found, score := self._score(word, choice))
                yield score, choice

    def _heads(self, word: int) -> Iterator[int]:
        """Besides its likely heads, the words beside it and their heads are last resorts."""
        chosen, head = self._chosen, self._chosen[word].head
        yield head
        if head == ROOT or not self._is_open(word):
            return
        sides = range(word - 1, -1, -1), range(word + 1, len(chosen))
        beside = (next((at for at in s if chosen[at].relation != _PUNCT), head) for s in sides)
        theirs = (chosen[at].head for at in (head, word - 1, word + 1) if 0 <= at < len(chosen))
        for other in dict.fromkeys([*self._odds(word).heads, *theirs, *beside]):
            above = other
            while above not in (ROOT, word):
                above = chosen[above].head
            if above == ROOT and other not in (ROOT, head) and chosen[other].relation != _PUNCT:
                yield other

    def _labels(self, word: int) -> Array:
        """Return the [tag, relation] that suit what was given of it, and its dependents."""
        given, now = self._given[word], self._chosen[word]
        tags, relations = np.arange(len(TAGS)) == now.tag, np.arange(len(RELATIONS)) == now.relation
        if not self._is_strict:
            return np.outer(tags, relations)
        if not (_external_tag(given) or (is_punctuation(given.form) and not given.deprel)):
            tags |= _among(tuple(allowed_tags(given)), is_punctuation(given.form))
        below = list({other.relation for other in self._chosen if other.head == word})
        is_fixed = given.deprel or now.head == ROOT
        return (
            np.outer(tags, relations if is_fixed else _GUESSED) & FITS & TAKES[..., below].all(-1)
        )

    def _relations(self, word: int, head: int, is_crossed: bool) -> Array:
        """Return the relations that a head can still take."""
        allowed = np.ones(len(RELATIONS), bool)
        if self._is_strict and head != ROOT:
            taken = {
                SLOTS.item(relation)
                for at, (above, _, relation) in enumerate(self._chosen)
                if above == head and at != word
            }
            allowed &= TAKES[self._chosen[head].tag, self._chosen[head].relation]
            allowed &= ~(RIGHTWARD & (word < head))
            for slot in taken - {0}:
                allowed &= slot != SLOTS
        allowed[_PUNCT] &= not (is_crossed and self._is_open(word))
        return allowed

    def _crossed(self, word: int, head: int) -> list[int]:
        """Return the tokens whose arcs an arc would cross. The root's comes from the far left."""
        low, high = sorted([word, head])
        if high - low == 1:
            return []
        return [
            at
            for at, (above, _, _) in enumerate(self._chosen)
            if (low < at < high) != (low < above < high)
            and at != word
            and not (at in (low, high) or above in (low, high))
        ]

    def _score(self, word: int, choice: _Choice) -> float:
        odds = self._odds(word)
        relations = odds.relations.get(choice.head, next(iter(odds.relations.values())))
        parts = odds.heads.get(choice.head, -inf), odds.tags[choice.tag], relations[choice.relation]
        return sum(max(float(part), _LAST_RESORT) for part in parts)

    def _is_open(self, word: int) -> bool:
        return self._given[word].head is None


@cache
def _among(listed: tuple[str, ...], is_mark: bool) -> Array:
    return np.isin(TAGS, listed or [tag for tag in TAGS if is_mark or tag != PUNCTUATION])


def _choice_in(token: Token) -> _Choice:
    """A grammar gives no labels."""
    if token.upos in _TAG and token.deprel in _RELATION and token.head is not None:
        return tuple.__new__(_Choice, (token.head, _TAG[token.upos], _RELATION[token.deprel]))
    is_mark = not (token.upos and token.deprel) and is_punctuation(token.form)
    unnamed = "root" if token.head == ROOT else "punct" if is_mark else "dep"
    return _Choice(
        ROOT if token.head is None else token.head,
        _TAG.get(token.upos or PUNCTUATION * is_mark, _TAG["X"]),
        _RELATION.get(universal(token.deprel or unnamed), _RELATION["dep"]),
    )


def _external_tag(token: Token) -> str | None:
    """The first word of a fixed expression may state the tag of the whole."""
    return (token.feats or "").partition("ExtPos=")[2].partition("|")[0] or token.upos
