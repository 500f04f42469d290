"""The measures, as percentages, and the protocol of Su et al. (2021)."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from pipeline_pkg.core.parse import ROOT, Constituent, GoldSentence, Parse
from pipeline_pkg.core.settings import Predicts

SCORED_LENGTHS = range(2, 21)


def is_scored(words: Sequence[str], max_words: int | None = None) -> bool:
    return SCORED_LENGTHS[0] <= len(words) <= (max_words or SCORED_LENGTHS[-1])


def bracket_scores(
    gold: Sequence[Iterable[Constituent]],
    predicted: Sequence[Iterable[Constituent]],
    with_whole: bool = False,
) -> dict[str, float]:
    """Return unlabelled F1, without single words. The whole sentence is a free hit, if counted."""
    hits = total = 0
    by_sentence = []
    for expected, found in zip(map(scored_spans, gold), map(scored_spans, predicted), strict=True):
        matched = 2 * (len(expected & found) + with_whole)
        size = len(expected) + len(found) + 2 * with_whole
        hits, total = hits + matched, total + size
        by_sentence.append(matched / size if size else 1.0)
    corpus = hits / total if total else 1.0
    return {"corpus_f1": 100 * corpus, "sentence_f1": 100 * fmean(by_sentence)}


def attachment_scores(
    gold: Sequence[Sequence[int]], predicted: Sequence[Sequence[int]]
) -> dict[str, float]:
    """Return directed (DAS) and undirected (UAS) accuracy. The root counts as an arc."""
    directed = reversed_arcs = 0
    for expected, found in zip(gold, predicted, strict=True):
        for word, (gold_head, head) in enumerate(zip(expected, found, strict=True)):
            directed += head == gold_head
            reversed_arcs += head != ROOT and expected[head] == word
    words = sum(map(len, gold))
    return {"das": 100 * directed / words, "uas": 100 * (directed + reversed_arcs) / words}


def score(
    gold: Sequence[GoldSentence],
    parses: Sequence[Parse],
    predicts: Predicts = "both",
    max_words: int | None = None,
    with_whole: bool = False,
) -> dict[str, float]:
    """Score the sentences of a scored length, by each measure that the gold allows."""
    pairs = [pair for pair in zip(gold, parses, strict=True) if is_scored(pair[0].words, max_words)]
    trees = [(g.constituents, p.constituents) for g, p in pairs if g.constituents is not None]
    heads = [(g.heads, p.heads) for g, p in pairs if g.heads is not None]
    scores: dict[str, float] = {}
    if trees and predicts != "dependencies":
        scores |= bracket_scores([g for g, _ in trees], [p for _, p in trees], with_whole)
    if heads and predicts != "constituents":
        scores |= attachment_scores(*zip(*heads, strict=True))
    return scores


def agreement(first: Sequence[Parse], second: Sequence[Parse]) -> float:
    """Return the mean of corpus F1 and DAS between two parsers' output."""
    brackets = bracket_scores([p.constituents for p in first], [p.constituents for p in second])
    arcs = attachment_scores([p.heads for p in first], [p.heads for p in second])
    return (brackets["corpus_f1"] + arcs["das"]) / 2


def scored_spans(constituents: Iterable[Constituent]) -> set[tuple[int, int]]:
    spans = {(node.start, node.end) for node in constituents}
    length = max(end for _, end in spans)
    return {(start, end) for start, end in spans if 1 < end - start < length}
