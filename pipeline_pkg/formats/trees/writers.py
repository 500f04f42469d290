"""Parses as text."""

import json
from collections.abc import Sequence

from pipeline_pkg.core.parse import Parse
from pipeline_pkg.core.sentence import Utterance
from pipeline_pkg.formats.trees.brackets import brackets
from pipeline_pkg.formats.trees.conllu import conllu
from pipeline_pkg.formats.trees.drawing import svg, text_drawing


def jsonl(tokens: Sequence[str], parse: Parse) -> str:
    certainty = parse.head_probabilities or [None] * len(tokens)
    fields: dict[str, object] = {
        "tokens": tokens,
        "tree": brackets(tokens, parse),
        "spans": [
            {"start": start, "end": end, "label": label, "probability": _rounded(probability)}
            for start, end, label, probability in parse.constituents
            if end - start > 1
        ],
        "heads": [head + 1 for head in parse.heads],
        "head_probabilities": [_rounded(probability) for probability in certainty],
        "fallback": parse.is_fallback(),
    }
    if parse.tags is not None:
        fields |= {"tags": parse.tags, "relations": parse.relations}
    return json.dumps(fields, ensure_ascii=False)


def _text(tokens: Sequence[str], parse: Parse) -> str:
    return " ".join(tokens)


_OF_TOKENS = {"text": _text, "brackets": brackets, "jsonl": jsonl, "svg": svg, "tree": text_drawing}


def record(form: str, given: Utterance, parse: Parse) -> str:
    """Return a sentence's lines in a format. Only in CoNLL-U does an empty one have none."""
    if form == "conllu":
        return conllu(given, parse)
    return _OF_TOKENS[form](given.tokens, parse) + "\n"


def _rounded(probability: float | None) -> float | None:
    return None if probability is None else round(probability, 4)
