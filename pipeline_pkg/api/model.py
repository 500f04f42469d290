"""A trained model, as a Python program uses it."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.artifacts.model import BUNDLED
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.hardware import find_device
from pipeline_pkg.core.parse import Parse
from pipeline_pkg.core.punctuation import word_positions
from pipeline_pkg.core.settings import Decoder
from pipeline_pkg.formats.trees.brackets import brackets
from pipeline_pkg.formats.trees.drawing import svg
from pipeline_pkg.models.text_parser import TextParser

if TYPE_CHECKING:
    from nltk import Tree


class Marginals(NamedTuple):
    """Posterior probabilities. The model sees no punctuation, so that gets zeros."""

    # [start, end]: that tokens[start:end], from a word to a later word, is a constituent
    spans: NDArray[np.float32]
    # [token, head]: that a token has that head, numbered as in `Parsed.heads`
    arcs: NDArray[np.float32]


class Parsed:
    """One sentence's parse. In a notebook, it draws itself."""

    def __init__(
        self,
        tokens: list[str],
        parse: Parse,
        marginals: Callable[[], Marginals],
        score: Callable[[], float | None] | None = None,
    ) -> None:
        self.tokens = tokens
        # As in CoNLL: counted from 1, with 0 for the root
        self.heads = [head + 1 for head in parse.heads]
        # Universal tags and relations; None from a model without the learnt cues
        self.tags, self.relations = parse.tags, parse.relations
        self.is_fallback = parse.is_fallback()
        self._parse, self._marginals, self._score = parse, marginals, score

    @cached_property
    def tree(self) -> "Tree":
        """The tree that `parse --format brackets` prints."""
        from nltk import Tree

        return Tree.fromstring(brackets(self.tokens, self._parse) or "(X)")

    @cached_property
    def marginals(self) -> Marginals:
        """Worked out on first use. All are zero for a fallback parse."""
        return self._marginals()

    @cached_property
    def log_probability(self) -> float | None:
        """What `groundgram score` prints, worked out on first use."""
        return self._score() if self._score else None

    def svg(self) -> str:
        return svg(self.tokens, self._parse)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return f"Parsed(tokens={self.tokens}, heads={self.heads})"


class Model:
    def __init__(self, text_parser: TextParser) -> None:
        self._model = text_parser

    def parse(
        self,
        sentences: Iterable[str | Sequence[str]],
        *,
        decoder: Decoder | None = None,
        priors: bool | None = None,
    ) -> list[Parsed]:
        """Parse strings, which get tokenised, or lists of tokens. Unset options are the model's."""
        if decoder not in (None, *get_args(Decoder)):
            raise InputError(f"There is no decoder {decoder!r}. Choose viterbi, mbr or joint.")
        given = [sentences] if isinstance(sentences, str) else sentences
        lines = [self._model.tokenise(s) if isinstance(s, str) else list(s) for s in given]
        parses = self._model.parse(lines, None, decoder, priors)
        if count := sum(found.is_fallback() for found in parses):
            message = (
                f"{count} sentences have over {self._model.parser.limit}, and get a flat parse."
            )
            warnings.warn(message, stacklevel=2)
        return [
            Parsed(
                tokens,
                found,
                partial(self._marginals, tokens, priors),
                partial(self._score, tokens),
            )
            for tokens, found in zip(lines, parses, strict=True)
        ]

    def _score(self, tokens: list[str]) -> float | None:
        return self._model.parser.score([self._model.sentence(tokens)])[0]

    def _marginals(self, tokens: list[str], priors: bool | None) -> Marginals:
        n, parser = len(tokens), self._model.parser
        words = np.array(word_positions(tokens), int)
        spans, arcs = np.zeros((n + 1, n + 1), np.float32), np.zeros((n, n + 1), np.float32)
        if len(words) == 1:
            arcs[words, 0] = 1
        if found := parser.posteriors(self._model.sentence(tokens), priors):
            root, span, arc = (part[0].cpu().numpy().clip(0, 1) for part in found)
            spans[np.ix_(words, words + 1)] = span
            arcs[words, 0], arcs[np.ix_(words, words + 1)] = root, arc.T
        return Marginals(spans, arcs)


def load(
    folder: str | PathLike[str] | None = None,
    *,
    device: Literal["cpu", "cuda", "auto"] = "cpu",
    encoder: str | PathLike[str] | None = None,
) -> Model:
    """Load OUT/models/EXPERIMENT/SEED, or else the bundled model. No code from the folder is run.

    `encoder` is a folder with a copy of the model's encoder, or "none" to do without.
    """
    name = None if encoder is None else str(Path(encoder).expanduser())
    path = BUNDLED if folder is None else Path(folder).expanduser().absolute()
    return Model(TextParser(path, find_device(device), encoder=name))
