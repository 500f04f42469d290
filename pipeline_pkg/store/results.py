"""What training and evaluation measure."""

import pyarrow as pa

from pipeline_pkg.store.parquet import BOOL, FLOAT, INT, TEXT, TEXTS, Artifact

_RUN = {"split": TEXT, "decoder": TEXT, "priors": BOOL}


def _numbers(names: str, kind: pa.DataType = FLOAT) -> dict[str, pa.DataType]:
    return dict.fromkeys(names.split(), kind)


METRICS = Artifact(
    "metrics",
    1,
    **_numbers("step epoch sentences", INT),
    **_numbers("seconds loss kl gradient_norm dev_score"),
)
SCORES = Artifact(
    "scores",
    3,
    experiment=TEXT,
    seed=INT,
    **_RUN,
    **_numbers("corpus_f1 sentence_f1 das uas las upos"),
    protocol=TEXT,
    supervised=BOOL,
)
LANGUAGE_SCORES = Artifact(
    "language_scores",
    1,
    **_numbers("corpus role condition experiment", TEXT),
    priors=BOOL,
    **_numbers("sentence_f1 das uas las upos familiarity"),
)
SMALL_LANGUAGE_SCORES = Artifact(
    "small_language_scores",
    1,
    **_numbers("corpus condition", TEXT),
    **_numbers("das las upos calibration_error"),
    **_numbers("orders orders_stated orders_right", INT),
)
AGREEMENT = Artifact(
    "agreement",
    1,
    seed=INT,
    step=INT,
    agreement=FLOAT,
    log_likelihood=FLOAT,
    chosen=BOOL,
    corpus_f1=FLOAT,
    das=FLOAT,
)
COMPARISON = Artifact(
    "comparison",
    1,
    experiment=TEXT,
    **_RUN,
    measure=TEXT,
    group=TEXT,
    value=FLOAT,
    count=INT,
    low=FLOAT,
    high=FLOAT,
)
SYMBOLS = Artifact("symbols", 1, symbol=TEXT, count=INT, examples=TEXTS)
ESTIMATE = Artifact(
    "estimate",
    1,
    **dict.fromkeys(["trees", "added", "words"], INT),
    **dict.fromkeys(["upos", "uas", "las", "margin", "gain", "gain_margin"], FLOAT),
    examples=TEXTS,
)
