"""Predicted parses, brought onto the words of the scored gold sentences."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.parse import Constituent, GoldSentence
from pipeline_pkg.core.words import is_punctuation
from pipeline_pkg.evaluation.scoring import is_scored
from pipeline_pkg.formats.trees.brackets import read_trees
from pipeline_pkg.formats.trees.conll import read_conll
from pipeline_pkg.formats.trees.gold import find_leaves, restrict

Prediction = TypeVar("Prediction")


def read_predicted_trees(path: Path, gold: Sequence[GoldSentence]) -> list[list[Constituent]]:
    trees = []
    for sentence, tree in _pair(path, gold, list(read_trees(path))):
        kept = _scored_tokens(sentence.words, tree.words, path, tree.line)
        spans = [(bisect_left(kept, n.start), bisect_left(kept, n.end)) for n in tree.constituents]
        trees.append([Constituent(*span) for span in spans])
    return trees


def read_predicted_heads(path: Path, gold: Sequence[GoldSentence]) -> list[list[int]]:
    heads = []
    for sentence, (line, tokens) in _pair(path, gold, list(read_conll(path))):
        kept = _scored_tokens(sentence.words, [token.word for token in tokens], path, line)
        heads.append(restrict(tokens, kept).heads or [])
    return heads


def _pair(
    path: Path, gold: Sequence[GoldSentence], predicted: list[Prediction]
) -> Iterator[tuple[GoldSentence, Prediction]]:
    scored = [sentence for sentence in gold if is_scored(sentence.words)]
    if len(predicted) not in (len(gold), len(scored)):
        raise InputError(
            f"{path} has {len(predicted)} sentences, but the gold has {len(gold)}, of which "
            f"{len(scored)} are scored. Give a parse for each, or for each scored one."
        )
    pairs = zip(gold if len(predicted) == len(gold) else scored, predicted, strict=True)
    return (pair for pair in pairs if is_scored(pair[0].words))


def _scored_tokens(gold: list[str], tokens: list[str], path: Path, line: int) -> list[int]:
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
