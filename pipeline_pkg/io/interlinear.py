"""Interlinear text as sentences: words with their morphemes, glosses and parts of speech."""

import logging
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from pipeline_pkg.doc import Sentence, Token, fold, is_punctuation
from pipeline_pkg.doc.dictionary import with_tags
from pipeline_pkg.doc.evidence import GLOSS, MORPHEMES, TRANSLATION
from pipeline_pkg.io.records import Request, untokenised
from pipeline_pkg.io.tag_map import TagMap

log = logging.getLogger(__name__)

# What joins an affix or a clitic to its host
_BOUNDARIES = ("-", "=", "~")
# Marks that orthographies use as letters, or to show where a word was cut
_IN_WORDS = "'\u2019-=~_*"
# Matching letters takes quadratic time.
_MOST_LETTERS = 5000


class Word(NamedTuple):
    """A word or a morpheme. Its form may have punctuation at its ends."""

    form: str
    morphemes: str = ""
    gloss: str = ""
    tag: str = ""  # the linguist's own


class Interlinear:
    """The maker of one file's sentences."""

    def __init__(self, request: Request) -> None:
        self._path, self._tags_of, self._counts = (
            request.path,
            TagMap(request.tag_map),
            Counter[str](),
        )

    def sentences(
        self, text: str, words: Sequence[Word], line: int = 0, /, **comments: object
    ) -> list[Sentence]:
        """Return a sentence, or none if it has no text. `words` may leave out its punctuation."""
        words = [word for word in words if word.form]
        words = on_text(text.split(), words) if text.strip() and words else words
        text = text.strip() or _spelt(word.form for word in words)
        if not text:
            self._counts.update(textless=bool(comments.get(TRANSLATION)))
            return []
        tokens = [token for word in words for token in self._tokens(word)]
        self._counts.update(unaligned=bool(comments.get("gloss")))
        return [untokenised(text, line, **comments).with_tokens(tokens)._replace(is_divisible=True)]

    def report(self) -> None:
        self._tags_of.report(self._path)
        if count := self._counts["textless"]:
            log.warning(
                "Translations in %s that have no text, and are left out: %d.", self._path, count
            )
        if count := self._counts["unaligned"]:
            log.warning(
                "Sentences of %s whose glosses do not line up with their words: %d. Those glosses "
                "are kept in `# gloss`, and are not read.",
                *(self._path, count),
            )

    def _tokens(self, word: Word) -> list[Token]:
        before, form, after = _without_marks(" ".join(word.form.split()), word.morphemes)
        morphemes, gloss = (_without_marks(cell, form, before + after)[1] for cell in word[1:3])
        token = Token(form, xpos=word.tag if any(map(str.isalnum, word.tag)) else None)
        token = with_tags(token, self._tags_of(word.tag))
        token = token.noting(MORPHEMES, morphemes).noting(GLOSS, gloss * bool(gloss.strip("*_ ")))
        left, right = (
            [Token("".join(run)) for _, run in groupby(s) if _.strip()] for s in (before, after)
        )
        return [*left, *[token] * bool(form), *right]


def word_of(parts: Sequence[Word], form: str = "") -> Word:
    """Put morphemes together. The word takes the tag of its stem, if it has just one."""
    morphemes = gloss = ""
    for part in parts:
        cut = part.morphemes or part.form
        sign = next(
            (s for s in (cut[:1], morphemes[-1:]) if s in _BOUNDARIES), "-" * bool(morphemes)
        )
        morphemes, gloss = (
            f"{so_far.rstrip(sign)}{sign}{new.lstrip(sign)}" if morphemes else new
            for so_far, new in [(morphemes, cut), (gloss, part.gloss or "***")]
        )
    stems = {part.tag for part in parts if _is_stem(part.morphemes or part.form)} - {""}
    form = form or re.sub("[-=~\u2205]", "", morphemes) or morphemes
    has_gloss = any(part.gloss.strip("*-=~") for part in parts)
    return Word(form, morphemes, gloss * has_gloss, stems.pop() if len(stems) == 1 else "")


def grouped(morphemes: Iterable[Word]) -> list[Word]:
    """Make words of a line of morphemes, by the hyphens on its affixes."""
    groups: list[list[Word]] = []
    for morpheme in morphemes:
        is_bound = groups and (
            morpheme.form.startswith(_BOUNDARIES) or groups[-1][-1].form.endswith(_BOUNDARIES)
        )
        groups += [] if is_bound else [[]]
        groups[-1].append(morpheme)
    return list(map(word_of, groups))


def on_text(chunks: Sequence[str], words: Sequence[Word]) -> list[Word]:
    """Give each chunk of a text the analysis of the words that spell it, as nearly as any do."""
    spoken = [at for at, chunk in enumerate(chunks) if _letters(chunk)]
    words = [part for word in words for part in _at_spaces(word) if _letters(part.form)]
    places = spoken if len(spoken) == len(words) else _matched(chunks, words)
    by_chunk = defaultdict(list)
    for at, word in zip(places, words, strict=False):
        by_chunk[at].append(word)
    found = []
    for at, chunk in enumerate(chunks):
        parts, pieces = by_chunk[at], re.findall(r"\W*\w[^.,;!?/\u2014\u2026]*\W*", chunk)
        if parts[1:] and len(pieces) == len(parts) and "".join(pieces) == chunk:
            found += [part._replace(form=piece) for part, piece in zip(parts, pieces, strict=True)]
        elif parts[1:] and "".join(part.form for part in parts) == _without_marks(chunk)[1]:
            # The linguist has divided it, as in a script without spaces.
            before, _, after = _without_marks(chunk)
            found += [Word(before), *parts, Word(after)]
        else:
            found.append(
                word_of(parts, chunk)
                if parts[1:]
                else (parts or [Word("")])[0]._replace(form=chunk)
            )
    return [word for word in found if word.form]


def with_glosses(chunks: Sequence[str], glosses: Sequence[str]) -> list[Word] | None:
    """Give chunks their glosses, which may skip punctuation. None means that they do not fit."""
    if len(glosses) == len(chunks):
        return [Word(chunk, gloss=gloss) for chunk, gloss in zip(chunks, glosses, strict=True)]
    spoken, rest = list(filter(_letters, chunks)), list(filter(_letters, glosses))[::-1]
    if len(spoken) != len(rest):
        return None
    return [Word(chunk, gloss=rest.pop() if _letters(chunk) else "") for chunk in chunks]


def _at_spaces(word: Word) -> list[Word]:
    """Cut an analysis that covers several words of the text, such as a name."""
    forms = word.form.split()
    cells = (cell.split() if len(cell.split()) == len(forms) else [cell] for cell in word[1:3])
    morphemes, glosses = ([*cell, *[""] * len(forms)] for cell in cells)
    return [Word(form, morphemes[at], glosses[at], word.tag) for at, form in enumerate(forms)]


def _matched(chunks: Sequence[str], words: Sequence[Word]) -> list[int]:
    """Return the chunk that has most of each word's letters."""
    spelt = [list(map(_letters, row)) for row in (chunks, [word.form for word in words])]
    owners = [[at for at, letters in enumerate(row) for _ in letters] for row in spelt]
    text, analysed = map("".join, spelt)
    matcher = SequenceMatcher(None, text, analysed, autojunk=len(text) > _MOST_LETTERS)
    votes = [Counter[int]() for _ in words]
    for start, other, size in matcher.get_matching_blocks():
        for step in range(size):
            votes[owners[1][other + step]][owners[0][start + step]] += 1
    places = [max(found, key=found.__getitem__, default=-1) for found in votes]
    taken, last = set(places), -1
    for at, place in enumerate(places):
        # A word that shares no letter takes the next chunk if that is free.
        is_free = last + 1 < len(chunks) and last + 1 not in taken
        places[at] = last = place if place >= 0 else max(last + is_free, 0)
    return places


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", fold(text))))


def _is_stem(morpheme: str) -> bool:
    return not (morpheme.startswith(_BOUNDARIES) or morpheme.endswith(_BOUNDARIES))


def _without_marks(text: str, analysis: str = "", marks: str | None = None) -> tuple[str, str, str]:
    """Split punctuation, or just some `marks`, from both ends. A colon may mark a long vowel."""
    kept = _IN_WORDS + ":" * analysis.endswith(":")
    if marks is None:
        marks = "".join(sign for sign in text if is_punctuation(sign) and sign not in kept)
    core = text.strip(marks)
    start = len(text) - len(text.lstrip(marks))
    return text[:start], core, text[start + len(core) :]


def _spelt(forms: Iterable[str]) -> str:
    """Write words as a text, with no space before a closing mark or after an opening one."""
    text = re.sub(r" (?=[.,;:!?\u2026)\]\u201d\u00bb]+\W*( |$))", "", " ".join(forms))
    return re.sub(r"(?<=[(\[\u201c\u00ab\u00bf\u00a1]) ", "", text)
