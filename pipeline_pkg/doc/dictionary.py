"""A linguist's dictionary: what it says of each word, and how that reaches a sentence."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pipeline_pkg.doc.evidence import GLOSS, TAG_CHOICE
from pipeline_pkg.doc.sentence import Sentence, Token
from pipeline_pkg.doc.universal import TAGS
from pipeline_pkg.doc.words import fold


class Entry(NamedTuple):
    """All that a word's senses agree on."""

    tags: Sequence[str] = ()  # universal ones
    lemma: str = ""
    gloss: str = ""


# By the folded word
Dictionary = Mapping[str, Entry]


def looked_up(sentence: Sentence, dictionary: Dictionary) -> Sentence:
    """Fill what a sentence's own file left empty."""
    if not dictionary:
        return sentence
    entries = (dictionary.get(fold(token.form)) for token in sentence.tokens)
    return sentence._replace(tokens=list(map(_with_entry, sentence.tokens, entries)))


def with_tags(token: Token, tags: Sequence[str]) -> Token:
    """Give a token its one tag, or a choice of them."""
    if tags[1:]:
        return token.noting(TAG_CHOICE, ",".join(tags))
    return token._replace(upos=tags[0]) if tags else token


def allowed_tags(token: Token) -> list[str]:
    given = [token.upos] if token.upos else token.note(TAG_CHOICE).split(",")
    return [tag for tag in given if tag in TAGS]


def _with_entry(token: Token, entry: Entry | None) -> Token:
    if not entry:
        return token
    token = token if allowed_tags(token) else with_tags(token, entry.tags)
    token = token if token.note(GLOSS) else token.noting(GLOSS, entry.gloss)
    return token._replace(lemma=token.lemma or entry.lemma or None)
