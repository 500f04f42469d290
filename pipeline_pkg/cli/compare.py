"""`groundgram compare`: whether two systems' parses differ, and where."""

import json
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from pipeline_pkg.cli.evaluate import protocol_of
from pipeline_pkg.doc.words import printable
from pipeline_pkg.evaluate.contrast import contrast
from pipeline_pkg.evaluate.predictions import judge
from pipeline_pkg.io.gold import read_gold

_COMMONEST = 12
_TITLES = {"recall": "Recall by gold label", "relation": "Attachment by gold relation"}


def main(arguments: Namespace) -> int:
    protocol, raised = protocol_of(arguments), arguments.heads == "function"
    gold = read_gold(arguments.gold_trees, arguments.gold_deps, punctuation=False, raised=raised)
    pairs = list(zip(arguments.trees or [None] * 2, arguments.deps or [None] * 2, strict=True))
    result = contrast(*(judge(protocol, gold, *files) for files in pairs))
    if arguments.json:
        print(json.dumps(result))
        return 0
    for name, files in zip("AB", pairs, strict=True):
        print(f"{name}: {' and '.join(str(file) for file in files if file)}")
    print(f"{protocol.describe()}\nSentences: {result['sentences']}, resampled in pairs")
    tables = {"Measure": result["measures"]}
    for measure, rows in result["by_label"].items():
        tables[_TITLES[measure]] = dict(list(rows.items())[:_COMMONEST])
    tables |= {f"{measure} by length": rows for measure, rows in result["by_length"].items()}
    for title, rows in tables.items():
        print("", *_lines(title, rows), sep="\n")
    return 0


def _lines(title: str, rows: dict[str, dict[str, Any]]) -> Iterator[str]:
    yield f"{title:<28}{'A':>7}{'B':>7}{'A - B':>8}{'95% interval':>18}{'p':>8}"
    for name, row in rows.items():
        label = printable(name) + (f" ({row['count']})" if "count" in row else "")
        interval = "{low:.1f} to {high:.1f}".format_map(row)
        yield f"{label:<28}" + "{a:7.1f}{b:7.1f}{difference:+8.1f}{0:>18}{p:8.4f}".format(
            interval, **row
        )
