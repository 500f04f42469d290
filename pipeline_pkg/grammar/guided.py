"""A grammar that may have the neural parser as a guide, whose scores are among its priors."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pipeline_pkg.base.settings import Decoder
from pipeline_pkg.charts import decoders
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.doc import Sentence, Tree
from pipeline_pkg.grammar.base import ChartParser
from pipeline_pkg.grammar.priors.catalogue import GUIDED
from pipeline_pkg.parser.decoding import decode, labelled, posteriors_of

if TYPE_CHECKING:
    from pipeline_pkg.parser.transfer import TransferParser


class GuidedParser(ChartParser):
    """A chart parser whose guide gives the labels, and the trees of sentences too long for it."""

    guide: "TransferParser | None" = None

    def annotate(
        self, sentences: Sequence[Sentence], decoder: Decoder, priors: bool
    ) -> list[Sentence]:
        if not self.guide:
            return super().annotate(sentences, decoder, priors)
        sentences = self._guided(sentences)
        pairs = zip(sentences, self.parse(sentences, decoder, priors), strict=True)
        return [labelled(*pair, self.guide.adaptation.is_strict) for pair in pairs]

    def posteriors(self, sentence: Sentence, priors: bool) -> Posteriors | None:
        [sentence] = self._guided([sentence])
        if self.guide and self._is_past_the_grammar(sentence):
            return self.guide.posteriors(sentence, priors)
        return super().posteriors(sentence, priors)

    def decode(self, batch: Sequence[Sentence], decoder: Decoder, priors: bool) -> list[Tree]:
        batch, length = self._guided(batch), len(batch[0].words)
        if self.guide and self._is_past_the_grammar(batch[0]):
            return decode(batch, "joint")
        is_guided = priors and self.experiment.priors.keys() == GUIDED and length > 1
        if not (is_guided and decoder == "mbr" and self.experiment.model.predicts == "both"):
            return super().decode(batch, decoder, priors)
        # A content head rules out some true phrases, as "is that" in "what is that".
        marginals = self.marginals(batch, priors)._replace(span=posteriors_of(batch).span)
        return decoders.minimum_risk(marginals)

    def _guided(self, sentences: Sequence[Sentence]) -> Sequence[Sentence]:
        if not self.guide or all(sentence.scores for sentence in sentences):
            return sentences
        self.guide.ensemble.to(self.device)
        return self.guide.score(sentences)

    def _is_past_the_grammar(self, sentence: Sentence) -> bool:
        return not sentence.scores or len(sentence.words) > self.experiment.training.max_length
