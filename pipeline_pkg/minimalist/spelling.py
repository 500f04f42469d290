"""The classes that stand for words without an item, under `unknown: classes`."""

from pipeline_pkg.doc.words import UNKNOWN

_ENDING = 3


def classes_of(word: str) -> list[str]:
    """Return a word's classes, from the most telling to the least."""
    if any(map(str.isdecimal, word)):
        return ["<number>", UNKNOWN]
    if word[0].isupper():
        return ["<Capital>", UNKNOWN]
    sizes = range(min(_ENDING, len(word) - 1), 0, -1)
    return [*(f"<-{word[-size:]}>" for size in sizes), UNKNOWN]
