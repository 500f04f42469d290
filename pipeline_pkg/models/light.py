"""One small cue network that has learnt a teacher's parses, and needs no encoder and no grammar."""

from collections.abc import Sequence

from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.core.sentence import Sentence
from pipeline_pkg.core.settings import Experiment
from pipeline_pkg.models.parser import Parser, of_cues


class Model(Parser):
    @staticmethod
    def kept_files(experiment: Experiment) -> list[str]:
        return ["reader"]

    def is_past_the_grammar(self, sentence: Sentence) -> bool:
        return True

    def marginals(self, sentences: Sequence[Sentence], priors: bool) -> Posteriors:
        return of_cues(self.with_cues(sentences))
