"""Predicted parses, brought onto the tokens of the gold sentences and scored."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TypeVar

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.parse import Constituent, GoldSentence, Parse
from pipeline_pkg.core.source import Source
from pipeline_pkg.core.words import NUMBER, UNKNOWN, is_punctuation, is_same_word, normalise
from pipeline_pkg.evaluation.protocols import Protocol, is_spelt
from pipeline_pkg.formats.trees.brackets import read_trees
from pipeline_pkg.formats.trees.conll import read_conll
from pipeline_pkg.formats.trees.gold import read_gold, read_whole_gold, restrict

Prediction = TypeVar("Prediction")

# What other parsers print in place of a rare word, or of a numeral
_HIDDEN, _HIDDEN_NUMBER = {UNKNOWN, "<UNK>", "UNK"}, {NUMBER, "N"}


def score_predictions(
    protocol: Protocol,
    gold_trees: Source | None,
    gold_deps: Source | None,
    trees: Source | None,
    deps: Source | None,
    raised: bool = False,
) -> dict[str, float]:
    read = read_gold if protocol.is_over_words else read_whole_gold
    gold = read(gold_trees, gold_deps, punctuation=False, raised=raised)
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
        if protocol.is_over_words:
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
        is_hidden = found in _HIDDEN or (found in _HIDDEN_NUMBER and normalise(expected) == NUMBER)
        if not is_same_word(expected, found) and not (is_hidden and expected):
            raise InputError.at(
                path,
                line,
                f"the parse has {found or 'no token'!r} where the gold has {expected or 'none'!r}. "
                "Parse the gold's own tokens, with --tokenized, and keep its order.",
            )


def _scored_tokens(gold: list[str], tokens: list[str], path: Source, line: int) -> list[int]:
    """Find the gold words among a prediction's tokens, which may still have punctuation."""
    kept: list[int] = []
    for index, token in enumerate(tokens):
        expected = gold[len(kept)] if len(kept) < len(gold) else ""
        if not is_punctuation(token) or is_same_word(token, expected):
            kept.append(index)
    _require_same(gold, [tokens[index] for index in kept], path, line)
    return kept
