"""What the tables say of each token of any text, counted or new."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pipeline_pkg.parser.statistics.tables import BACKOFF, CLASSES, PAIRED, VECTOR_SIZE, Tables
from pipeline_pkg.parser.statistics.text import SPELLINGS, Array, Text, numbered, pair_codes

# The numbers that describe a token, and the spellings by which two tokens may be alike
WIDTH = 281
ALIKE = ("suffix1", "suffix2", "stem")
_COMMAS = ",\u060c\u3001\uff0c"


class Lookup(NamedTuple):
    """What the tables say. Each array runs over all tokens, with the sentences end to end."""

    values: Array  # [token, WIDTH]
    vectors: Array  # [token, VECTOR_SIZE]
    spellings: Array  # [token, ALIKE]: equal for tokens that share one
    rows: dict[str, Array]  # the token's row in each grouping's table
    words: Array  # equal for the tokens of one word


def look_up(tables: Tables, sentences: Sequence[Sequence[str]]) -> Lookup:
    text = Text(sentences)
    rows = {name: tables[name].find(map(spell, text.words)) for name, spell in SPELLINGS.items()}
    vectors = np.zeros((len(text.words), VECTOR_SIZE + len(CLASSES)), np.float32)
    for name in BACKOFF:
        is_seen = rows[name] < len(tables[name].rows)
        vectors[is_seen] = tables[f"vectors/{name}"].values[rows[name][is_seen]]
    rows |= dict(zip(CLASSES, vectors[:, VECTOR_SIZE:].astype(int).T, strict=True))

    tokens, _, letters, _ = tables["sizes"].counts
    by_word = [
        *(tables[name].values[found] for name, found in rows.items()),
        rows["word"] == len(tables["word"].rows),
        text.is_mark,
        np.array([("0" in word, word in _COMMAS) for word in text.words]),
        np.log(text.sizes * tokens / letters),
        text.sizes == 1,
    ]
    rows = {name: found[text.ids] for name, found in rows.items()}
    by_token = [*text.places(), np.log(text.length) / 3]
    by_token += [pmi for name in PAIRED for pmi in _affinities(tables, name, text, rows[name])]
    values = [
        np.column_stack(by_word).astype(np.float16).take(text.ids, 0),
        np.column_stack(by_token).astype(np.float16),
        np.tile(tables["corpus"].values[0].astype(np.float16), (len(text.ids), 1)),
    ]
    spellings = np.column_stack([numbered(map(SPELLINGS[name], text.words))[0] for name in ALIKE])
    return Lookup(
        np.hstack(values), vectors[text.ids, :VECTOR_SIZE], spellings[text.ids], rows, text.ids
    )


def _affinities(tables: Tables, name: str, text: Text, rows: Array) -> Iterator[Array]:
    """Yield the pointwise mutual information with the token before, and with the one after."""
    if f"pairs/{name}" not in tables:
        yield from [np.zeros(len(rows))] * 2
        return
    tokens, sentences, *_ = tables["sizes"].counts
    singles, pairs = np.append(tables[name].counts.clip(1), sentences), tables[f"pairs/{name}"]
    for codes in pair_codes(text, rows, len(tables[name].rows)):
        distinct, places = np.unique(codes, return_inverse=True)
        together = pairs.counts[pairs.find(map(str, distinct.tolist()))].clip(1)
        first, second = np.divmod(distinct, len(singles))
        yield (
            np.log((together - 0.5) / (singles[first] * singles[second] / tokens + 0.5))[places] / 2
        )
