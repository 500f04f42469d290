"""A parsed sentence in each format that the commands print."""

import json
from collections.abc import Callable

from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.drafts import stamped
from pipeline_pkg.io.brackets import brackets
from pipeline_pkg.io.conllu_writer import conllu, finished
from pipeline_pkg.io.drawing import svg, text_drawing


def jsonl(sentence: Sentence) -> str:
    words = set(sentence.positions)
    fields: dict[str, object] = {
        "tokens": sentence.forms,
        "tree": brackets(sentence),
        "spans": [
            {"start": start, "end": end, "label": label, "probability": _rounded(probability)}
            for start, end, label, probability in sentence.constituents
            if end - start > 1
        ],
        "heads": [head + 1 for head in sentence.heads],
        "head_probabilities": [
            _rounded(token.head_probability) if index in words else None
            for index, token in enumerate(sentence.tokens)
        ],
        "fallback": sentence.is_fallback,
    }
    if "upos" in sentence.filled:
        fields |= {"tags": sentence.tags, "relations": sentence.relations}
    for name, column in [("lemmas", "lemma"), ("xpos", "xpos"), ("features", "feats")]:
        fields |= {name: sentence.column(column)} if column in sentence.filled else {}
    return json.dumps(fields, ensure_ascii=False)


_WRITERS: dict[str, Callable[[Sentence], str]] = {
    "text": lambda sentence: " ".join(sentence.forms),
    "brackets": brackets,
    "jsonl": jsonl,
    "svg": svg,
    "tree": text_drawing,
}


def record(form: str, sentence: Sentence) -> str:
    """Return a sentence's lines in a format. Only in CoNLL-U does an empty one have none."""
    if form == "conllu":
        return conllu(stamped(finished(sentence))) if sentence.tokens else ""
    return _WRITERS[form](sentence) + "\n"


def _rounded(probability: float | None) -> float | None:
    return None if probability is None else round(probability, 4)
