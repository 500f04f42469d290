"""A word's concreteness, which only the network for captions reads."""

from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.parts import Feature, Purpose
from pipeline_pkg.parser.statistics.ratings import RATINGS_WIDTH, rating_inputs
from pipeline_pkg.parser.statistics.text import Array


class Ratings(Feature):
    def __init__(self, size: int) -> None:
        super().__init__(size, RATINGS_WIDTH)

    @staticmethod
    def extract(dataset: Dataset) -> Array:
        return rating_inputs(dataset.tables, dataset.lookup.rows)

    @classmethod
    def sizes(cls, dataset: Dataset, purpose: Purpose) -> list[int] | None:
        return [] if purpose == "captions" else None
