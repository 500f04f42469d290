"""The expected counts that a lexicalised grammar keeps with it."""

from collections import defaultdict
from pathlib import Path

from pipeline_pkg.doc.usage import Rule, Usage
from pipeline_pkg.store.parquet import FLOAT, TEXT, TEXTS, Artifact

USAGE = Artifact("usage", 1, kind=TEXT, symbol=TEXT, items=TEXTS, count=FLOAT)


def write_usage(path: Path, usage: Usage) -> None:
    """Leave out the phrases, which would quote the text to whoever is given the model."""
    rows: list[tuple[str, str, list[str], float]] = [
        *(("root", symbol, [], count) for symbol, count in usage.roots.items()),
        *(("rule", parent, rest, count) for (parent, *rest), count in usage.rules.items()),
        *(
            ("word", symbol, [word], count)
            for symbol, words in usage.words.items()
            for word, count in sorted(words.items())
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
