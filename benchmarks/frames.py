"""How far the frames agree with gold trees, as spans, as arcs and as word classes.

    python benchmarks/frames.py OUT

OUT is a run of `groundgram`, seed 1, whose dev gold has Penn tags and function heads.
"""

import sys
from collections import defaultdict
from itertools import permutations
from pathlib import Path
from statistics import fmean

from pipeline_pkg.doc import restricted
from pipeline_pkg.evaluate.protocols import Protocol, scored_spans
from pipeline_pkg.grounding.alignment import Link
from pipeline_pkg.grounding.spans import rewarded_spans
from pipeline_pkg.store.grounding import ALIGNMENTS
from pipeline_pkg.store.sentences import read_sentences


def governs(heads, tags, verb, word):
    """Directly, or through a preposition."""
    head = heads[word]
    return head == verb or (head >= 0 and tags[head] in ("IN", "TO") and heads[head] == verb)


def perfect_links(gold):
    """The first verb that governs a noun, with all the nouns that it governs."""
    nouns = [i for i, tag in enumerate(gold.tags) if tag.startswith("NN")]
    for verb in (i for i, tag in enumerate(gold.tags) if tag.startswith("VB")):
        if arguments := [i for i in nouns if governs(gold.heads, gold.tags, verb, i)]:
            return [Link(word, "", word == verb, 1.0) for word in [verb, *arguments]]
    return []


def span_checks(gold, links, name):
    phrases = scored_spans(gold)
    for start, end in {span[:2] for span in rewarded_spans(links)} - {(0, len(gold.words))}:
        crosses = any(start < a < end < b or a < start < b < end for a, b in phrases)
        yield f"{name}: spans that are gold", (start, end) in phrases
        yield f"{name}: spans that cross a gold span", crosses


def checks(gold, links, parse):
    yield from span_checks(gold, links, "Frames")
    yield from span_checks(gold, perfect_links(gold), "Frames read off the gold")
    for link in links:
        kind, tag = ("Predicates", "VB") if link.predicate else ("Arguments", "NN")
        yield f"{kind} linked to a word tagged {tag}", gold.tags[link.word].startswith(tag)
    for verb, other in permutations(links, 2):
        if verb.predicate:
            is_gold, is_parsed = (
                governs(heads, gold.tags, verb.word, other.word) or heads[verb.word] == other.word
                for heads in (gold.heads, parse.heads)
            )
            yield "Predicate and argument are joined in the gold", is_gold
            yield f"  of those that the parser {'joins' if is_parsed else 'does not join'}", is_gold


def main(out):
    golds = map(restricted, read_sentences(Path(out, "artifacts/gold/dev.parquet")))
    rows = ALIGNMENTS.rows(Path(out, "artifacts/alignments/dev.parquet"))
    parses = read_sentences(Path(out, "parses/groundgram/1/dev.joint.priors-on.parquet"))
    found = defaultdict(list)
    for gold, row, parse in zip(golds, rows, parses, strict=True):
        if Protocol().is_scored(gold) and gold.constituents:
            for name, holds in checks(
                gold, [Link(**link) for link in row["links"]], restricted(parse)
            ):
                found[name].append(holds)
    for name, values in found.items():
        print(f"{name}: {100 * fmean(values):.0f}% of {len(values):,}")


if __name__ == "__main__":
    main(*sys.argv[1:])
