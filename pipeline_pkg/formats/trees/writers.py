"""Parses as text. Each format gives one record for each input line, even an empty one."""

import json
from collections.abc import Sequence

from pipeline_pkg.core.parse import Parse
from pipeline_pkg.formats.trees.brackets import brackets
from pipeline_pkg.formats.trees.conll import conllu
from pipeline_pkg.formats.trees.drawing import svg


def jsonl(tokens: Sequence[str], parse: Parse) -> str:
    certainty = parse.head_probabilities or [None] * len(tokens)
    record: dict[str, object] = {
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
        record |= {"tags": parse.tags, "relations": parse.relations}
    return json.dumps(record, ensure_ascii=False)


FORMATS = {"brackets": brackets, "conllu": conllu, "jsonl": jsonl, "svg": svg}


def _rounded(probability: float | None) -> float | None:
    return None if probability is None else round(probability, 4)
