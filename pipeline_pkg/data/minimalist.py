"""The results of the Minimalist Grammar experiments."""

import pyarrow as pa

from pipeline_pkg.data.parquet import Artifact, Row

_KEY = {"experiment": pa.int64(), "condition": pa.string(), "metric": pa.string()}

FIGURES = Artifact("minimalist", 1, _KEY | {"value": pa.float64()})
CURVES = Artifact("curves", 1, _KEY | {"x": pa.float64(), "value": pa.float64()})


def figures_of(experiment: int, condition: str, **metrics: float) -> list[Row]:
    key = {"experiment": experiment, "condition": condition}
    return [key | {"metric": metric, "value": value} for metric, value in metrics.items()]


def curve_of(experiment: int, condition: str, metric: str, points: dict[int, float]) -> list[Row]:
    key = {"experiment": experiment, "condition": condition, "metric": metric}
    return [key | {"x": x, "value": value} for x, value in points.items()]
