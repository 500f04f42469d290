"""`nlp.add_pipe("groundgram")` sets heads and constituents, and any tags and relations.

spaCy imports this module for every pipeline, so it imports torch only when the model is loaded.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from pipeline_pkg.base.files import atomic, files_in
from pipeline_pkg.store.model import BUNDLED, SETTINGS

if TYPE_CHECKING:
    from pipeline_pkg.api.model import Model, Parsed

CONSTITUENTS = "constituents"
_EXTENSIONS: dict[Any, str] = {Doc: "translation", Span: "translation", Token: "gloss"}
for _kind, _name in _EXTENSIONS.items():
    if not _kind.has_extension(_name):
        _kind.set_extension(_name, default=None)


class Component:
    """A model in a spaCy pipeline. It holds the files, so their folder may change or go."""

    _loaded: "Model | None"

    def __init__(self, folder: Path) -> None:
        self.from_disk(folder)

    @property
    def _model(self) -> "Model":
        from pipeline_pkg.api.model import load
        from pipeline_pkg.models.pipeline import copy_of_encoder

        if not self._loaded:
            with TemporaryDirectory() as folder:
                self._loaded = load(self._write(Path(folder)) if self._files else self._folder)
            if neural := self._loaded._pipeline.neural:
                neural.encoder_copy = copy_of_encoder(self._folder)
        return self._loaded

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        """Parse documents. One without sentence boundaries is taken for one sentence."""
        for batch in minibatch(docs, batch_size):
            spans = [
                span
                for doc in batch
                for span in (doc.sents if doc.has_annotation("SENT_START") else [doc[:]])
            ]
            for doc in batch:
                doc.spans[CONSTITUENTS] = []
            words = [[token for token in span if not token.is_space] for span in spans]
            translations = list(map(_translation, spans))
            glosses = [[token._.gloss for token in tokens] for tokens in words]
            parses = self._model.parse(
                ([token.text for token in tokens] for tokens in words),
                translations=translations if any(translations) else None,
                glosses=glosses if any(map(any, glosses)) else None,
            )
            for span, parsed in zip(spans, parses, strict=True):
                _annotate(span, parsed)
            yield from batch

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        # The model is loaded first, so that a wrong folder is not copied.
        if self._model and Path(path).resolve() != self._folder.resolve():
            with atomic(Path(path)) as partial:
                self._write(partial)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        # `spacy.load` makes the component from its old folder, which may be gone, before it calls
        # this. A pipeline that an earlier release saved has no copy, and keeps the folder it names.
        if Path(path).is_dir() or not vars(self):
            self._folder, self._loaded = Path(path).expanduser().absolute(), None
            files = files_in(self._folder) if (self._folder / SETTINGS).is_file() else []
            self._files = {file.relative_to(self._folder): file.read_bytes() for file in files}
        return self

    def _write(self, folder: Path) -> Path:
        for name, content in self._files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_loaded": None}


def _translation(sentence: Span) -> str | None:
    """A document of one sentence may have its translation itself."""
    is_whole = len(sentence) == len(sentence.doc)
    return sentence._.translation or (sentence.doc._.translation if is_whole else None)


def _annotate(sentence: Span, parsed: "Parsed") -> None:
    tokens, doc = [token for token in sentence if not token.is_space], sentence.doc
    relations = parsed.relations or ["punct" if token.is_punct else "dep" for token in tokens]
    for token, head, relation in zip(tokens, parsed.heads, relations, strict=True):
        token.head = tokens[head - 1] if head else token
        token.dep_ = relation if head else "ROOT"
    for token, tag in zip(tokens, parsed.tags or (), strict=False):
        token.pos_ = tag
    for token, lemma, xpos, features in zip(
        tokens, parsed.lemmas, parsed.xpos, parsed.features, strict=True
    ):
        # What an earlier component has set stands.
        token.lemma_, token.tag_ = token.lemma_ or lemma or "", token.tag_ or xpos or ""
        if features and not token.has_morph():
            token.set_morph(features)  # type: ignore[attr-defined]
    # A line break is no word. As in spaCy's own parses, it hangs from the token beside it.
    last = next(iter(tokens or sentence), None)
    for token in sentence:
        if token.is_space and last is not None:
            token.head, token.dep_, token.pos_ = last, "ROOT" if token == last else "dep", "SPACE"
        last = last if token.is_space else token
    for start, end, label, _ in parsed._sentence.constituents:
        if end - start > 1:
            doc.spans[CONSTITUENTS].append(Span(doc, tokens[start].i, tokens[end - 1].i + 1, label))


@Language.factory(
    "groundgram",
    default_config={"model": None},
    assigns=["token.head", "token.dep", "token.pos", "doc.spans"],
)
def make(nlp: Language, name: str, model: str | None) -> Component:
    return Component(Path(model) if model else BUNDLED)
