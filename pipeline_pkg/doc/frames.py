"""An image's situation: a verb, and a noun for each of its roles."""

from typing import NamedTuple


class Frame(NamedTuple):
    verb: str
    roles: list[tuple[str, str]]

    def labels(self) -> list[str]:
        """Return the verb, then the nouns in order, without repeats."""
        return list(dict.fromkeys([self.verb, *(noun for _, noun in self.roles if noun)]))
