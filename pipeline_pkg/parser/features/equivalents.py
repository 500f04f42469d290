"""What a token's word and affixes have borrowed throughout the text. A bare sentence has it too."""

from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.interlinear.borrowing import GAIN
from pipeline_pkg.parser.parts import Feature, Purpose
from pipeline_pkg.parser.statistics.equivalents import EQUIVALENTS_WIDTH, equivalents
from pipeline_pkg.parser.statistics.text import Array


class Equivalents(Feature):
    @staticmethod
    def extract(dataset: Dataset) -> Array:
        return GAIN * equivalents(dataset.tables, dataset.lookup.rows)

    @classmethod
    def sizes(cls, dataset: Dataset, purpose: Purpose) -> list[int] | None:
        return [EQUIVALENTS_WIDTH] if purpose == "evidence" else None
