"""Where a parser is right and wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pipeline_pkg.base.settings import Predicts
from pipeline_pkg.doc import ROOT, Sentence
from pipeline_pkg.evaluate.protocols import Protocol, scored_spans

# A measure, the gold label, and whether the parse has it right
Hit = tuple[str, str, bool]


def breakdown(
    gold: Sequence[Sentence], parses: Sequence[Sentence], protocol: Protocol, predicts: Predicts
) -> Iterator[tuple[str, str, float, int]]:
    """Yield a measure, a group, its percentage and what that is out of, for scored sentences."""
    hits: dict[tuple[str, str], list[bool]] = defaultdict(list)
    roots: Counter[str] = Counter()
    for sentence, parse in zip(gold, parses, strict=True):
        for measure, label, is_right in by_label(sentence, parse, protocol, predicts):
            hits[measure, label].append(is_right)
            if measure == "relation":
                hits["length", length_group(sentence)].append(is_right)
        if sentence.has("head") and protocol.scores("dependencies", predicts):
            roots[sentence.tags[parse.heads.index(ROOT)]] += 1
    yield from ((*key, 100 * sum(found) / len(found), len(found)) for key, found in hits.items())
    yield from (("root", tag, 100 * n / roots.total(), roots.total()) for tag, n in roots.items())


def by_label(
    gold: Sentence, parse: Sentence, protocol: Protocol, predicts: Predicts
) -> Iterator[Hit]:
    """Say whether each gold phrase was found, and whether each word has its head."""
    if protocol.scores("constituents", predicts):
        found, counted = scored_spans(parse), scored_spans(gold)
        for start, end, label, _ in set(gold.constituents):
            if (start, end) in counted:
                yield "recall", label, (start, end) in found
    if gold.has("head") and protocol.scores("dependencies", predicts):
        for relation, head, guess in zip(gold.relations, gold.heads, parse.heads, strict=True):
            yield "relation", relation, head == guess


def length_group(gold: Sentence) -> str:
    length = len(gold.tokens)
    shortest = (length - 1) // 5 * 5 + 1
    return "1" if length < 2 else f"{max(shortest, 2)}-{shortest + 4}"
