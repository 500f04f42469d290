"""Scores of a parse whose words differ from the gold's, by the rules of CoNLL 2018."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from pipeline_pkg.doc import ROOT, Sentence, Token
from pipeline_pkg.doc.universal import universal
from pipeline_pkg.evaluate.breakdown import Hit
from pipeline_pkg.evaluate.protocols import Tally, unpunctuated

_Span = tuple[int, int]
# These are scored if both files have their columns.
MORPHOLOGY_MEASURES = {"lemmas": "lemma", "ufeats": "feats"}
_UNIVERSAL_FEATURES = """PronType NumType Poss Reflex Foreign Abbr Gender Animacy Number Case
Definite Degree VerbForm Mood Tense Aspect Voice Evident Polarity Person Polite""".split()


class _Word(NamedTuple):
    token: Token
    span: _Span  # of its token, among all the file's letters
    is_bound: bool  # in a multiword token
    head: int  # among all the file's words
    sentence: int


def letters_in(sentences: Sequence[Sentence]) -> str:
    return "".join("".join(token.form.split()) for s in sentences for token in s.surface)


def tally_matched(
    gold: Sequence[Sentence], parses: Sequence[Sentence]
) -> Iterator[tuple[Tally, list[Hit]]]:
    """Count F1 in each gold sentence, of words and of their labels. Both have the same letters."""
    right, found = list(_words(gold)), list(_words(parses))
    matched, starts = dict(_pairs(right, found)), [word.span[0] for word in right]
    sizes = Counter(word.sentence for word in right)
    sizes.update(right[bisect_right(starts, word.span[0]) - 1].sentence for word in found)
    names = ["words", "uas", "las", "upos"]
    for name, column in MORPHOLOGY_MEASURES.items():
        names += [name] * all(any(s.has(column) for s in part) for part in (gold, parses))
    words = enumerate(right)
    for number, sentence in enumerate(gold):
        hits, heads = Counter[str](), []
        for at, word in islice(words, len(sentence.tokens)):
            guess = found[matched[at]] if at in matched else None
            head = ROOT if word.head == ROOT else matched.get(word.head)
            heads.append(has_head := bool(guess and guess.head == head))
            if guess:
                relations = {universal(token.deprel or "") for token in (word.token, guess.token)}
                hits["words"] += 1
                hits["uas"] += has_head
                hits["las"] += has_head and len(relations) == 1
                hits["upos"] += word.token.upos == guess.token.upos
                hits["lemmas"] += word.token.lemma in (None, guess.token.lemma)
                hits["ufeats"] += _universal_features(word.token) == _universal_features(
                    guess.token
                )
        spoken = unpunctuated(sentence) if len(unpunctuated(sentence)) > 1 else []
        tally: Tally = {name: (2 * hits[name], sizes[number]) for name in names}
        tally["das"] = sum(heads[at] for at in spoken), len(spoken)
        yield tally, [("relation", *pair) for pair in zip(sentence.relations, heads, strict=True)]


def _universal_features(token: Token) -> set[str]:
    return {f for f in (token.feats or "").split("|") if f.partition("=")[0] in _UNIVERSAL_FEATURES}


def common_words(first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the places of a longest common subsequence."""
    longest = np.zeros((len(first) + 1, len(second) + 1), int)
    for i, j in reversed(list(np.ndindex(len(first), len(second)))):
        shared = longest[i + 1, j + 1] + (first[i] == second[j])
        longest[i, j] = max(shared, longest[i + 1, j], longest[i, j + 1])
    i = j = 0
    while i < len(first) and j < len(second):
        if first[i] == second[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i, j] == longest[i + 1, j]:
            i += 1
        else:
            j += 1


def _words(sentences: Sequence[Sentence]) -> Iterator[_Word]:
    letters = before = 0
    for number, sentence in enumerate(sentences):
        for written, words in sentence.written:
            span = letters, (letters := letters + len("".join(written.form.split())))
            for token in words:
                head = ROOT if token.head in (None, ROOT) else before + (token.head or 0)
                yield _Word(token, span, len(words) > 1, head, number)
        before += len(sentence.tokens)


def _pairs(gold: Sequence[_Word], found: Sequence[_Word]) -> Iterator[tuple[int, int]]:
    """Match words by their letters' places or, where either has a multiword token, by form."""
    sides, places = (gold, found), [0, 0]

    def waiting() -> dict[int, _Word]:
        return {side: sides[side][at] for side, at in enumerate(places) if at < len(sides[side])}

    def earliest() -> int:
        return min(words := waiting(), key=lambda side: words[side].span[0])

    while len(words := waiting()) == len(sides):
        if not (bound := [side for side, word in words.items() if word.is_bound]):
            is_same = words[0].span == words[1].span
            yield from [(places[0], places[1])] * is_same
            for side in (0, 1) if is_same else [earliest()]:
                places[side] += 1
            continue
        (start, end), other = words[bound[0]].span, 1 - bound[0]
        places[other] += not words[other].is_bound and words[other].span[0] < start
        first = list(places)
        while any(w.span[0] < end if w.is_bound else w.span[1] <= end for w in waiting().values()):
            word = waiting()[side := earliest()]
            end = max(end, word.span[1]) if word.is_bound else end
            places[side] += 1
        forms = ([w.token.form.lower() for w in sides[s][first[s] : places[s]]] for s in (0, 1))
        yield from ((first[0] + i, first[1] + j) for i, j in common_words(*forms))
