"""What the reader of each format gives, and what it is told."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pipeline_pkg.formats.tables import FILE_NAMES, IMAGE_NAMES, Column
from pipeline_pkg.formats.text import read_lines

Names = Mapping[str, str | None]

_TOP_LINES = 200
_CAPTION_NAMES = ("caption", "captions", "sentence", "sentences", "text", "comment", "description")
SPLITS = {"train": "train", "training": "train", "restval": "train", "test": "test", "": ""}
SPLITS |= dict.fromkeys(["dev", "val", "valid", "validation"], "dev")


class Row(NamedTuple):
    place: str  # such as "line 3"
    text: str | Sequence[str] = ""  # one caption, or several
    image_id: str = ""
    file: str = ""
    split: str = ""
    tokens: list[str] | None = None  # a treebank's own
    problem: str = ""  # why it cannot be read, with a remedy


Rows = Iterator[Row]


class Request(NamedTuple):
    path: Path
    names: Names  # of the columns of the `caption`, the `image_id` and the `split`
    is_running: bool  # plain text is split into sentences, and not at the ends of its lines

    def top(self) -> list[str]:
        """Return those of the file's first lines that have text, without their white space."""
        return [
            text for line in islice(read_lines(self.path), _TOP_LINES) if (text := line.strip())
        ]

    def columns(self) -> list[Column]:
        """Return them in the order of a row's fields."""
        caption, image, split = map(self.names.get, ("caption", "image_id", "split"))
        return [
            Column([caption] if caption else _CAPTION_NAMES),
            Column([image] if image else IMAGE_NAMES, required=bool(image)),
            Column(FILE_NAMES, required=False),
            Column([split] if split else [], required=False),
        ]
