"""A trained model, as a Python program uses it."""

import warnings
from collections.abc import Iterable, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.hardware import find_device
from pipeline_pkg.base.settings import Decoder
from pipeline_pkg.base.streaming import parts
from pipeline_pkg.base.user_code import allowing
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.drafts import MORPHOLOGY
from pipeline_pkg.io.brackets import brackets
from pipeline_pkg.io.drawing import svg
from pipeline_pkg.io.parallel import with_parallel_items
from pipeline_pkg.io.records import untokenised
from pipeline_pkg.models.pipeline import AT_ONCE, Pipeline
from pipeline_pkg.store.model import BUNDLED

if TYPE_CHECKING:
    import nltk


class Marginals(NamedTuple):
    """Posterior probabilities. The model sees no punctuation, so that gets zeros."""

    # [start, end]: that tokens[start:end], from a word to a later word, is a constituent
    spans: NDArray[np.float32]
    # [token, head]: that a token has that head, numbered as in `Parsed.heads`
    arcs: NDArray[np.float32]


class Parsed:
    """One sentence's parse. In a notebook, it draws itself."""

    def __init__(self, sentence: Sentence, pipeline: Pipeline, priors: bool | None) -> None:
        self.tokens = sentence.forms
        # As in CoNLL: counted from 1, with 0 for the root
        self.heads = [head + 1 for head in sentence.heads]
        # Universal tags and relations; None from a model without the neural parser
        self.tags = sentence.tags if "upos" in sentence.filled else None
        self.relations = sentence.relations if "upos" in sentence.filled else None
        # With None for a token of which the model has no evidence
        self.lemmas, self.xpos, self.features = map(sentence.column, MORPHOLOGY)
        self.is_fallback = sentence.is_fallback
        self._sentence, self._pipeline, self._priors = sentence, pipeline, priors

    @cached_property
    def tree(self) -> "nltk.Tree":
        """The tree that `parse --format brackets` prints."""
        import nltk

        return nltk.Tree.fromstring(brackets(self._sentence) or "(X)")

    @cached_property
    def marginals(self) -> Marginals:
        """Worked out on first use. All are zero for a fallback parse."""
        n, words = len(self.tokens), np.array(self._sentence.positions, int)
        spans, arcs = np.zeros((n + 1, n + 1), np.float32), np.zeros((n, n + 1), np.float32)
        if len(words) == 1:
            arcs[words, 0] = 1
        if found := self._pipeline.posteriors(self._sentence, self._priors):
            root, span, arc = (part[0].detach().cpu().numpy().clip(0, 1) for part in found)
            spans[np.ix_(words, words + 1)] = span
            arcs[words, 0], arcs[np.ix_(words, words + 1)] = root, arc.T
        return Marginals(spans, arcs)

    @cached_property
    def log_probability(self) -> float | None:
        """What `groundgram score` prints, worked out on first use."""
        return self._pipeline.score([self._sentence])[0]

    @cached_property
    def surprisal(self) -> list[float | None] | None:
        """In bits, for each token and then for the end. Punctuation has None."""
        [bits] = self._pipeline.surprisal([self._sentence])
        places = [*self._sentence.positions, len(self.tokens)]
        known = dict(zip(places, bits, strict=True)) if bits else {}
        return list(map(known.get, range(len(self.tokens) + 1))) if bits else None

    def svg(self) -> str:
        return svg(self._sentence)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return f"Parsed(tokens={self.tokens}, heads={self.heads})"


class Model:
    """A tokeniser and a parser, as `load` and `train` return them."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline

    def parse(
        self,
        sentences: Iterable[str | Sequence[str]],
        *,
        translations: Iterable[str | None] | None = None,
        glosses: Iterable[str | Sequence[str | None] | None] | None = None,
        decoder: Decoder | None = None,
        priors: bool | None = None,
    ) -> list[Parsed]:
        """Parse strings, which get tokenised, or lists of tokens. Unset options are the model's.

        `translations` and `glosses` have an item for each sentence, which may be None. A sentence's
        glosses are a list, or a string with spaces between them.
        """
        if decoder not in (None, *get_args(Decoder)):
            raise InputError(f"There is no decoder {decoder!r}. Choose viterbi, mbr or joint.")
        listed = [sentences] if isinstance(sentences, str) else sentences
        given = (untokenised(s) if isinstance(s, str) else Sentence.of(s) for s in listed)
        if translations is not None or glosses is not None:
            self._pipeline.check_reads_translations()
        prepared = map(self._pipeline.prepare, with_parallel_items(given, translations, glosses))
        found = [
            Parsed(sentence, self._pipeline, priors)
            for part in parts(prepared, AT_ONCE, lambda s: len(s.tokens))
            for sentence in self._pipeline.annotate(part, decoder, priors)
        ]
        if count := sum(parsed.is_fallback for parsed in found):
            limit = self._pipeline.parser.limit
            warnings.warn(f"Sentences of over {limit}, with a flat parse: {count}", stacklevel=2)
        return found


def load(
    folder: str | PathLike[str] | None = None,
    *,
    device: str = "cpu",
    encoder: str | PathLike[str] | None = None,
    code: str | PathLike[str] | Iterable[str | PathLike[str]] = (),
) -> Model:
    """Load OUT/models/EXPERIMENT/SEED, or else the bundled model. No code from the folder is run.

    `encoder` is a folder with a copy of the model's encoder, or "none" to do without. `code` is
    your Python files that define its kind or its priors, if any do.
    """
    name = None if encoder is None else str(Path(encoder).expanduser())
    path = BUNDLED if folder is None else Path(folder).expanduser().absolute()
    files = [code] if isinstance(code, str | PathLike) else code
    with allowing(Path(file).expanduser() for file in files):
        return Model(Pipeline(path, find_device(device), name))
