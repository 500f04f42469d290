"""Parses as text. Each format gives one record for each input line, even an empty one."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from pipeline_pkg.data.drawing import draw, tree_of
from pipeline_pkg.data.parse import FALLBACK, ROOT, UNLABELLED, Parse
from pipeline_pkg.data.words import escape, is_punctuation


def brackets(tokens: Sequence[str], parse: Parse) -> str:
    opening = defaultdict(list)
    for node in parse.constituents:
        opening[node.start].append(f"({node.label} ")
    closing = Counter(node.end - 1 for node in parse.constituents)
    return " ".join(
        "".join(opening[index]) + _leaf(token) + ")" * closing[index]
        for index, token in enumerate(tokens)
    )


def conllu(tokens: Sequence[str], parse: Parse) -> str:
    lines = [f"# text = {' '.join(tokens)}"]
    if parse.is_fallback():
        lines.append(f"# parse = {FALLBACK}")
    tags = {node.start: node.label for node in parse.constituents if node.end - node.start == 1}
    spans = defaultdict(list)
    for start, end, _, probability in parse.constituents:
        if end - start > 1 and probability is not None:
            spans[start].append(f"{start + 1}-{end}:{probability:.4f}")
    certainty = parse.head_probabilities or [None] * len(tokens)
    for index, (token, head) in enumerate(zip(tokens, parse.heads, strict=True)):
        relation = "root" if head == ROOT else "punct" if is_punctuation(token) else "dep"
        notes = [] if certainty[index] is None else [f"HeadProb={certainty[index]:.4f}"]
        notes += [f"SpanProb={','.join(spans[index])}"] if spans[index] else []
        tag = "_" if tags[index] == UNLABELLED else tags[index]
        cells = [
            index + 1,
            token,
            "_",
            "_",
            tag,
            "_",
            head + 1,
            relation,
            "_",
            "|".join(notes) or "_",
        ]
        lines.append("\t".join(map(str, cells)))
    return "\n".join(lines) + "\n"


def jsonl(tokens: Sequence[str], parse: Parse) -> str:
    certainty = parse.head_probabilities or [None] * len(tokens)
    record = {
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
    return json.dumps(record, ensure_ascii=False)


def svg(tokens: Sequence[str], parse: Parse) -> str:
    return draw(tree_of(tokens, parse), parse.heads)


FORMATS: dict[str, Callable[[Sequence[str], Parse], str]] = {
    "brackets": brackets,
    "conllu": conllu,
    "jsonl": jsonl,
    "svg": svg,
}


def _leaf(token: str) -> str:
    # Tree readers take a backslash before a bracket for an escape.
    return escape(token) + " " * token.endswith("\\")


def _rounded(probability: float | None) -> float | None:
    return None if probability is None else round(probability, 4)
