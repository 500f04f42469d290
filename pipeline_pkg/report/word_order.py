"""A language's word orders, as far as a parse supports them."""

from collections import Counter
from dataclasses import dataclass, field

from pipeline_pkg.doc import Sentence, fold
from pipeline_pkg.report.tables import Cell

# A pair of words, by the dependent's relation: the dependent, and its head
ORDERS = {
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
HEADER = ["Usual order", "Share (%)", "Pairs", "Commonest"]
# Chosen on dev. An order is stated if its lead over the other, in arcs that are likely to be right,
# passes this share of the doubtful arcs and this many standard deviations.
_DOUBT, _DEVIATIONS = 1.0, 2.0


@dataclass
class _Side:
    """The arcs of one relation that point one way."""

    pairs: Counter[str] = field(default_factory=Counter)
    expected: float = 0  # how many are likely to be right


class WordOrders:
    def __init__(self, has_function_heads: bool) -> None:
        self._has_function_heads = has_function_heads
        # By relation, and then by whether the dependent comes first
        self._sides = {relation: (_Side(), _Side()) for relation in ORDERS}

    def add(self, parse: Sentence) -> None:
        for word, (token, head) in enumerate(zip(parse.tokens, parse.heads, strict=True)):
            if token.deprel in ORDERS:
                is_first = (word < head) != (self._has_function_heads and token.deprel == "case")
                side, gap = (
                    self._sides[token.deprel][is_first],
                    " " if abs(word - head) == 1 else " … ",
                )
                side.pairs[gap.join(fold(parse.tokens[i].form) for i in sorted([word, head]))] += 1
                side.expected += 1 if token.head_probability is None else token.head_probability

    def stated(self) -> dict[str, bool]:
        """Return whether the dependent comes first, for each relation of which that can be told."""
        found = {}
        for relation, (after, before) in self._sides.items():
            count, lead = (
                after.pairs.total() + before.pairs.total(),
                before.expected - after.expected,
            )
            doubtful = count - after.expected - before.expected
            if abs(lead) > _DOUBT * doubtful + _DEVIATIONS * count**0.5:
                found[relation] = lead > 0
        return found

    def rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = []
        for relation, is_first in self.stated().items():
            (dependent, governor), sides = ORDERS[relation], self._sides[relation]
            usual, count = sides[is_first].pairs, sum(side.pairs.total() for side in sides)
            commonest = ", ".join(text for text, _ in usual.most_common(4))
            order = f"{dependent} {'before' if is_first else 'after'} {governor}"
            rows.append([order, 100 * usual.total() / count, count, commonest])
        return rows

    def untold(self) -> list[str]:
        return [
            " and ".join(ORDERS[relation]) for relation in ORDERS if relation not in self.stated()
        ]
