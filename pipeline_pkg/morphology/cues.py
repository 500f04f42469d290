"""What is known of a word in a parsed sentence, as cues to its labels."""

import re
from collections.abc import Iterator
from functools import lru_cache

from pipeline_pkg.doc import ROOT, Sentence, fold
from pipeline_pkg.doc.evidence import GLOSS
from pipeline_pkg.doc.glosses import pieces_of
from pipeline_pkg.doc.universal import universal

_LONGEST_AFFIX, _LONGEST_WORD = 5, 40


def cues_in(sentence: Sentence) -> list[list[str]]:
    tokens, heads = sentence.tokens, sentence.heads
    # Each ends with what stands for the root, and for the edges of the sentence.
    words, tags = [*map(fold, sentence.forms), ""], [*sentence.tags, ""]
    relations = list(map(universal, sentence.relations))
    found = []
    for at, (token, head) in enumerate(zip(tokens, heads, strict=True)):
        word, tag, relation, above = words[at], tags[at], relations[at], words[head]
        around = [
            *(f"r {relation}", f"r {relation} {at < head}", f"r {relation} {tags[head]}"),
            *(f"h {above}", f"h^ {above[:2]}", f"h$ {above[-2:]}"),
            *(
                f"< {words[at - 1]}",
                f"> {words[at + 1]}",
                f"<t {tags[at - 1]}",
                f">t {tags[at + 1]}",
            ),
        ]
        own = cues_of(word, tag, token.note(GLOSS))
        found.append([*own, f"{relation} {word}", *(f"{tag} {cue}" for cue in around)])
    for at, head in enumerate(heads):
        if head != ROOT:
            found[head] += [f"{tags[head]} d {relations[at]}", f"{tags[head]} dw {words[at]}"]
    return found


@lru_cache(2**14)
def cues_of(word: str, tag: str, gloss: str) -> list[str]:
    """Each cue to its spelling and its gloss stands alone, and with its tag."""
    alone = [f"w {word}", *_spelling(word[:_LONGEST_WORD], word[-_LONGEST_WORD:])]
    for piece in pieces_of(gloss):
        alone += [
            f"g {piece.strip('-=~')}",
            *(f"l {label}" for label in re.findall(r"\d+|[^\W\d]+", piece)),
        ]
    return [tag, f"{tag} {tag}", *alone, *(f"{tag} {cue}" for cue in alone)]


def _spelling(start: str, end: str) -> Iterator[str]:
    for size in range(1, _LONGEST_AFFIX + 1):
        yield from (f"^ {start[:size]}", f"$ {end[-size:]}")
    for size in (2, 3):
        yield from (f"~ {start[at : at + size]}" for at in range(1, len(start) - size))
