"""What the parser made of the language, for a speaker to judge without gold."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from pipeline_pkg.base.settings import MAX_TOKENS
from pipeline_pkg.doc import restricted
from pipeline_pkg.doc.universal import TAGS
from pipeline_pkg.doc.words import fold
from pipeline_pkg.grammar.kinds import LIGHT, TRANSFER
from pipeline_pkg.io.drawing import svg
from pipeline_pkg.report.page import Figure, Part
from pipeline_pkg.report.study import Study
from pipeline_pkg.report.tables import Cell, Table
from pipeline_pkg.report.word_order import HEADER, WordOrders
from pipeline_pkg.store.networks import Adaptation, read_adaptation
from pipeline_pkg.store.sentences import read_sentences

_EXAMPLES, _EXAMPLE_WORDS, _TREES = 12, range(6, 13), 3


def language(study: Study) -> Iterator[Part]:
    for name in study.systems:
        if f"text/{name}" in study.files:
            adaptation = read_adaptation(study.files[f"reader/{name}"])
            yield f"{study.label(name)} gives {adaptation.heads} heads, all model-labelled."
            if study.systems[name]["model"]["kind"] == LIGHT:
                yield "It reads no encoder. What follows about one is of its teacher."
            yield _familiarity(adaptation)
            yield from expected_accuracy(study, name)
            yield from _findings(study, name, adaptation.heads == "function")


def expected_accuracy(study: Study, name: str) -> Iterator[str]:
    """Say how many heads are right, by the parser's calibrated probabilities."""
    lines = read_adaptation(study.files[f"reader/{name}"]).calibration.values()
    if not lines or study.systems[name]["model"]["kind"] not in (TRANSFER, LIGHT):
        return
    parses = read_sentences(study.files[f"text/{name}"], "tokens", "words", "head_probabilities")
    chances = [
        s.tokens[word].head_probability or 0 for s in parses if s.words[1:] for word in s.positions
    ]
    if chances:
        mean, spread = sum(chances) / len(chances), max(line.spread for line in lines)
        low, high = 100 * max(mean - spread, 0), 100 * min(mean + spread, 0.99)
        yield (
            f"Expect {low:.0f} to {high:.0f}% of the heads that {study.label(name)} drafted to be "
            "right, going by languages that it was not trained on."
        )


def _familiarity(adaptation: Adaptation) -> str:
    counted = f"Statistics were counted on {adaptation.tokens:,} tokens."
    if adaptation.familiarity is None:
        return f"No encoder was used, so familiarity is not measured. {counted}"
    share = sum(adaptation.weights.get(view, 0) for view in ("both", "encoder", "blended"))
    verdict = "familiar" if share > 0.8 else "partly familiar" if share > 0.35 else "unfamiliar"
    return (
        f"The text is {verdict} to the encoder. Its familiarity is {adaptation.familiarity:.2f}, "
        "where 0 is that of enciphered text and 1 that of a usual source language. The networks "
        f"that read the encoder have {share:.0%} of the vote. {counted}"
    )


def _findings(study: Study, name: str, has_function_heads: bool) -> Iterator[Part]:
    words: dict[str, Counter[str]] = defaultdict(Counter)
    orders = WordOrders(has_function_heads)
    pictures: list[str] = []
    flat = total = 0
    for parse in map(restricted, read_sentences(study.files[f"text/{name}"])):
        forms = list(map(fold, parse.forms))
        flat, total = flat + parse.is_fallback, total + 1
        orders.add(parse)
        for form, tag in zip(forms, parse.tags, strict=True):
            words[tag][form] += 1
        if len(pictures) < _TREES and len(forms) in _EXAMPLE_WORDS:
            pictures.append(svg(parse))

    yield f"Sentences of over {MAX_TOKENS} tokens, which have a flat parse: {flat:,} of {total:,}."
    yield Table(
        f"word_orders_{name}", f"Word orders, by {study.label(name)}.", HEADER, orders.rows(), 0
    )
    if untold := orders.untold():
        yield f"From this evidence, it cannot tell the order of: {'; '.join(untold)}."
    rows: list[list[Cell]] = [
        [tag, words[tag].total(), _commonest(words[tag], _EXAMPLES)] for tag in TAGS if tag in words
    ]
    yield Table(
        f"tags_{name}",
        f"Each tag's commonest words, by {study.label(name)}.",
        ["Tag", "Words", "Commonest"],
        rows,
    )
    if pictures:
        yield Figure("The first sentences of a middling length, without punctuation.", pictures)


def _commonest(counts: Counter[str], size: int) -> str:
    return ", ".join(text for text, _ in counts.most_common(size))
