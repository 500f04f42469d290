"""Predicted parses, brought onto the tokens of the gold sentences and scored."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TypeVar

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.parse import Constituent, GoldSentence, Parse
from pipeline_pkg.core.punctuation import find_leaves
from pipeline_pkg.core.source import Source
from pipeline_pkg.core.words import escape, fold, is_punctuation
from pipeline_pkg.evaluation.protocols import Protocol, is_spelt
from pipeline_pkg.formats.trees.brackets import read_trees
from pipeline_pkg.formats.trees.conll import read_conll
from pipeline_pkg.formats.trees.gold import read_gold, read_whole_gold, restrict

Prediction = TypeVar("Prediction")


def score_predictions(
    protocol: Protocol,
    gold_trees: Source | None,
    gold_deps: Source | None,
    trees: Source | None,
    deps: Source | None,
    raised: bool = False,
) -> dict[str, float]:
    read = read_gold if protocol.name == "su" else read_whole_gold
    gold = read(gold_trees, gold_deps, punctuation=protocol.name == "su", raised=raised)
    scored = list(filter(protocol.is_scored, gold))
    if not scored:
        raise InputError(f"No gold sentence has {protocol.lengths()}, and only those are scored.")
    scores: dict[str, float] = {"sentences": len(scored)}
    if trees:
        scores |= protocol.score(
            scored, read_predicted_trees(trees, gold, protocol), "constituents"
        )
    if deps:
        scores |= protocol.score(scored, read_predicted_heads(deps, gold, protocol), "dependencies")
    return {name: round(value, 2) for name, value in scores.items()}


def read_predicted_trees(
    path: Source, gold: Sequence[GoldSentence], protocol: Protocol
) -> list[Parse]:
    parses = []
    for sentence, (line, tokens, nodes) in _pair(path, gold, list(read_trees(path)), protocol):
        if protocol.name == "su":
            kept = _scored_tokens(sentence.words, tokens, path, line)
            places = list(range(len(kept)))
        else:
            kept, places = (
                [i for i, t in enumerate(own) if is_spelt(t)] for own in (tokens, sentence.words)
            )
            _require_same(
                [sentence.words[i] for i in places], [tokens[i] for i in kept], path, line
            )
        # Where each of the prediction's edges falls among the gold's tokens
        edges = [
            [*places, len(sentence.words)][bisect_left(kept, at)] for at in range(len(tokens) + 1)
        ]
        parses.append(Parse([Constituent(edges[n.start], edges[n.end]) for n in nodes], []))
    return parses


def read_predicted_heads(
    path: Source, gold: Sequence[GoldSentence], protocol: Protocol
) -> list[Parse]:
    parses = []
    for sentence, (line, tokens) in _pair(path, gold, list(read_conll(path)), protocol):
        words = [token.word for token in tokens]
        if protocol.name == "ud":
            _require_same(sentence.words, words, path, line)
        found = restrict(tokens, _scored_tokens(sentence.words, words, path, line))
        parses.append(Parse([], found.heads or [], None, found.tags, found.relations))
    return parses


def _pair(
    path: Source, gold: Sequence[GoldSentence], predicted: list[Prediction], protocol: Protocol
) -> Iterator[tuple[GoldSentence, Prediction]]:
    scored = [sentence for sentence in gold if protocol.is_scored(sentence)]
    if len(predicted) not in (len(gold), len(scored)):
        raise InputError(
            f"{path} has {len(predicted)} sentences, but the gold has {len(gold)}, of which "
            f"{len(scored)} are scored. Give a parse for each, or for each scored one."
        )
    pairs = zip(gold if len(predicted) == len(gold) else scored, predicted, strict=True)
    return (pair for pair in pairs if protocol.is_scored(pair[0]))


def _require_same(gold: list[str], tokens: list[str], path: Source, line: int) -> None:
    for expected, found in zip_longest(gold, tokens, fillvalue=""):
        if fold(escape(expected)) != fold(escape(found)):
            problem = (
                f"the parse has {found or 'no token'!r} where the gold has {expected or 'none'!r}."
            )
            raise InputError.at(path, line, f"{problem} Parse the gold tokens, with --tokenized.")


def _scored_tokens(gold: list[str], tokens: list[str], path: Source, line: int) -> list[int]:
    """Find the gold words among a prediction's tokens, which may still have punctuation."""
    if len(tokens) == len(gold):
        return list(range(len(gold)))
    kept = find_leaves(gold, tokens)
    dropped = set(range(len(tokens))) - set(kept)
    if len(kept) != len(gold) or not all(is_punctuation(tokens[index]) for index in dropped):
        raise InputError.at(
            path,
            line,
            f"the parse has {len(tokens)} tokens, which do not match the {len(gold)} gold words "
            f"{' '.join(gold)!r}. Parse the gold words, with --tokenized.",
        )
    return kept
