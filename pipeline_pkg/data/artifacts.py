"""Every Parquet artifact. docs/artifacts.md explains the columns.

Users keep these files. To change a schema, raise its version and keep the old one readable.
"""

import pyarrow as pa

from pipeline_pkg.data.parquet import Artifact

_INT, _FLOAT, _TEXT, _BOOL = pa.int64(), pa.float64(), pa.string(), pa.bool_()
_VECTOR = pa.list_(pa.float32())


def _records(**fields: pa.DataType) -> pa.DataType:
    return pa.list_(pa.struct(fields))


def _artifact(name: str, version: int, /, **columns: pa.DataType) -> Artifact:
    return Artifact(name, version, columns)


LANGUAGE = _artifact("language", 1, word=_TEXT, lemma=_TEXT, stop=_BOOL)
TOKENS = _artifact(
    "tokens",
    1,
    sentence=_INT,
    image_id=_TEXT,
    caption=_TEXT,
    words=pa.list_(_TEXT),
    lemmas=pa.list_(_TEXT),
    stop=pa.list_(_BOOL),
)
GOLD = _artifact(
    "gold",
    1,
    sentence=_INT,
    words=pa.list_(_TEXT),
    constituents=_records(start=_INT, end=_INT, label=_TEXT),
    heads=pa.list_(_INT),
    relations=pa.list_(_TEXT),
    tags=pa.list_(_TEXT),
)
RATINGS = _artifact("ratings", 1, word=_TEXT, concreteness=_FLOAT)
CONCRETENESS = _artifact(
    "concreteness", 1, sentence=_INT, concreteness=pa.list_(_FLOAT), rated=pa.list_(_BOOL)
)
SITUATIONS = _artifact(
    "situations", 1, image_id=_TEXT, verb=_TEXT, roles=_records(role=_TEXT, noun=_TEXT)
)
DICE = _artifact("dice", 1, lemma=_TEXT, label=_TEXT, dice=_FLOAT)
ALIGNMENTS = _artifact(
    "alignments",
    1,
    sentence=_INT,
    links=_records(word=_INT, label=_TEXT, predicate=_BOOL, dice=_FLOAT),
)
SPANS = _artifact(
    "spans", 1, sentence=_INT, spans=_records(start=_INT, end=_INT, head=_INT, predicate=_BOOL)
)
VOCABULARY = _artifact("vocabulary", 1, word=_TEXT, count=_INT)
VECTORS = _artifact("vectors", 1, word=_TEXT, vector=_VECTOR)
PRETERMINALS = _artifact("preterminals", 1, centroid=_VECTOR, words=pa.list_(_TEXT))
STATISTICS = _artifact(
    "statistics",
    1,
    word=_TEXT,
    head_initial=_BOOL,
    concreteness=_FLOAT,
    end=_FLOAT,
    linker=_FLOAT,
    auxiliary=_FLOAT,
    participle=_FLOAT,
    finite=_FLOAT,
    conjunction=_FLOAT,
    adverbial=_FLOAT,
)
METRICS = _artifact(
    "metrics",
    1,
    step=_INT,
    epoch=_INT,
    sentences=_INT,
    seconds=_FLOAT,
    loss=_FLOAT,
    kl=_FLOAT,
    gradient_norm=_FLOAT,
    dev_score=_FLOAT,
)
PARSES = _artifact(
    "parses",
    1,
    sentence=_INT,
    words=pa.list_(_TEXT),
    constituents=_records(start=_INT, end=_INT, label=_TEXT, probability=_FLOAT),
    heads=pa.list_(_INT),
    head_probabilities=pa.list_(_FLOAT),
)
SCORES = _artifact(
    "scores",
    1,
    experiment=_TEXT,
    seed=_INT,
    split=_TEXT,
    decoder=_TEXT,
    priors=_BOOL,
    corpus_f1=_FLOAT,
    sentence_f1=_FLOAT,
    das=_FLOAT,
    uas=_FLOAT,
)
AGREEMENT = _artifact(
    "agreement",
    1,
    seed=_INT,
    step=_INT,
    agreement=_FLOAT,
    log_likelihood=_FLOAT,
    chosen=_BOOL,
    corpus_f1=_FLOAT,
    das=_FLOAT,
)
