"""The artifacts that the report is drawn from."""

import pyarrow as pa

from pipeline_pkg.data.parquet import Artifact

_INT, _FLOAT, _TEXT = pa.int64(), pa.float64(), pa.string()

COMPARISON = Artifact(
    "comparison",
    1,
    {
        "experiment": _TEXT,
        "split": _TEXT,
        "decoder": _TEXT,
        "priors": pa.bool_(),
        "measure": _TEXT,
        "group": _TEXT,
        "value": _FLOAT,
        "count": _INT,
        "low": _FLOAT,
        "high": _FLOAT,
    },
)
SYMBOLS = Artifact("symbols", 1, {"symbol": _TEXT, "count": _INT, "examples": pa.list_(_TEXT)})
