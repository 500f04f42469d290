"""The results of the Minimalist Grammar experiments, and the items that a text proposes."""

from pipeline_pkg.store.parquet import FLOAT, INT, INTS, TEXT, TEXTS, Artifact, Row

_KEY = {"experiment": INT, "condition": TEXT, "metric": TEXT}

FIGURES = Artifact("minimalist", 1, **_KEY, value=FLOAT)
CURVES = Artifact("curves", 1, **_KEY, x=FLOAT, value=FLOAT)
ITEMS = Artifact("proposed_items", 1, word=TEXT, features=TEXTS, prior=FLOAT)
# Each sentence's items, by their rows
DERIVATIONS = Artifact("proposed_derivations", 1, items=INTS)


def figures_of(experiment: int, condition: str, **metrics: float) -> list[Row]:
    key = {"experiment": experiment, "condition": condition}
    return [key | {"metric": metric, "value": value} for metric, value in metrics.items()]


def curve_of(experiment: int, condition: str, metric: str, points: dict[int, float]) -> list[Row]:
    key = {"experiment": experiment, "condition": condition, "metric": metric}
    return [key | {"x": x, "value": value} for x, value in points.items()]
