"""How a model's draft of a sentence tells a person's changes from its own guesses.

A draft carries a stamp, a comment with a code for each cell that the model filled and a digest of
the whole sentence. So it needs no other file to be compared with, wherever it has been since.
"""

from itertools import repeat
from string import ascii_letters, digits
from typing import Any
from unicodedata import normalize
from zlib import crc32

from pipeline_pkg.base.files import digest_of
from pipeline_pkg.doc.evidence import GLOSS, GLOSSED_BY, MORPHEMES
from pipeline_pkg.doc.sentence import Sentence, Token, split_comment
from pipeline_pkg.doc.universal import RELATIONS, TAGS

STAMP, LABELLED, CHECKED, CORRECTED = "groundgram", "model_labelled", "checked", "corrected"
# The columns of a tree, and those that the parser learns
TREE, SYNTAX = ("head", "deprel"), ("upos", "head", "deprel")
# Those that are drafted after the tree
MORPHOLOGY = ("lemma", "xpos", "feats")
# In one of those: a person has taken out what the model put there
CLEARED = "_"
# What a model writes about its parse, in comments and in MISC
_SIGNATURE = (STAMP, LABELLED, CORRECTED, "labelled_by", "parser", "parse")
HEAD_NOTE, SPAN_NOTE = "HeadProb", "SpanProb"
_SIGNED = (f"{HEAD_NOTE}=", f"{SPAN_NOTE}=")
_SIGNS, _BY_A_PERSON, _DIGEST_SIZE = digits + ascii_letters, ".", 4
_LABELS = {
    name: dict(zip(labels, _SIGNS, strict=False))
    for name, labels in (("upos", TAGS), ("deprel", RELATIONS))
}


def stamped(
    sentence: Sentence, work: Sentence | None = None, is_edited: bool = False, **notes: str
) -> Sentence:
    """Stamp a sentence as it will be written. `work` has the cells that are a person's.

    One that `is_edited` gets no digest, so that it counts as edited from then on.
    """
    if sentence.filled:
        names = [name.upper() for name in Token._fields if name in sentence.filled]
        glossed = (token for token in sentence.tokens if token.misc and GLOSSED_BY in token.misc)
        names += [GLOSS] * any(token.has_drafted_gloss for token in glossed)
        sentence = sentence.with_comment(LABELLED, " ".join(names))
    has_subtypes = ":" in "".join(sentence.relations)
    drafted = {*SYNTAX, *sentence.filled}
    for name in Token._fields:
        given = work.column(name) if work else (None,)
        if (name in drafted and None in given) or CLEARED in given:
            codes = _codes(sentence, name, has_subtypes)
            if work:
                codes = [
                    c if given[at] is None else _BY_A_PERSON * len(c) for at, c in enumerate(codes)
                ]
            notes[name.upper()] = "".join(codes)
    notes |= {} if is_edited else {"all": _digest(sentence)}
    return sentence.with_comment(STAMP, " ".join(map(":".join, notes.items())))


def stamp_of(sentence: Sentence) -> dict[str, str]:
    return dict(note.partition(":")[::2] for note in (sentence.comment(STAMP) or "").split())


def is_untouched(sentence: Sentence) -> bool:
    """Say whether a stamped sentence is as it was written, but for the order within it."""
    return stamp_of(sentence).get("all") == _digest(sentence)


def is_checked(sentence: Sentence) -> bool:
    pairs = (split_comment(line.lower()) for line in sentence.comments)
    return any(key == CHECKED and value in ("yes", "true") for key, value in pairs)


def is_complete(sentence: Sentence) -> bool:
    return all(None not in (token.upos, token.head, token.deprel) for token in sentence.tokens)


def is_vouched_for(sentence: Sentence) -> bool:
    """Say whether a person has given or checked the whole of its tree."""
    return (
        bool(sentence.tokens)
        and not is_unstamped_draft(sentence)
        and is_complete(work_in(sentence))
    )


def is_unstamped_draft(sentence: Sentence) -> bool:
    """Say whether a model drafted it, though it has no stamp and no person has checked it."""
    is_drafted = any(f"{HEAD_NOTE}=" in (token.misc or "") for token in sentence.tokens)
    is_drafted |= bool(sentence.comment(LABELLED) or sentence.comment("parse"))
    return is_drafted and sentence.comment(STAMP) is None and not is_checked(sentence)


def work_in(sentence: Sentence, only_guesses: bool = False) -> Sentence:
    """Return a sentence with only a person's work in it: the model's cells are emptied.

    Whoever changes a head or a relation, or marks the sentence as checked, vouches for all of it.
    With `only_guesses`, the cells that the model had copied from its text stay.
    """
    stamp, guesses = stamp_of(sentence), {}
    is_whole = is_checked(sentence)
    names = (sentence.comment(LABELLED) or "").split() if only_guesses else stamp
    for name in (name for name in Token._fields if name.upper() in names and name.upper() in stamp):
        drafted = stamp[name.upper()]
        codes = _codes(sentence, name, len(drafted) == _DIGEST_SIZE * len(sentence.tokens))
        size, cells = len(codes[0]), [getattr(token, name) for token in sentence.tokens]
        before = [drafted[start : start + size] for start in range(0, len(drafted), size)]
        if len(before) != len(codes):
            # Words were added or removed, and so the heads have changed.
            is_whole = True
            continue
        rows = list(zip(cells, codes, before, strict=True))
        empty = CLEARED if name in MORPHOLOGY else None
        guesses[name] = [None if code == old else cell or empty for cell, code, old in rows]
        is_whole |= name in TREE and any(
            cell is not None and code != old and old[0] != _BY_A_PERSON for cell, code, old in rows
        )
    sentence = sentence if is_whole or not guesses else sentence.with_columns(**guesses)
    tokens = [_with_own_gloss(token, is_whole) for token in sentence.tokens]
    return unsigned(sentence._replace(tokens=tokens))


def _with_own_gloss(token: Token, keeps_draft: bool) -> Token:
    """Whoever checks a tree may not have read its glosses, so a drafted one stays marked."""
    if not token.has_drafted_gloss:
        return token.noting(GLOSSED_BY)
    return token if keeps_draft else token.noting(MORPHEMES).noting(GLOSS).noting(GLOSSED_BY)


def unsigned(sentence: Sentence) -> Sentence:
    """Remove what a model wrote about its parse."""
    tokens = [token.noting(HEAD_NOTE).noting(SPAN_NOTE) for token in sentence.tokens]
    return sentence.without_comments(*_SIGNATURE)._replace(tokens=tokens)


def unparsed(sentence: Sentence) -> Sentence:
    """Remove a sentence's tree and enhanced graph, and all that speaks of them."""
    if not (sentence.comments or sentence.empty_nodes or sentence.has(*TREE, "deps", "misc")):
        return sentence
    sentence = unsigned(sentence)
    tokens = [token._replace(head=None, deprel=None, deps=None) for token in sentence.tokens]
    comments = [line for line in sentence.comments if split_comment(line.lower())[0] != CHECKED]
    return sentence._replace(tokens=tokens, comments=comments, empty_nodes=(), constituents=())


def _codes(sentence: Sentence, name: str, has_subtypes: bool) -> list[str]:
    """Give each cell a code. No two heads, universal tags or universal relations share one."""
    cells = sentence.column(name)
    if name == "upos" or (name == "deprel" and not has_subtypes):
        return list(map(_LABELS[name].get, cells, repeat(_SIGNS[-1])))
    if name == "head":
        numbers = [0 if cell is None else cell + 2 for cell in cells]
        size = 1 if len(cells) + 2 <= len(_SIGNS) else 2
    else:
        numbers, size = [crc32(ascii(cell).encode()) for cell in cells], _DIGEST_SIZE
    base = len(_SIGNS)
    codes = [_SIGNS[n % base] for n in numbers]
    for unit in (base**place for place in range(1, size)):
        codes = [code + _SIGNS[n // unit % base] for code, n in zip(codes, numbers, strict=True)]
    return codes


def _digest(sentence: Sentence) -> str:
    pairs = (split_comment(normalize("NFC", line)) for line in sentence.comments)
    comments = sorted([pair for pair in pairs if pair[0] not in _SIGNATURE])
    columns: list[Any] = list(zip(*sentence.tokens, strict=True)) or [()] * len(Token._fields)
    for at in (at for at in map(Token._fields.index, MORPHOLOGY) if CLEARED in columns[at]):
        # It is read back as an empty cell.
        columns[at] = [None if cell == CLEARED else cell for cell in columns[at]]
    notes = (
        sorted([note for note in (misc or "").split("|") if not note.startswith(_SIGNED)]) or [""]
        for misc in columns[8]
    )
    rows = list(zip(*columns[:8], notes, columns[-1], strict=True))
    rows += [
        (*token[:8], sorted((token.misc or "").split("|")), token.id)
        for token in (*sentence.multiwords, *sentence.empty_nodes)
    ]
    return digest_of([comments, rows])[:10]
