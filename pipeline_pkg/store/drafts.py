"""The parses that 368f6e2 stored, by which a draft that it wrote is told from a person's work."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from pipeline_pkg.doc import Constituent, Sentence, Tree, with_tree
from pipeline_pkg.store.migrations import EARLIER
from pipeline_pkg.store.parquet import Artifact, Row, kind_of


class StoredDrafts:
    """The parses of a text that 368f6e2 stored in some folders. Its drafts had no stamp."""

    def __init__(self, *folders: Path) -> None:
        self._folders = [place for folder in folders for place in (folder, folder / EARLIER)]
        self._rows: dict[tuple[str, ...], list[Row]] | None = None

    def parses_of(self, sentence: Sentence) -> Iterator[Sentence]:
        """Yield each stored parse of a sentence's words, on its tokens."""
        if self._rows is None:
            self._rows = defaultdict(list)
            for row in self._read():
                self._rows[tuple(Sentence.of(row["words"]).spellings)].append(row)
        for row in self._rows.get(tuple(Sentence.of(sentence.words).spellings), ()):
            marks = [(head, None) for head in row.get("marks") or ()]
            others = len(sentence.tokens) - len(sentence.words)
            if len(row["words"]) == len(sentence.words) and len(marks) in (0, others):
                nodes = [Constituent(**node) for node in row["constituents"]]
                tree = Tree(nodes, row["heads"], row["head_probabilities"])
                labels = {"upos": row.get("tags"), "deprel": row.get("relations")}
                given = {name: cells for name, cells in labels.items() if cells is not None}
                yield with_tree(sentence, tree, marks, **given)

    def _read(self) -> Iterator[Row]:
        for folder in dict.fromkeys(self._folders):
            paths = [
                *folder.glob("parses/*/*/train.*.parquet"),
                *folder.glob("parses/*/*/rest/[!.]*.parquet"),
            ]
            for path in (path for path in paths if kind_of(path) == "parses"):
                for rows in Artifact("parses", 3).open(path).iter_batches():
                    yield from rows.to_pylist()
