"""`nlp.add_pipe("groundgram", config={"model": DIR})` sets heads, and any tags and relations.

spaCy imports this module for every pipeline, so it imports torch only when the component is made.
"""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch


class HeadSetter:
    def __init__(self, model: str) -> None:
        from pipeline_pkg.api.model import load

        self._model = load(model)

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
            parses = self._model.parse([token.text for token in span] for span in spans)
            for span, parsed in zip(spans, parses, strict=True):
                relations = parsed.relations or ["punct" if t.is_punct else "dep" for t in span]
                for token, head, relation in zip(span, parsed.heads, relations, strict=True):
                    token.head = span[head - 1] if head else token
                    token.dep_ = relation if head else "ROOT"
                for token, tag in zip(span, parsed.tags or (), strict=False):
                    token.pos_ = tag
            yield from batch


@Language.factory("groundgram", assigns=["token.head", "token.dep", "token.pos"])
def make(nlp: Language, name: str, model: str) -> HeadSetter:
    return HeadSetter(model)
