"""An analyser as rows of one Parquet file. docs/reference/artifacts.md lists its tables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pipeline_pkg.morphology.analyser import Analyser, Chooser
from pipeline_pkg.morphology.glossing import Glosser, Known
from pipeline_pkg.morphology.lemmas import Lemmatiser, Word
from pipeline_pkg.morphology.linear import Weights
from pipeline_pkg.morphology.segments import Glossed, Segment
from pipeline_pkg.store.model import damaged
from pipeline_pkg.store.morphology import MORPHOLOGY
from pipeline_pkg.store.parquet import Row

_COLUMNS = ("xpos", "feats", "deprel")


def write_analyser(path: Path, analyser: Analyser) -> None:
    MORPHOLOGY.write(path, _rows(analyser))


def read_analyser(path: Path | None) -> Analyser:
    """Without a file, nothing has been learnt."""
    tables = defaultdict(list)
    for row in MORPHOLOGY.rows(path) if path else ():
        tables[row["table"]].append(row)
    try:
        return _analyser(tables)
    except (TypeError, ValueError, LookupError, AttributeError) as error:
        raise damaged(path or Path()) from error


def _rows(analyser: Analyser) -> Iterator[Row]:
    """Every table is sorted, so that none spells out the text."""

    def table(name: str, rows: Iterable[tuple[Sequence[str], Sequence[float]]]) -> Iterator[Row]:
        return (
            {"table": name, "texts": texts, "numbers": numbers} for texts, numbers in sorted(rows)
        )

    glosser, lemmatiser, choosers = analyser.glosser, analyser.lemmatiser, analyser.choosers
    yield from table(
        "glosses",
        (
            ([*word, *(cell for segment in segments for cell in segment)], [times])
            for word, (times, segments) in glosser.known.items()
        ),
    )
    known = lemmatiser.known
    yield from table("lemmas", (([*w, lemma], [n]) for w in known for lemma, n in known[w].items()))
    yield from table("words", (([word], []) for word in lemmatiser.words))
    yield from table("trust", (([key], [share]) for key, share in analyser.trust.items()))
    yield from table("mended", (([*key, cell], []) for key, cell in analyser.mended.items()))
    for column, chooser in choosers.items():
        yield from table(column, (([key, *cells], []) for key, cells in chooser.cells.items()))
    weights = {"glosses": glosser.weights, "lemmas": lemmatiser.weights}
    for name, found in (weights | {name: c.weights for name, c in choosers.items()}).items():
        for cue, row in sorted(found.items()):
            yield {
                "table": f"weights/{name}",
                "cue": cue,
                "texts": list(row),
                "numbers": list(row.values()),
            }


def _analyser(tables: dict[str, list[Row]]) -> Analyser:
    def table(name: str) -> list[tuple[list[str], list[float]]]:
        return [([*map(str, r["texts"])], [*map(float, r["numbers"])]) for r in tables[name]]

    def weights(name: str) -> Weights:
        cues = (row["cue"] for row in tables[f"weights/{name}"])
        rows = (dict(zip(*row, strict=True)) for row in table(f"weights/{name}"))
        return dict(zip(cues, rows, strict=True))

    glosses = {
        Glossed(*texts[:3]): Known(
            int(times), [Segment(*texts[at : at + 4]) for at in range(3, len(texts), 4)]
        )
        for texts, (times,) in table("glosses")
    }
    lemmas: dict[Word, dict[str, int]] = defaultdict(dict)
    for (*word, lemma), (times,) in table("lemmas"):
        lemmas[Word(*word)][lemma] = int(times)
    return Analyser(
        Glosser(glosses, weights("glosses")),
        Lemmatiser(dict(lemmas), [word for (word,), _ in table("words")], weights("lemmas")),
        {
            column: Chooser({key: cells for (key, *cells), _ in table(column)}, weights(column))
            for column in _COLUMNS
            if tables[column]
        },
        {key: share for (key,), (share,) in table("trust")},
        {(column, form): cell for (column, form, cell), _ in table("mended")},
    )
