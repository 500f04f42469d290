"""The training loop: the ELBO with one sample of z, under the experiment's priors."""

import logging
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from math import inf
from time import perf_counter

import torch
from tqdm import tqdm

from pipeline_pkg.charts import chart
from pipeline_pkg.data.parquet import Row
from pipeline_pkg.errors import InputError
from pipeline_pkg.grounding.sentence import Sentence
from pipeline_pkg.models.batches import TrainingBatches
from pipeline_pkg.models.parser import LexicalisedParser, Parser

log = logging.getLogger(__name__)


class Trainer:
    def __init__(self, parser: LexicalisedParser, teacher: Parser | None = None) -> None:
        if parser.network is None:
            raise ValueError("A parser without a grammar has nothing to train.")
        self.parser, self.network, self.teacher = parser, parser.network, teacher
        self.settings = parser.experiment.training
        self.optimiser = torch.optim.Adam(
            self.network.parameters(),
            lr=self.settings.learning_rate,
            betas=(self.settings.beta1, 0.999),
            fused=True,
        )

    def step(
        self,
        sentences: Sequence[Sentence],
        progress: float,
        log_partition: chart.Implementation[torch.Tensor] = chart.log_partition,
    ) -> dict[str, float]:
        """Update on one batch, with a share `progress` of training done. Returns its metrics."""
        self.network.train()
        cooling = (1 - progress) / self.settings.cooldown if self.settings.cooldown else 1
        self.optimiser.param_groups[0]["lr"] = self.settings.learning_rate * min(1, cooling)
        grammar, priors, kl = self.parser.scores(sentences, progress, self.teacher)
        loss = (kl - log_partition(grammar, priors)).mean()
        self.optimiser.zero_grad()
        loss.backward()
        norm = torch.nn.utils.clip_grad_norm_(
            self.network.parameters(), self.settings.max_gradient_norm, foreach=True
        )
        if not (loss + norm).isfinite():
            raise InputError(
                f"The loss is not finite, {progress:.0%} through training, on the batch that "
                f"starts with {' '.join(sentences[0].words)!r}. Lower training.learning_rate."
            )
        self.optimiser.step()
        self.network.eval()
        return {"loss": loss.item(), "kl": kl.mean().item(), "gradient_norm": norm.item()}

    def run(
        self,
        batches: TrainingBatches,
        judge: Callable[[], float] | None,
        on_check: Callable[[int], None],
        title: str,
    ) -> Iterator[Row]:
        """Train, yielding each step's metrics, and end on the weights that `judge` likes best.

        Without a judge the last weights stay. `on_check` gets the step of each checkpoint.
        """
        total, checks = batches.sentences, self.settings.checks
        seen, start = 0, perf_counter()
        best, best_weights = -inf, None
        with tqdm(total=total, desc=title, unit=" sentences", mininterval=2) as bar:
            for step, (epoch, sentences) in enumerate(batches, 1):
                row: Row = self.step(sentences, seen / total)
                before, seen = seen, seen + len(sentences)
                if seen * checks // total > before * checks // total:
                    on_check(step)
                    if judge:
                        row["dev_score"] = score = judge()
                        log.info("Step %d, %d sentences: dev score %.4f", step, seen, score)
                        if score > best:
                            best, best_weights = score, deepcopy(self.network.state_dict())
                bar.set_postfix(loss=f"{row['loss']:.1f}", refresh=False)
                bar.update(len(sentences))
                seconds = perf_counter() - start
                yield row | {"step": step, "epoch": epoch, "sentences": seen, "seconds": seconds}
        log.info("Trained on %d sentences, %.0f a second", seen, seen / (perf_counter() - start))
        if best_weights is not None:
            self.network.load_state_dict(best_weights)
            log.info("Kept the checkpoint with dev score %.4f", best)
