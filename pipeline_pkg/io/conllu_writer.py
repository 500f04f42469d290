"""Writing CoNLL-U, and finishing a model's parse so that it passes UD's validator at level 2."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count, pairwise
from pathlib import Path
from unicodedata import is_normalized, normalize

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.doc import PUNCTUATION, ROOT, TAGS, UNLABELLED, Sentence, Token, is_punctuation
from pipeline_pkg.doc.drafts import HEAD_NOTE, SPAN_NOTE
from pipeline_pkg.doc.tree import FALLBACK

# White space that a cell cannot have: any at its ends, a run of it, a tab or a line break
_GAP = re.compile(r"\s{2,}|[^\S \xa0\u2000-\u200a\u202f\u3000]")
_NO_SYMBOL = {None, UNLABELLED, *TAGS}


def conllu(sentence: Sentence) -> str:
    """Return a sentence just as it is, with its closing empty line."""
    rows = list(map(_row, count(1), sentence.tokens))
    if others := (*sentence.multiwords, *sentence.empty_nodes):
        placed = [((n, 0), row) for n, row in enumerate(rows, 1)]
        for token in others:
            word, sign, rest = re.split("([-.])", str(token.id))
            placed.append(((int(word), -1 if sign == "-" else int(rest)), _row(token.id, token)))
        rows = [row for _, row in sorted(placed)]
    return "\n".join([*sentence.comments, *rows, "", ""])


def write_conllu(path: Path, sentences: Iterable[Sentence]) -> None:
    write_lines(path, (conllu(sentence)[:-1] for sentence in sentences))


def finished(sentence: Sentence, respace: bool = True) -> Sentence:
    """Give a parse all that CoNLL-U asks of it, and put its probabilities in MISC.

    With `respace`, its text and its tokens' SpaceAfter are made to agree.
    """
    symbols, spans = dict[int, str](), defaultdict(list)
    for start, end, label, probability in sentence.constituents:
        if end == start + 1:
            symbols[start] = label
        elif probability is not None:
            spans[start].append(f"{start + 1}-{end}:{probability:.4f}")
    tokens, filled = [], set(sentence.filled)
    for index, token in enumerate(map(with_universal_tag, _normalised(sentence.tokens))):
        if token.upos is None:
            filled.add("upos")
            token = token._replace(upos=PUNCTUATION if is_punctuation(token.form) else "X")
        if token.xpos is None and symbols.get(index) not in _NO_SYMBOL:
            filled.add("xpos")
            token = token._replace(xpos=symbols[index])
        if token.deprel is None:
            filled.add("deprel")
            relation = "punct" if is_punctuation(token.form) else "dep"
            token = token._replace(deprel="root" if token.head == ROOT else relation)
        if token.head_probability is not None:
            token = token.noting(HEAD_NOTE, f"{token.head_probability:.4f}")
        tokens.append(token.noting(SPAN_NOTE, ",".join(spans[index])) if index in spans else token)
    found = sentence._replace(
        tokens=tokens,
        comments=[normalize("NFC", line) for line in sentence.comments],
        multiwords=_normalised(sentence.multiwords),
        filled=sorted(filled),
    )
    found = _spaced(found) if respace else found
    return found.with_comment("parse", FALLBACK) if found.is_fallback else found


def with_universal_tag(token: Token) -> Token:
    """Move a language's own tag, which CoNLL-X has in the column of UPOS, to XPOS."""
    if token.upos is None or token.upos in TAGS:
        return token
    if token.upos.upper() in TAGS:
        return token._replace(upos=token.upos.upper())
    return token._replace(upos=None, xpos=token.xpos or token.upos)


def _row(name: object, token: Token) -> str:
    form, lemma, upos, xpos, feats, head, deprel, deps, misc = token[:9]
    return (
        f"{name}\t{form or '_'}\t{lemma or '_'}\t{upos or '_'}\t{xpos or '_'}\t{feats or '_'}\t"
        f"{'_' if head is None else head + 1}\t{deprel or '_'}\t{deps or '_'}\t{misc or '_'}"
    )


def _normalised(tokens: Sequence[Token]) -> list[Token]:
    text = "|".join([cell for cell in filter(None, chain(*tokens)) if isinstance(cell, str)])
    if text.isprintable() and " " not in text and is_normalized("NFC", text):
        return list(tokens)
    return [
        Token._make(
            normalize("NFC", _GAP.sub(" ", c).strip()) if isinstance(c, str) else c for c in token
        )
        for token in tokens
    ]


def _spaced(sentence: Sentence) -> Sentence:
    """Mark the tokens that the text has no gap after. A text that they do not spell is replaced."""
    stated, written = sentence.comment("text") or "", sentence.surface
    spelt, end, marked = "", 0, {id(written[-1]): written[-1]}
    for token, following in pairwise(written):
        if (start := stated.find(token.form, end)) >= 0:
            end = start + len(token.form)
            is_joined = stated.startswith(following.form, end)
        else:
            is_joined = "SpaceAfter=No" in (token.misc or "").split("|")
        is_joined = is_joined and is_normalized("NFC", token.form + following.form)
        marked[id(token)] = token.noting("SpaceAfter", "No" * is_joined)
        spelt += (token.form or "_") + " " * (not is_joined)
    spelt += written[-1].form or "_"
    sentence = sentence._replace(
        tokens=[marked.get(id(token), token) for token in sentence.tokens],
        multiwords=[marked[id(token)] for token in sentence.multiwords],
    )
    is_spelt = stated.split() == spelt.split() and all(token.form in stated for token in written)
    return sentence if is_spelt else sentence.with_comment("text", spelt)
