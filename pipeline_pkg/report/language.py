"""What the parser made of the language, for a speaker to judge without gold."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from pipeline_pkg.base.settings import MAX_TOKENS
from pipeline_pkg.doc import restricted
from pipeline_pkg.doc.universal import TAGS
from pipeline_pkg.doc.words import fold
from pipeline_pkg.grammar.kinds import LIGHT
from pipeline_pkg.io.drawing import svg
from pipeline_pkg.report.page import Figure, Part
from pipeline_pkg.report.study import Study
from pipeline_pkg.report.tables import Cell, Table
from pipeline_pkg.store.networks import Adaptation, read_adaptation
from pipeline_pkg.store.sentences import read_sentences

# A pair of words, by the dependent's relation: the dependent, and its head
_ORDERS = {
    "nsubj": ("subject", "predicate"),
    "obj": ("object", "verb"),
    "obl": ("oblique", "verb"),
    "aux": ("auxiliary", "verb"),
    "mark": ("subordinator", "clause"),
    "case": ("adposition", "noun"),
    "nmod": ("possessor or noun modifier", "noun"),
    "amod": ("adjective", "noun"),
    "det": ("determiner", "noun"),
    "nummod": ("numeral", "noun"),
    "acl": ("relative clause", "noun"),
}
_EXAMPLES, _EXAMPLE_WORDS, _TREES = 12, range(6, 13), 3


def language(study: Study) -> Iterator[Part]:
    for name in study.systems:
        if f"text/{name}" in study.files:
            adaptation = read_adaptation(study.files[f"reader/{name}"])
            yield f"{study.label(name)} gives {adaptation.heads} heads, all model-labelled."
            if study.systems[name]["model"]["kind"] == LIGHT:
                yield "It reads no encoder. What follows about one is of its teacher."
            yield _familiarity(adaptation)
            yield from _findings(study, name, adaptation.heads == "function")


def _familiarity(adaptation: Adaptation) -> str:
    counted = f"Statistics were counted on {adaptation.tokens:,} tokens."
    if adaptation.familiarity is None:
        return f"No encoder was used, so familiarity is not measured. {counted}"
    share = adaptation.weights["both"] + adaptation.weights["encoder"]
    verdict = "familiar" if share > 0.8 else "partly familiar" if share > 0.35 else "unfamiliar"
    return (
        f"The text is {verdict} to the encoder. Its familiarity is {adaptation.familiarity:.2f}, "
        "where 0 is that of enciphered text and 1 that of a usual source language. The networks "
        f"that read the encoder have {share:.0%} of the vote. {counted}"
    )


def _findings(study: Study, name: str, has_function_heads: bool) -> Iterator[Part]:
    words: dict[str, Counter[str]] = defaultdict(Counter)
    # By relation, and by whether the dependent comes first
    pairs: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    pictures: list[str] = []
    flat = total = 0
    for parse in map(restricted, read_sentences(study.files[f"text/{name}"])):
        forms = list(map(fold, parse.forms))
        flat, total = flat + parse.is_fallback, total + 1
        for word, (head, tag, relation) in enumerate(
            zip(parse.heads, parse.tags, parse.relations, strict=True)
        ):
            words[tag][forms[word]] += 1
            is_first = (word < head) != (has_function_heads and relation == "case")
            if relation in _ORDERS:
                gap = " " if abs(word - head) == 1 else " … "
                pairs[relation, is_first][gap.join(forms[i] for i in sorted([word, head]))] += 1
        if len(pictures) < _TREES and len(forms) in _EXAMPLE_WORDS:
            pictures.append(svg(parse))

    yield f"Sentences of over {MAX_TOKENS} tokens, which have a flat parse: {flat:,} of {total:,}."
    orders: list[list[Cell]] = []
    for relation, (dependent, governor) in _ORDERS.items():
        is_first = pairs[relation, True].total() >= pairs[relation, False].total()
        usual, rare = pairs[relation, is_first], pairs[relation, not is_first]
        if count := usual.total() + rare.total():
            order = f"{dependent} {'before' if is_first else 'after'} {governor}"
            orders.append([order, 100 * usual.total() / count, count, _commonest(usual, 4)])
    header = ["Usual order", "Share (%)", "Pairs", "Commonest"]
    yield Table(f"word_orders_{name}", f"Word orders, by {study.label(name)}.", header, orders, 0)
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
