"""`nlp.add_pipe("groundgram")` sets heads and constituents, and any tags and relations.

spaCy imports this module for every pipeline, so it imports torch only when the model is loaded.
"""

import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from pipeline_pkg.artifacts.files import atomic
from pipeline_pkg.artifacts.model import BUNDLED

if TYPE_CHECKING:
    from pipeline_pkg.api.model import Model, Parsed

CONSTITUENTS = "constituents"


class Component:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.expanduser().absolute()
        # `spacy.load` makes the component from its old folder, which may be gone, before it calls
        # `from_disk`. So the model is loaded at first use.
        self._loaded: Model | None = None

    @property
    def _model(self) -> "Model":
        from pipeline_pkg.api.model import load

        self._loaded = self._loaded or load(self._folder)
        return self._loaded

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        """A document without sentence boundaries is taken for one sentence."""
        for batch in minibatch(docs, batch_size):
            spans = [
                span
                for doc in batch
                for span in (doc.sents if doc.has_annotation("SENT_START") else [doc[:]])
            ]
            for doc in batch:
                doc.spans[CONSTITUENTS] = []
            parses = self._model.parse([token.text for token in span] for span in spans)
            for span, parsed in zip(spans, parses, strict=True):
                _annotate(span, parsed)
            yield from batch

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        # The model is loaded first, so that a wrong folder is not copied.
        if self._model and Path(path).resolve() != self._folder.resolve():
            with atomic(Path(path)) as partial:
                shutil.copytree(self._folder, partial, copy_function=shutil.copyfile)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        # A pipeline that an earlier release saved has no copy, and keeps the folder that it names.
        if Path(path).is_dir():
            self._folder, self._loaded = Path(path).absolute(), None
        return self

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_loaded": None}


def _annotate(sentence: Span, parsed: "Parsed") -> None:
    relations = parsed.relations or ["punct" if token.is_punct else "dep" for token in sentence]
    for token, head, relation in zip(sentence, parsed.heads, relations, strict=True):
        token.head = sentence[head - 1] if head else token
        token.dep_ = relation if head else "ROOT"
    for token, tag in zip(sentence, parsed.tags or (), strict=False):
        token.pos_ = tag
    doc, offset = sentence.doc, sentence.start
    for start, end, label, _ in parsed._parse.constituents:
        if end - start > 1:
            doc.spans[CONSTITUENTS].append(Span(doc, offset + start, offset + end, label))


@Language.factory(
    "groundgram",
    default_config={"model": None},
    assigns=["token.head", "token.dep", "token.pos", "doc.spans"],
)
def make(nlp: Language, name: str, model: str | None) -> Component:
    return Component(Path(model) if model else BUNDLED)
