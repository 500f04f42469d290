"""How a corpus uses a lexicalised grammar's symbols, rules and words."""

from collections.abc import Mapping
from typing import NamedTuple

START = "S"
SIDES = ("before", "after")


class Rule(NamedTuple):
    parent: str
    side: str  # where the dependent stands
    head: str
    dependent: str

    def children(self, mark: str = "") -> tuple[str, str]:
        """Return them in their order, with `mark` after the head child."""
        head = self.head + mark
        return (head, self.dependent) if self.side == "after" else (self.dependent, head)


class Usage(NamedTuple):
    """Expected counts, but for the phrases, which are counted in best derivations."""

    roots: Mapping[str, float]
    rules: Mapping[Rule, float]
    words: Mapping[str, Mapping[str, float]]  # by the symbol that they head
    phrases: Mapping[str, Mapping[str, float]]  # each nonterminal's commonest

    def uses(self, symbol: str) -> float:
        return sum(self.words.get(symbol, {}).values())
