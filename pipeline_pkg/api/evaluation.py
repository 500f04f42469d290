"""`groundgram.evaluate`: score parses that a program holds."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, get_args

from pipeline_pkg.api.model import Parsed
from pipeline_pkg.base.errors import InputError, unknown
from pipeline_pkg.base.settings import Heads, ProtocolName
from pipeline_pkg.base.source import MemoryFile, Source
from pipeline_pkg.doc import Sentence
from pipeline_pkg.evaluate.predictions import score_predictions
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.io.brackets import brackets
from pipeline_pkg.io.writers import record

File = str | PathLike[str]


def evaluate(
    parses: Iterable[Parsed],
    gold_trees: File | Iterable[Any] | None = None,
    gold_deps: File | Iterable[Parsed | Sequence[int]] | None = None,
    *,
    protocol: ProtocolName = "su",
    max_words: int | Literal["all"] | None = None,
    heads: Heads | None = None,
) -> dict[str, float]:
    """Return what `groundgram evaluate --json` prints.

    Gold is a file, or has an item for each sentence: an `nltk.Tree` or brackets, a list of heads
    as in `Parsed.heads`, or another `Parsed`.
    """
    if protocol not in get_args(ProtocolName):
        raise unknown("protocol", protocol, get_args(ProtocolName))
    if heads not in (None, "content", "function"):
        raise unknown("convention of heads", str(heads), ["content", "function"])
    parses = list(parses)
    if not all(isinstance(parsed, Parsed) for parsed in parses):
        raise InputError("The parses must be what Model.parse returns.")
    has_trees = gold_trees is not None and protocol != "ud"
    has_deps = gold_deps is not None and protocol != "kim"
    if not has_trees and not has_deps:
        needed = {"kim": "gold_trees", "ud": "gold_deps"}.get(protocol, "gold_trees or gold_deps")
        raise InputError(f"There is nothing to score against. Give {needed}.")
    return score_predictions(
        Protocol(protocol, max_words),
        None if gold_trees is None else _trees("gold_trees", gold_trees),
        None if gold_deps is None else _dependencies("gold_deps", gold_deps, parses),
        _trees("parses", parses) if has_trees else None,
        _dependencies("parses", parses, parses) if has_deps else None,
        raised=heads == "function",
    )


def _trees(name: str, given: File | Iterable[Any]) -> Source:
    if isinstance(given, str | PathLike):
        return Path(given).expanduser()
    texts = (brackets(t._sentence) if isinstance(t, Parsed) else str(t) for t in given)
    return MemoryFile(name, [f"{text}\n" for text in texts])


def _dependencies(
    name: str, given: File | Iterable[Parsed | Sequence[int]], parses: Sequence[Parsed]
) -> Source:
    if isinstance(given, str | PathLike):
        return Path(given).expanduser()
    items, records = list(given), []
    if len(items) != len(parses):
        raise InputError(f"{name} has {len(items)} items for {len(parses)} parses. Give one each.")
    for index, (item, parsed) in enumerate(zip(items, parses, strict=True)):
        if isinstance(item, Parsed):
            sentence = item._sentence
        elif len(item) == len(parsed.tokens):
            sentence = Sentence.of(parsed.tokens).with_columns(
                head=[int(head) - 1 for head in item]
            )
        else:
            raise InputError(
                f"{name}[{index}] has {len(item)} heads for {len(parsed.tokens)} tokens. Give one "
                "for each token, punctuation included."
            )
        records.append(record("conllu", sentence))
    return MemoryFile(name, records)
