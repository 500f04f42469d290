"""The expected counts that a lexicalised grammar keeps with it."""

from collections import defaultdict
from pathlib import Path

from pipeline_pkg.artifacts.parquet import FLOAT, TEXT, TEXTS, Artifact
from pipeline_pkg.core.usage import Rule, Usage

USAGE = Artifact("usage", 1, kind=TEXT, symbol=TEXT, items=TEXTS, count=FLOAT)


def write_usage(path: Path, usage: Usage) -> None:
    rows: list[tuple[str, str, list[str], float]] = [
        *(("root", symbol, [], count) for symbol, count in usage.roots.items()),
        *(("rule", parent, rest, count) for (parent, *rest), count in usage.rules.items()),
        *(
            (kind, symbol, [text], count)
            for kind, table in (("word", usage.words), ("phrase", usage.phrases))
            for symbol, own in table.items()
            for text, count in own.items()
        ),
    ]
    USAGE.write(path, (dict(zip(USAGE.columns, row, strict=True)) for row in rows), len(rows))


def read_usage(path: Path) -> Usage:
    roots, rules = {}, {}
    texts: dict[str, dict[str, dict[str, float]]] = {
        kind: defaultdict(dict) for kind in ("word", "phrase")
    }
    for kind, symbol, items, count in (row.values() for row in USAGE.rows(path)):
        if kind == "root":
            roots[symbol] = count
        elif kind == "rule":
            rules[Rule(symbol, *items)] = count
        else:
            texts[kind][symbol][items[0]] = count
    return Usage(roots, rules, texts["word"], texts["phrase"])
