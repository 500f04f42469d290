"""A sentence and its tokens: all that CoNLL-U can hold, and what the stages add to that."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import repeat
from operator import itemgetter
from typing import Any, NamedTuple
from unicodedata import normalize
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.doc.evidence import GLOSS, GLOSSED_BY, MORPHEMES, Evidence
from pipeline_pkg.doc.tree import FALLBACK, ROOT, Constituent
from pipeline_pkg.doc.universal import raise_adpositions
from pipeline_pkg.doc.words import find_leaves, is_punctuation

_COMMENT = re.compile(r"#\s*([^=]*?)\s*(?:=\s*(.*))?", re.DOTALL)


class Token(NamedTuple):
    """A row of CoNLL-U, with None for an empty cell."""

    form: str
    lemma: str | None = None
    upos: str | None = None
    xpos: str | None = None
    feats: str | None = None
    head: int | None = None  # counted from 0, or ROOT
    deprel: str | None = None
    deps: str | None = None
    misc: str | None = None
    head_probability: float | None = None
    id: str | None = None  # of a multiword token or an empty node, as in 2-3 and 5.1

    def note(self, name: str) -> str:
        """Return one attribute of MISC, which is empty if it is not set."""
        notes = (note.partition("=") for note in (self.misc or "").split("|"))
        return next((value for key, _, value in notes if key == name), "")

    def noting(self, name: str, value: str = "") -> "Token":
        """Set one attribute of MISC, or with no value remove it."""
        misc = noted(self.misc, name, value)
        return self if misc is self.misc else _token((*self[:8], misc, *self[9:]))

    def with_drafted_gloss(self, morphemes: str, gloss: str) -> "Token":
        token = self.noting(MORPHEMES, morphemes).noting(GLOSS, gloss)
        return token.noting(GLOSSED_BY, token._gloss_mark())

    @property
    def has_drafted_gloss(self) -> bool:
        return GLOSSED_BY in (self.misc or "") and self.note(GLOSSED_BY) == self._gloss_mark()

    def _gloss_mark(self) -> str:
        text = normalize("NFC", f"{self.note(MORPHEMES)} {self.note(GLOSS)}")
        return f"model:{crc32(text.encode(errors='replace')) % 2**24:06x}"


# From all the cells of a row. It is several times as fast as `_replace` or the class itself.
_token: Callable[[Iterable[Any]], Token] = partial(tuple.__new__, Token)

_PLACES = {name: place for place, name in enumerate(Token._fields)}
_GETTERS = {name: itemgetter(place) for name, place in _PLACES.items()}


def noted(misc: str | None, name: str, value: str = "") -> str | None:
    """Set one attribute in a cell of MISC, or with no value remove it."""
    # A bar would start another attribute. UD writes it so.
    note = value and name + "=" + value.replace("|", "\\p")
    if not misc or name not in misc:
        return f"{misc}|{note}" if misc and note else note or misc
    if note and note in misc.split("|"):
        return misc
    kept = [old for old in misc.split("|") if not old.startswith(f"{name}=")]
    return "|".join([*kept, note] if note else kept) or None


def tokens_from(*columns: Iterable[Any]) -> list[Token]:
    """Take the first fields' columns. Any but the forms may be endless."""
    rest = [repeat(None)] * (len(Token._fields) - len(columns))
    return list(map(_token, zip(*columns, *rest, strict=False)))


class RewardedSpan(NamedTuple):
    """The words from `start` up to, and not including, `end`, which an image's frame ties."""

    start: int
    end: int
    head: int
    predicate: bool  # False for a span between two arguments


class Scores(NamedTuple):
    """What the parser makes of a sentence. The axes run over its words, without punctuation."""

    arcs: NDArray[np.float16]  # [dependent, head]: log probability, with the root on the diagonal
    spans: NDArray[np.float16]  # [first, last]: log odds
    tags: NDArray[np.uint8]  # [word]: a place in TAGS
    relations: NDArray[np.uint8]  # [dependent, head]: a place in RELATIONS
    marks: NDArray[np.float16]  # [mark of punctuation, head]: log probability
    gaps: NDArray[np.uint8]  # [mark]: how many words come before it


class LabelScores(NamedTuple):
    """The parser's log probabilities for the labels of each token. No stage stores them."""

    tags: NDArray[np.float32]  # [token, tag]
    heads: NDArray[np.int64]  # [token, k]: its likeliest, with itself for the root
    relations: NDArray[np.float16]  # [token, k, relation]


class Sentence(NamedTuple):
    """A sentence, from its reader to its writer. Until it is tokenised, it has only its text."""

    tokens: Sequence[Token] = ()  # the syntactic words of CoNLL-U, punctuation included
    words: Sequence[str] = ()  # the forms that a grammar sees, which leave punctuation out
    comments: Sequence[str] = ()  # whole lines, among them sent_id and text
    multiwords: Sequence[Token] = ()
    empty_nodes: Sequence[Token] = ()
    constituents: Sequence[Constituent] = ()  # over the tokens, in preorder
    filled: Sequence[str] = ()  # the fields of Token that a model has filled
    image_id: str = ""
    number: int = 0  # its place in its split, from 0
    # The rest is not stored with it.
    line: int = 0  # in the file that it was read from
    is_divisible: bool = False  # whether its tokens are only what an interlinear file has spaced
    concreteness: Sequence[float] = ()  # of each word; 0 for one without a rating
    rewarded: Sequence[RewardedSpan] = ()
    encoding: NDArray[np.float16] | None = None  # the encoder's vector for each token, flat
    evidence: Evidence | None = None
    scores: Scores | None = None
    label_scores: LabelScores | None = None

    @classmethod
    def of(cls, forms: Iterable[str], **fields: Any) -> "Sentence":
        return cls().with_tokens(tokens_from(forms))._replace(**fields)

    def with_tokens(self, tokens: Sequence[Token]) -> "Sentence":
        words = [t.form for t in tokens if t.form.strip() and not is_punctuation(t.form)]
        return self._replace(tokens=tokens, words=words)

    def with_columns(self, **columns: Iterable[Any]) -> "Sentence":
        """Replace some fields of every token."""
        cells: list[Any] = list(zip(*self.tokens, strict=True)) or [()] * len(Token._fields)
        for name, column in columns.items():
            cells[_PLACES[name]] = column
        return self._replace(tokens=list(map(_token, zip(*cells, strict=True))))

    def with_function_heads(self) -> "Sentence":
        """Take a whole tree with content heads."""
        heads, relations = raise_adpositions(self.heads, self.tags, self.relations)
        return self.with_columns(head=heads, deprel=relations)

    def comment(self, key: str) -> str | None:
        """Return the value of `# key = value`."""
        for line in self.comments:
            if key in line and (pair := split_comment(line))[0] == key:
                return pair[1]
        return None

    def with_comment(self, key: str, value: object) -> "Sentence":
        """Set a comment, in its old place if it has one."""
        lines = list(self.comments)
        keys = [key in line and split_comment(line)[0] for line in lines]
        place = keys.index(key) if key in keys else len(keys)
        lines[place : place + 1] = [f"# {key} = {value}"]
        return self._replace(comments=lines)

    def without_comments(self, *keys: str) -> "Sentence":
        kept = [line for line in self.comments if split_comment(line)[0] not in keys]
        return self._replace(comments=kept)

    def has(self, *fields: str) -> bool:
        """Say whether any token has a value in any of some fields."""
        empty = [None] * len(self.tokens)
        return any(self.column(name) != empty for name in fields)

    def column(self, field: str) -> list[Any]:
        return list(map(_GETTERS[field], self.tokens))

    @property
    def text(self) -> str:
        return self.comment("text") or " ".join(token.form for token in self.surface)

    @property
    def forms(self) -> list[str]:
        return [token.form for token in self.tokens]

    @property
    def glosses(self) -> list[str]:
        """Those that a person gave"""
        given = (token.note(GLOSS) * (not token.has_drafted_gloss) for token in self.tokens)
        return [gloss * (gloss != "_") for gloss in given]

    @property
    def heads(self) -> list[int]:
        return [ROOT if token.head is None else token.head for token in self.tokens]

    @property
    def tags(self) -> list[str]:
        return [token.upos or "_" for token in self.tokens]

    @property
    def relations(self) -> list[str]:
        return [token.deprel or "_" for token in self.tokens]

    @property
    def positions(self) -> list[int]:
        """The place of each of the words among the tokens."""
        return find_leaves(self.words, self.forms)

    @property
    def surface(self) -> list[Token]:
        """The tokens as they are written, in which a multiword token stands for its words."""
        found = list(self.tokens)
        for token in reversed(self.multiwords):
            first, last = map(int, str(token.id).split("-"))
            found[first - 1 : last] = [token]
        return found

    @property
    def written(self) -> Iterator[tuple[Token, Sequence[Token]]]:
        """Each token as it is written, with its words."""
        at = 0
        for token in self.surface:
            end = int(token.id.partition("-")[2]) if token.id else at + 1
            yield token, self.tokens[at:end]
            at = end

    @property
    def spellings(self) -> list[str]:
        """What identifies it however it is cut: its letters, as written and as analysed."""
        rows = (self.surface, self.tokens) if self.multiwords else [self.tokens]
        texts = ("".join([token.form for token in row]) for row in rows)
        return list(dict.fromkeys(normalize("NFC", "".join(text.split())) for text in texts))

    @property
    def is_fallback(self) -> bool:
        """Whether it was too long to parse, and has a flat tree."""
        return bool(self.constituents) and self.constituents[0].label == FALLBACK


@lru_cache(2**6)
def split_comment(line: str) -> tuple[str, str]:
    """Return a comment's key and value. One without an equals sign is all key."""
    match = _COMMENT.fullmatch(line)
    return (match[1], match[2] or "") if match else (line, "")
