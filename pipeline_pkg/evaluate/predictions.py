"""Files of predicted parses, brought onto the tokens of the gold sentences and scored."""

from collections.abc import Iterator, Sequence
from itertools import compress, zip_longest
from typing import NamedTuple

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.settings import Predicts
from pipeline_pkg.base.source import Source
from pipeline_pkg.doc import Sentence, is_punctuation, restricted
from pipeline_pkg.doc.words import NUMBER, UNKNOWN, is_same_word, normalise
from pipeline_pkg.evaluate.breakdown import Hit, by_label
from pipeline_pkg.evaluate.matching import MORPHOLOGY_MEASURES, letters_in, tally_matched
from pipeline_pkg.evaluate.protocols import Protocol, Tally, percentages
from pipeline_pkg.io.brackets import read_trees
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.io.gold import read_gold

# What other parsers print in place of a rare word, or of a numeral
_HIDDEN, _HIDDEN_NUMBER = {UNKNOWN, "<UNK>", "UNK"}, {NUMBER, "N"}


class Judged(NamedTuple):
    """A scored sentence, and what one system has right in it."""

    gold: Sentence
    tally: Tally
    hits: list[Hit]


def score_predictions(
    protocol: Protocol,
    gold_trees: Source | None,
    gold_deps: Source | None,
    trees: Source | None,
    deps: Source | None,
    raised: bool = False,
) -> dict[str, float]:
    gold = read_gold(gold_trees, gold_deps, punctuation=False, raised=raised)
    found = judge(protocol, gold, trees, deps)
    scores = {"sentences": len(found)} | percentages(each.tally for each in found)
    return {name: round(value, 2) for name, value in scores.items()}


def judge(
    protocol: Protocol, gold: Sequence[Sentence], trees: Source | None, deps: Source | None
) -> list[Judged]:
    if not (scored := protocol.scored(gold, gold)):
        raise InputError(f"No gold sentence has {protocol.lengths()}, and only those are scored.")
    found = [Judged(sentence, {}, []) for sentence in scored]

    def add(path: Source, parses: list[Sentence], half: Predicts) -> None:
        for each, pair in zip(found, _paired(path, gold, scored, parses, protocol), strict=True):
            each.tally.update(protocol.tally(*pair, half))
            each.hits.extend(by_label(*pair, protocol, half))

    if trees:
        add(trees, list(read_trees(trees)), "constituents")
    if not deps:
        return found
    parses = list(read_treebank(deps))
    is_matched = protocol.name == "ud" and letters_in(parses) == letters_in(gold)
    is_recut = is_matched and [s.forms for s in parses] != [s.forms for s in gold]
    if not is_recut:
        add(deps, parses, "dependencies")
    if is_matched:
        matched = compress(tally_matched(gold, parses), map(protocol.is_scored, gold))
        for each, (tally, hits) in zip(found, matched, strict=True):
            each.tally.update(i for i in tally.items() if is_recut or i[0] in MORPHOLOGY_MEASURES)
            each.hits.extend(hits * is_recut)
    return found


def _paired(
    path: Source,
    gold: Sequence[Sentence],
    scored: Sequence[Sentence],
    parses: list[Sentence],
    protocol: Protocol,
) -> Iterator[tuple[Sentence, Sentence]]:
    if len(parses) not in (len(gold), len(scored)):
        raise InputError(
            f"{path} has {len(parses)} sentences, but the gold has {len(gold)}, of which "
            f"{len(scored)} are scored. Give a parse for each, or for each scored one."
        )
    if len(parses) > len(scored):
        parses = [parse for parse, g in zip(parses, gold, strict=True) if protocol.is_scored(g)]
    for truth, parse in zip(scored, parses, strict=True):
        words = truth.words if protocol.is_over_words else truth.forms
        kept = _find(words, parse.forms) if protocol.is_over_words else protocol.tokens_of(parse)
        parse = restricted(parse, kept)
        _require_same(words, parse.forms, path, parse.line)
        yield truth, parse


def _find(gold: Sequence[str], tokens: Sequence[str]) -> list[int]:
    """Find the gold words among a prediction's tokens, which may still have punctuation."""
    kept: list[int] = []
    for index, token in enumerate(tokens):
        expected = gold[len(kept)] if len(kept) < len(gold) else ""
        if not is_punctuation(token) or is_same_word(token, expected):
            kept.append(index)
    return kept


def _require_same(gold: Sequence[str], tokens: Sequence[str], path: Source, line: int) -> None:
    for expected, found in zip_longest(gold, tokens, fillvalue=""):
        is_hidden = found in _HIDDEN or (found in _HIDDEN_NUMBER and normalise(expected) == NUMBER)
        if not is_same_word(expected, found) and not (is_hidden and expected):
            raise InputError.at(
                path,
                line,
                f"the parse has {found or 'no token'!r} where the gold has {expected or 'none'!r}. "
                "Parse the gold's own tokens, with --tokenized, and keep its order.",
            )
