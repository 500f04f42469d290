"""Writing CoNLL-U, and finishing a model's parse so that it passes UD's validator at level 2."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, count, pairwise
from pathlib import Path
from unicodedata import is_normalized, normalize

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.doc import PUNCTUATION, ROOT, TAGS, UNLABELLED, Sentence, Token, is_punctuation
from pipeline_pkg.doc.drafts import HEAD_NOTE, SPAN_NOTE
from pipeline_pkg.doc.sentence import noted
from pipeline_pkg.doc.tree import FALLBACK

# White space that a cell cannot have: any at its ends, a run of it, a tab or a line break
_GAP = re.compile(r"\s{2,}|[^\S \xa0\u2000-\u200a\u202f\u3000]")
_TAGS, _NO_SYMBOL = set(TAGS), {None, UNLABELLED, *TAGS}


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
    symbols, spans = dict[int, str](), dict[int, str]()
    for start, end, label, probability in sentence.constituents:
        if end == start + 1:
            symbols[start] = label
        elif probability is not None:
            span = f"{start + 1}-{end}:{probability:.4f}"
            spans[start] = f"{spans[start]},{span}" if start in spans else span
    found = sentence._replace(
        tokens=_normalised(sentence.tokens),
        comments=[normalize("NFC", line) for line in sentence.comments],
        multiwords=_normalised(sentence.multiwords),
    )
    found = _with_labels(found, symbols)
    misc = [
        t.misc
        if t.head_probability is None
        else noted(t.misc, HEAD_NOTE, f"{t.head_probability:.4f}")
        for t in found.tokens
    ]
    for start, span in spans.items():
        misc[start] = noted(misc[start], SPAN_NOTE, span)
    found = found.with_columns(misc=misc)
    found = _spaced(found) if respace else found
    return found.with_comment("parse", FALLBACK) if found.is_fallback else found


def _with_labels(sentence: Sentence, symbols: dict[int, str]) -> Sentence:
    """Fill in each tag and relation that is missing, and any grammar's symbols."""
    tokens, filled = list(sentence.tokens), set(sentence.filled)
    is_whole = _TAGS.issuperset(sentence.column("upos")) and None not in sentence.column("deprel")
    if is_whole and _NO_SYMBOL.issuperset(symbols.values()):
        return sentence._replace(filled=sorted(filled))
    for index, token in enumerate(map(with_universal_tag, tokens)):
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
        tokens[index] = token
    return sentence._replace(tokens=tokens, filled=sorted(filled))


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
    columns = list(zip(*tokens, strict=True))
    # Only the heads and their probabilities are not text.
    text = "|".join(filter(None, chain(*columns[:5], *columns[6:9], *columns[10:])))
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
    spelt, end, marked = "", 0, {}
    for token, following in pairwise(written):
        form, misc = token.form, token.misc
        if (start := stated.find(form, end)) >= 0:
            end = start + len(form)
            is_joined = stated.startswith(following.form, end)
        else:
            is_joined = "SpaceAfter=No" in (misc or "").split("|")
        is_joined = is_joined and is_normalized("NFC", form + following.form)
        if is_joined or (misc and "SpaceAfter" in misc):
            marked[id(token)] = token.noting("SpaceAfter", "No" * is_joined)
        spelt += (form or "_") if is_joined else f"{form or '_'} "
    spelt += written[-1].form or "_"
    if marked:
        sentence = sentence._replace(
            tokens=[marked.get(id(token), token) for token in sentence.tokens],
            multiwords=[marked.get(id(token), token) for token in sentence.multiwords],
        )
    is_spelt = stated == spelt or (
        stated.split() == spelt.split() and all(token.form in stated for token in written)
    )
    return sentence if is_spelt else sentence.with_comment("text", spelt)
