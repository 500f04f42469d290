"""A sentence that a user has corrected, wholly or in part."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from unicodedata import normalize


class Example(NamedTuple):
    """In the tags, heads and relations, None leaves a choice to the model."""

    tokens: Sequence[str]
    tags: Sequence[str | None]
    heads: Sequence[int | None]
    relations: Sequence[str | None]  # with any subtypes
    written: Sequence[str]  # with any multiword tokens in place of their words
    # As they stand in its CoNLL-U
    comments: Sequence[str]
    rows: Sequence[Sequence[str]]
    # Of the heads that the model has chosen
    head_probabilities: Sequence[float | None] | None = None

    @classmethod
    def unlabelled(cls, tokens: Sequence[str]) -> "Example":
        nothing = [None] * len(tokens)
        return cls(tokens, nothing, nothing, nothing, tokens, [], [])


def letters(tokens: Iterable[str]) -> str:
    """Return what identifies a sentence, however it is cut into tokens."""
    return normalize("NFC", "".join("".join(tokens).split()))


def by_letters(examples: Iterable[Example]) -> dict[str, Example]:
    """Of two examples for one sentence, the later one holds."""
    return {
        letters(own): example for example in examples for own in (example.tokens, example.written)
    }
