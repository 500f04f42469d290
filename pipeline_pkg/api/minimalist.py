"""Minimalist Grammars, for `groundgram.mg` and for the command `mg`."""

import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from math import exp
from os import PathLike
from pathlib import Path

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import write_lines
from pipeline_pkg.base.source import MemoryFile, Source
from pipeline_pkg.doc.lexicon import Lexicon
from pipeline_pkg.doc.words import escape
from pipeline_pkg.io.drawing import Node, draw
from pipeline_pkg.io.lexicon import lexicon_lines, read_lexicon, words_of
from pipeline_pkg.minimalist import derivation as steps
from pipeline_pkg.minimalist.parsing import Derivations, SentenceParser
from pipeline_pkg.minimalist.sampling import samples

log = logging.getLogger(__name__)

BUNDLED = {path.stem: path for path in (Path(steps.__file__).parent / "lexicons").glob("*.mg")}
# A tree is several nodes deep for each word.
MAX_DEPTH = 10_000

Words = str | Sequence[str]
# A line's number, its words, and any gold heads
Numbered = Iterable[tuple[int, list[str], Sequence[int] | None]]


@contextmanager
def _deep() -> Iterator[None]:
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, MAX_DEPTH))
    try:
        yield
    except RecursionError:
        raise InputError(
            "the derivation is too deep to write out. Use fewer empty items."
        ) from None
    finally:
        sys.setrecursionlimit(before)


class Derivation:
    @_deep()
    def __init__(
        self, tree: steps.Derivation, log_probability: float, words: Sequence[str] = ()
    ) -> None:
        self._steps = tree.saying(words) if words else tree
        self._derived = steps.derive(self._steps)
        self.words, self.heads = self._derived.words, [head + 1 for head in self._derived.heads]
        self.log_probability, self.probability = log_probability, exp(log_probability)

    @_deep()
    def brackets(self, *, derived: bool = False) -> str:
        return _brackets(self._derived.tree if derived else self._steps.tree())

    @_deep()
    def svg(self, *, derived: bool = False) -> str:
        return draw(self._derived.tree if derived else self._steps.tree())

    def _repr_svg_(self) -> str:
        return self.svg(derived=True)

    def __repr__(self) -> str:
        return f"<Derivation {self.brackets(derived=True)}>"


class Parsed:
    """A sentence's derivations. Each figure is worked out on first use."""

    def __init__(self, parser: SentenceParser, words: list[str], best: int) -> None:
        self._parser, self._found, self._best = parser, parser.parse(words), best
        self.words = words
        self.unknown_words = list(dict.fromkeys(w for w in words if parser.entry(w) is None))

    @cached_property
    def derivations(self) -> list[Derivation]:
        ranked = islice(self._parser.ranked(self._found), self._best)
        return [Derivation(tree, score, self.words) for score, tree in ranked]

    @cached_property
    def count(self) -> int:
        return self._found.count()

    @cached_property
    def log_probability(self) -> float:
        return self._found.total(self._parser.weights)

    @property
    def probability(self) -> float:
        return exp(self.log_probability)


class Grammar:
    def __init__(self, lexicon: Lexicon, bounds: Sequence[float] = ()) -> None:
        self._lexicon, self.bounds = lexicon, list(bounds)

    @cached_property
    def _parser(self) -> SentenceParser:
        return SentenceParser(self._lexicon)

    @property
    def items(self) -> dict[str, float]:
        """Each item as it is written, with its probability within its category."""
        shares = self._lexicon.weights / self._lexicon.totals(self._lexicon.weights)
        return dict(zip(map(str, self._lexicon.items), shares.tolist(), strict=True))

    def parse(self, sentence: Words, *, best: int = 1) -> Parsed:
        return Parsed(self._parser, _words(sentence), _positive("best", best))

    def sample(self, number: int = 10, *, seed: int = 1) -> list[Derivation]:
        return list(islice(self._samples(seed), _positive("number", number)))

    def _samples(self, seed: int) -> Iterator[Derivation]:
        weights = dict(zip(self._lexicon.items, self._lexicon.log_probabilities(), strict=True))
        for tree in samples(self._lexicon, seed):
            yield Derivation(tree, float(sum(map(weights.__getitem__, tree.items()))))

    def train(
        self, sentences: Iterable[Words], *, iterations: int = 10, alpha: float = 1.0
    ) -> "Grammar":
        """Return the grammar with its posterior mean weights, from variational Bayes."""
        if isinstance(sentences, str):
            raise InputError("Give a list of sentences, and not one string.")
        if not (isinstance(alpha, int | float) and 1e-3 <= alpha <= 1e6):
            raise InputError(f"alpha cannot be {alpha!r}. Give a number from 0.001 to a million.")
        listed = list(map(_words, sentences))
        numbered = ((line, words, None) for line, words in enumerate(listed, 1) if words)
        source = MemoryFile("sentences", ["\n"] * len(listed))
        return self._trained(source, numbered, _positive("iterations", iterations), alpha)

    def _trained(
        self, source: Source, sentences: Numbered, iterations: int, alpha: float
    ) -> "Grammar":
        from pipeline_pkg.minimalist.bayes import train

        found: list[Derivations] = []
        failed = []
        for line, words, heads in sentences:
            with on_line(source, line):
                forest = self._parser.parse(words, heads)
            if forest:
                found.append(forest)
            else:
                failed.append(str(line))
        if not found:
            raise InputError(
                f"The lexicon derives no sentence of {source}. Try them with `mg parse`."
            )
        if failed:
            log.warning(
                "%d of %d sentences have no derivation, and are skipped (first on lines %s).",
                *(len(failed), len(failed) + len(found), ", ".join(failed[:10])),
            )
        lexicon, bounds = train(self._lexicon, found, alpha, iterations)
        return Grammar(lexicon, list(bounds.values()))

    def save(self, path: str | PathLike[str]) -> None:
        try:
            write_lines(Path(path).expanduser(), lexicon_lines(self._lexicon))
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}. Choose another.") from error

    def __str__(self) -> str:
        return "\n".join(lexicon_lines(self._lexicon))


def load(lexicon: str | PathLike[str]) -> Grammar:
    """Read a lexicon's file or, where there is none, the bundled lexicon of that name."""
    path = Path(lexicon).expanduser()
    if path.is_file() or path.suffix or len(path.parts) != 1 or str(path) == "-":
        return Grammar(read_lexicon(path))
    if path.name not in BUNDLED:
        names = ", ".join(sorted(BUNDLED))
        raise InputError(f"There is no lexicon {path}. Give a file, or one of: {names}.")
    return Grammar(read_lexicon(BUNDLED[path.name]))


def loads(text: str) -> Grammar:
    return Grammar(read_lexicon(MemoryFile("lines", [f"{line}\n" for line in text.splitlines()])))


@contextmanager
def on_line(source: Source, line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError.at(source, line, str(error)) from None


def _words(sentence: Words) -> list[str]:
    if isinstance(sentence, str):
        return words_of(sentence)
    if not isinstance(sentence, Sequence) or not all(
        isinstance(word, str) and len(word.split()) == 1 for word in sentence
    ):
        raise InputError(f"{sentence!r:.60} is not a sentence. Give one string, or its words.")
    return words_of(" ".join(sentence))


def _positive(name: str, value: int) -> int:
    if not isinstance(value, int) or value < 1:
        raise InputError(f"{name} cannot be {value!r}. Give a whole number from 1 up.")
    return min(value, sys.maxsize)


def _brackets(node: Node) -> str:
    if node.children:
        return f"({node.label} {' '.join([_brackets(child) for child in node.children])})"
    word, colons, features = escape(node.label).rpartition(" :: ")
    return f"({features.replace(' ', ',')} {word})" if colons else features
