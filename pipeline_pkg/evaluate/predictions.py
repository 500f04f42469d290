"""Files of predicted parses, brought onto the tokens of the gold sentences and scored."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.source import Source
from pipeline_pkg.doc import Sentence, is_punctuation, restricted
from pipeline_pkg.doc.words import NUMBER, UNKNOWN, is_same_word, normalise
from pipeline_pkg.evaluate.matching import MORPHOLOGY_MEASURES, letters_in, tally_matched
from pipeline_pkg.evaluate.protocols import Protocol, percentages
from pipeline_pkg.io.brackets import read_trees
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.io.gold import read_gold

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
    gold = read_gold(gold_trees, gold_deps, punctuation=False, raised=raised)
    if not (scored := protocol.scored(gold, gold)):
        raise InputError(f"No gold sentence has {protocol.lengths()}, and only those are scored.")
    scores: dict[str, float] = {"sentences": len(scored)}
    if trees:
        pairs = _paired(trees, gold, scored, list(read_trees(trees)), protocol)
        scores |= percentages(protocol.tally(*pair, "constituents") for pair in pairs)
    if deps:
        parses = list(read_treebank(deps))
        is_recut = [s.forms for s in parses] != [s.forms for s in gold]
        is_matched = protocol.name == "ud" and letters_in(parses) == letters_in(gold)
        matched = percentages([tally_matched(gold, parses, protocol)] if is_matched else [])
        if is_matched and is_recut:
            scores |= matched
        else:
            pairs = _paired(deps, gold, scored, parses, protocol)
            scores |= percentages(protocol.tally(*pair, "dependencies") for pair in pairs)
            scores |= {name: matched[name] for name in MORPHOLOGY_MEASURES if name in matched}
    return {name: round(value, 2) for name, value in scores.items()}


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
