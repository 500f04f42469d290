"""Lemmas: a known word keeps its own, and a new one takes the best that known affixes leave."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import product
from random import Random
from typing import NamedTuple

from pipeline_pkg.doc.drafts import CLEARED
from pipeline_pkg.doc.glosses import parse_gloss, pieces_of
from pipeline_pkg.morphology.linear import RANK, Weights, ranking, scores_of

_CLOSENESS = 0.03
# Bounds on the work for one word, and on the words that the ranking is fitted to
_LONGEST_WORD, _MOST_RULES, _MOST_RIVALS, _MOST_WORDS = 60, 12, 30, 4000
# What is taken off one end of a word, and what is put there
_Rule = tuple[str, str]
_NO_RULE = ("", "")


class Word(NamedTuple):
    form: str  # in small letters
    tag: str = ""
    gloss: str = ""
    stem: str = ""  # that its morphemes and glosses show


class Lemmatiser:
    """`known` has each word's lemmas, counted.

    With `words`, which are those of the text, it has been fitted and guesses at any word's lemma.
    """

    def __init__(
        self, known: Mapping[Word, Mapping[str, int]], words: Sequence[str], weights: Weights
    ) -> None:
        self.known, self.words, self.weights, self.guesses = known, words, weights, bool(words)
        self._by_form, self._by_lemma = defaultdict(list), defaultdict(list)
        self._by_meaning, self._spellings = defaultdict(list), Counter[tuple[str, str]]()
        self._rules: list[dict[_Rule, set[str]]] = [defaultdict(set), defaultdict(set)]
        for word, lemma in ((word, lemma) for word, lemmas in known.items() for lemma in lemmas):
            self._by_form[word.form].append((word, lemma))
            if lemma == CLEARED:
                continue
            self._by_lemma[lemma.lower()].append(word)
            self._by_meaning[_meaning(word)].append((word.form, lemma.lower()))
            self._spellings[word.tag, lemma] += 1
            for rules, rule in zip(self._rules, _rules_of(word.form, lemma.lower()), strict=False):
                rules[rule].add(word.form)
        self._changes = [defaultdict[str, list[str]](list) for _ in self._rules]
        for changes, rules in zip(self._changes, self._rules, strict=True):
            for old, new in rules:
                changes[old].append(new)
        self.best = lru_cache(2**16)(self._best)

    def fitted(self, words: Sequence[Word]) -> "Lemmatiser":
        """Learn to rank the candidates for some known words, each as if it were new."""
        random, pairs = Random(0), []
        for word in random.sample(words, min(len(words), _MOST_WORDS)):
            rivals = self._candidates(word)
            for lemma in filter(rivals.__contains__, sorted(map(str.lower, self.known[word]))):
                others = [cues for other, cues in rivals.items() if other != lemma]
                chosen = random.sample(others, min(len(others), _MOST_RIVALS))
                pairs += [(rivals[lemma], cues) for cues in chosen]
        return Lemmatiser(self.known, self.words, ranking(pairs, _CLOSENESS))

    def remembered(self, word: Word) -> str | None:
        """Return a known form's commonest lemma, with the same gloss and tag if it can."""
        found = [
            (other.gloss == word.gloss, other.tag == word.tag, self.known[other][lemma], lemma)
            for other, lemma in self._by_form.get(word.form, ())
        ]
        return max(found)[-1] if found else None

    def listed(self, word: Word) -> str | None:
        """Return the longest known lemma that known affixes lead to."""
        found = [lemma for lemma, *_ in self._ruled(word.form) if lemma in self._by_lemma]
        return max(found, key=len, default=None)

    def spelt(self, lemma: str, form: str, tag: str) -> str:
        """Give a lemma the capitals of a known one, or else a name's own."""
        if self._spellings[tag, lemma] or form.islower():
            return lemma
        if tag == "PROPN" or self._spellings[tag, lemma.capitalize()]:
            return form[: len(lemma)] if form.lower().startswith(lemma) else lemma.capitalize()
        return lemma

    def _best(self, word: Word) -> str:
        found = self._candidates(word)
        return max(found, key=lambda lemma: scores_of(self.weights, found[lemma])[RANK])

    def _candidates(self, word: Word) -> dict[str, list[str]]:
        """Return each with its cues, which leave out what is known of this very form."""
        form, found = word.form, dict[str, tuple[_Rule, _Rule]]()
        for lemma, *rules in self._ruled(form):
            pairs = zip(self._rules, rules, strict=True)
            if all(rule == _NO_RULE or _others(forms[rule], form) for forms, rule in pairs):
                found.setdefault(lemma, (rules[0], rules[1]))
        inside = (form[a:b] for b in range(min(len(form), _LONGEST_WORD) + 1) for a in range(b - 1))
        others = [
            part for part in inside if any(w.form != form for w in self._by_lemma.get(part, ()))
        ]
        synonyms = [
            lemma
            for other, lemma in self._by_meaning.get(_meaning(word), ())[:_MOST_RIVALS]
            if other != form and _meaning(word)
        ]
        for lemma in [*others, *synonyms, *filter(None, [word.stem])]:
            found.setdefault(lemma, _rules_of(form, lemma) or ((form, lemma), (form, lemma)))
        return {
            lemma: self._cues(word, lemma, rules, lemma in synonyms)
            for lemma, rules in found.items()
        }

    def _cues(self, word: Word, lemma: str, rules: Sequence[_Rule], is_synonym: bool) -> list[str]:
        form, size, pieces = word.form, min(len(lemma), 6), pieces_of(word.gloss) or [""]
        tags = {other.tag for other in self._by_lemma.get(lemma, ()) if other.form != form}
        sharing = _size(self._relatives[lemma] - (form in self._vocabulary))
        general = [
            *(f"size {size}", f"same {lemma == form}", f"$ {lemma[-1:]}", f"^ {lemma[:1]}"),
            *(f"known {bool(tags)} {word.tag in tags}", f"known {bool(tags)} {size}"),
            *(f"word {lemma != form and lemma in self._vocabulary}", f"$$ {lemma[-2:]}"),
            *(f"shared {sharing}", f"shared {sharing} {size}", f"synonym {is_synonym}"),
            f"stem {bool(word.stem)} {lemma == word.stem} {len(pieces) > 1}",
        ]
        kept = form[len(rules[0][0]) :][::-1][len(rules[1][0]) :][::-1]
        for side, (rule, inner) in enumerate(zip(rules, (kept, kept[::-1]), strict=True)):
            name, count = f"{side} {rule}", _others(self._rules[side].get(rule, set()), form)
            general += [name, f"{name} {inner[:1]}", f"{name} {inner[:2]}", f"{name} {inner[:3]}"]
            general += [f"{name} g {pieces[-side]} {len(pieces) > 1}", f"{name} n {len(pieces)}"]
            general += [f"{side} seen {_size(count)}", f"{side} cut {min(len(rule[0]), 5)}"]
        return [*general, *(f"{word.tag} {cue}" for cue in general), f"{rules}"]

    def _ruled(self, form: str) -> Iterator[tuple[str, _Rule, _Rule]]:
        """Yield what the commonest rules for each end make of a form."""
        sides, sizes = [], range(min(len(form), _LONGEST_WORD))
        for side, ends in enumerate(
            ([form[:n] for n in sizes], [form[len(form) - n :] for n in sizes])
        ):
            rules = [(old, new) for old in ends for new in self._changes[side].get(old, ())]
            rules.sort(key=lambda rule: -len(self._rules[side][rule]))
            sides.append(dict.fromkeys([_NO_RULE, *rules[:_MOST_RULES]]))
        for start, end in product(*sides):
            if len(start[0]) < (last := len(form) - len(end[0])):
                yield start[1] + form[len(start[0]) : last] + end[1], start, end

    @cached_property
    def _vocabulary(self) -> set[str]:
        return set(self.words)

    @cached_property
    def _relatives(self) -> Counter[str]:
        """How many of the text's words each lemma could be that of"""
        return Counter(lemma for form in self.words for lemma in {x for x, *_ in self._ruled(form)})


def counted(pairs: Iterable[tuple[Word, str]]) -> dict[Word, Counter[str]]:
    found: dict[Word, Counter[str]] = defaultdict(Counter)
    for word, lemma in pairs:
        found[word][lemma] += 1
    return dict(sorted(found.items()))


def _rules_of(form: str, lemma: str) -> tuple[_Rule, _Rule] | tuple[()]:
    """Return what changes at each end of their longest common part. A suppletive form has none."""
    if max(len(form), len(lemma)) > _LONGEST_WORD:
        return ()
    a, b, size = SequenceMatcher(None, form, lemma, autojunk=False).find_longest_match()
    if size < min(2, len(lemma)) or 2 * size < len(lemma):
        return ()
    return (form[:a], lemma[:b]), (form[a + size :], lemma[b + size :])


def _meaning(word: Word) -> str:
    return " ".join(parse_gloss(word.gloss).words) or word.gloss


def _others(forms: set[str], form: str) -> int:
    return len(forms) - (form in forms)


def _size(count: int) -> int:
    return min(max(count, 0).bit_length(), 4)
