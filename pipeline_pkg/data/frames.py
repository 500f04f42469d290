"""An image's situation: a verb, and a noun for each of its roles."""

from pathlib import Path
from typing import NamedTuple

from pipeline_pkg.data.artifacts import SITUATIONS


class Frame(NamedTuple):
    verb: str
    roles: list[tuple[str, str]]

    def labels(self) -> list[str]:
        """Return the verb, then the nouns in order, without repeats."""
        return list(dict.fromkeys([self.verb, *(noun for _, noun in self.roles if noun)]))


def read_situations(path: Path) -> dict[str, Frame]:
    return {
        row["image_id"]: Frame(row["verb"], [(item["role"], item["noun"]) for item in row["roles"]])
        for row in SITUATIONS.rows(path)
    }
