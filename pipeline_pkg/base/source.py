"""What a reader reads: a file, or text that a program holds in its place."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path


@dataclass(frozen=True)
class MemoryFile:
    """Records that a program holds, under a name for messages."""

    name: str
    records: Sequence[str]  # each ends in a newline

    def lines(self) -> list[str]:
        return [f"{line}\n" for record in self.records for line in record.split("\n")[:-1]]

    def index_of(self, line: int) -> int:
        return bisect_left(list(accumulate(record.count("\n") for record in self.records)), line)

    def __str__(self) -> str:
        return self.name


Source = Path | MemoryFile
