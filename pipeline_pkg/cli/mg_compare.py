"""`groundgram mg compare`: two lexicons' fit to a corpus, and how compact each is."""

import json
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pipeline_pkg.api.minimalist import Grammar, Numbered, load, on_line
from pipeline_pkg.base.errors import InputError
from pipeline_pkg.cli.mg_sentences import sentences_in
from pipeline_pkg.minimalist.comparison import Compactness, fitted, telling_ranks
from pipeline_pkg.minimalist.parsing import Derivations

_ROWS = {
    "items": "Items",
    "categories": "Categories",
    "features": "Features",
    "derived": "Sentences derived",
    "bound": "Evidence bound",
    "log_probability": "Log probability",
}


def compare(arguments: Namespace) -> None:
    """Both learn from the sentences that both derive, as only then can their bounds be compared."""
    grammars, path = list(map(load, arguments.lexicons)), arguments.file
    sentences = list(sentences_in(path, arguments.column))
    tested = list(sentences_in(arguments.test, arguments.column)) if arguments.test else sentences
    forests = [list(_forests(grammar, path, sentences)) for grammar in grammars]
    shared = [pair for pair in zip(*forests, strict=True) if all(pair)]
    derived = [sum(map(bool, each)) for each in forests]
    if not shared:
        raise InputError(
            f"No sentence of {path} is derived by both lexicons: the first derives {derived[0]}, "
            f"and the second {derived[1]}. Try them with `mg parse`."
        )
    result: dict[str, Any] = {"sentences": len(sentences), "shared": len(shared)}
    result["tested"] = len(tested)
    for side, (name, grammar) in enumerate(zip("ab", grammars, strict=True)):
        corpus = [pair[side] for pair in shared]
        posterior, fit = fitted(grammar._lexicon, corpus, arguments.alpha, arguments.iterations)
        compactness = Compactness(posterior)
        for forest in (
            _forests(grammar, arguments.test, tested) if arguments.test else forests[side]
        ):
            compactness.add(forest)
        result[name] = fit | {"derived": derived[side], "ranks": compactness.by_rank()}
    ranks = telling_ranks(result[name] for name in "ab")
    for name in "ab":
        result[name]["ranks"] = {rank: result[name]["ranks"][rank] for rank in ranks}
    print(json.dumps(result) if arguments.json else "\n".join(_lines(arguments.lexicons, result)))


def _forests(grammar: Grammar, path: Path, sentences: Numbered) -> Iterator[Derivations]:
    """A treebank's heads would favour the lexicon that follows its conventions."""
    for line, words, _ in sentences:
        with on_line(path, line):
            forest = grammar._parser.parse(words)
        yield forest


def _lines(names: list[Path], result: dict[str, Any]) -> Iterator[str]:
    a, b = result["a"], result["b"]
    yield from (f"A: {names[0]}", f"B: {names[1]}")
    yield "Fit, in nats, to the {shared} of {sentences} sentences that both derive".format_map(
        result
    )
    yield f"{'':<20}{'A':>12}{'B':>12}"
    yield from (f"{title:<20}{a[key]:>12}{b[key]:>12}" for key, title in _ROWS.items())
    yield f"\nWith the best k items of each category, on {result['tested']} sentences"
    columns = [(key, name) for key in ("items", "parsed", "depth") for name in "ab"]
    yield f"{'k':>4}" + "".join(f"{f'{key} {name.upper()}':>10}" for key, name in columns)
    for rank in a["ranks"]:
        cells = (result[name]["ranks"][rank][key] for key, name in columns)
        yield (
            f"{rank:>4}" + "".join(f"{'' if cell is None else cell:>10}" for cell in cells).rstrip()
        )
