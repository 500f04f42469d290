"""`nlp.add_pipe("groundgram", config={"model": DIR})` sets each token's head.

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
                for token, head in zip(span, parsed.heads, strict=True):
                    token.head = span[head - 1] if head else token
                    token.dep_ = "ROOT" if not head else "punct" if token.is_punct else "dep"
            yield from batch


@Language.factory("groundgram", assigns=["token.head", "token.dep"])
def make(nlp: Language, name: str, model: str) -> HeadSetter:
    return HeadSetter(model)
