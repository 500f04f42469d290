"""The training loop, for gradient steps and for rounds of EM."""

import logging
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import partial
from itertools import islice
from math import isfinite
from time import perf_counter

import torch
from torch import Tensor

from pipeline_pkg.base.errors import InputError, NotFiniteError
from pipeline_pkg.base.hardware import flushing_denormals
from pipeline_pkg.base.progress import Progress
from pipeline_pkg.base.threads import team
from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.grammar.base import ChartParser
from pipeline_pkg.grammar.training.batches import TrainingBatches
from pipeline_pkg.grammar.training.pacing import Pacer
from pipeline_pkg.grammar.training.resume import History, Resume
from pipeline_pkg.store.parquet import Row

log = logging.getLogger(__name__)

SAVE_SECONDS = 30
# Reading a step's metrics makes the host wait for a GPU, so those of this many are read together.
READ_EVERY = 50
# An epoch, a number of sentences, and what learns from them given the share of training done
_Step = tuple[int, int, Callable[[float], Row]]


class Trainer:
    def __init__(self, parser: ChartParser) -> None:
        self.parser, self.network = parser, parser.network
        self.settings = parser.experiment.training
        self.optimiser = torch.optim.Adam(
            self.network.parameters(),
            lr=self.settings.learning_rate,
            betas=(self.settings.beta1, 0.999),
            fused=parser.device.type != "meta",
        )
        # Each step's metrics, the numbers that belong in them, and its error if they are not finite
        self._unread: list[tuple[Row, Tensor, InputError]] = []

    def paced_step(self, pacer: Pacer, sentences: Sequence[Sentence], progress: float) -> Row:
        team().size, start = pacer.threads(), perf_counter()
        row = self.step(sentences, progress)
        pacer.record((len(sentences), len(sentences[0].words)), perf_counter() - start)
        return row

    @flushing_denormals()
    def step(self, sentences: Sequence[Sentence], progress: float) -> Row:
        """Update on one batch, with a share `progress` of training done.

        Returns a row for its metrics, which `read_back` fills.
        """
        self.network.train()
        cooling = (1 - progress) / self.settings.cooldown if self.settings.cooldown else 1
        self.optimiser.param_groups[0]["lr"] = self.settings.learning_rate * min(1, cooling)
        try:
            loss, kl = self.parser.in_parts(partial(self._gradients, progress), sentences)
        except NotFiniteError as error:
            self.read_back()
            raise _not_finite(sentences, progress) from error
        norm = torch.nn.utils.clip_grad_norm_(
            self.network.parameters(), self.settings.max_gradient_norm
        )
        self.optimiser.step()
        self.network.eval()
        row: Row = {}
        numbers = torch.stack([loss, kl, norm]).detach()
        self._unread.append((row, numbers, _not_finite(sentences, progress)))
        return row

    def _gradients(self, progress: float, parts: list[Sequence[Sentence]]) -> Tensor:
        """Leave the gradients of the mean loss, and return that with the mean KL term."""
        self.optimiser.zero_grad()
        size, sums = sum(map(len, parts)), []
        for part in parts:
            losses, kl = self.parser.loss(part, progress)
            (losses.mean() * (len(part) / size)).backward()
            sums.append(torch.stack([losses.sum(), kl.sum()]).detach())
        return torch.stack(sums).sum(0) / size

    def read_back(self) -> None:
        """Wait for the steps so far, and refuse to go on from one that was not finite."""
        unread, self._unread = self._unread, []
        found = torch.stack([numbers for _, numbers, _ in unread]).tolist() if unread else []
        for (row, _, error), numbers in zip(unread, found, strict=True):
            if not all(map(isfinite, numbers)):
                raise error
            row.update(zip(("loss", "kl", "gradient_norm"), numbers, strict=True))

    def run(
        self,
        batches: TrainingBatches,
        judge: Callable[[], float] | None,
        on_check: Callable[[int], None],
        title: str,
        resume: Resume | None = None,
    ) -> list[Row]:
        """Train, end on the weights that `judge` likes best, and return each step's metrics.

        Without a judge the last weights stay. `on_check` gets the step of each checkpoint.
        """
        history = resume.restore(self.network, self.optimiser) if resume else History()
        rows, checks, saved = history.rows, self.settings.checks, perf_counter()
        seen, start = (rows[-1]["sentences"], saved - rows[-1]["seconds"]) if rows else (0, saved)
        total, steps = self._steps(batches)
        self.network.eval()
        with Progress(
            total=total, initial=seen, desc=title, unit=" sentences", mininterval=2
        ) as bar:
            for step, (epoch, size, learn) in islice(enumerate(steps, 1), len(rows), None):
                row = learn(seen / total)
                before, seen = seen, seen + size
                is_check = seen * checks // total > before * checks // total
                is_saved = is_check or perf_counter() - saved > SAVE_SECONDS
                if is_saved or step % READ_EVERY == 0:
                    self.read_back()
                    bar.set_postfix(loss=f"{row['loss']:.1f}", refresh=False)
                if is_check:
                    on_check(step)
                if is_check and judge:
                    row["dev_score"] = score = judge()
                    log.info("Step %d, %d sentences: dev score %.4f", step, seen, score)
                    if score > history.best_score:
                        history.best_score = score
                        history.best_weights = deepcopy(self.network.state_dict())
                bar.update(size)
                row.update(step=step, epoch=epoch, sentences=seen, seconds=perf_counter() - start)
                rows.append(row)
                if resume and is_saved:
                    resume.save(self.network, self.optimiser, history)
                saved = perf_counter() if is_saved else saved
        log.info("Trained on %d sentences, %.0f a second", seen, seen / (perf_counter() - start))
        if history.best_weights:
            self.network.load_state_dict(history.best_weights)
            log.info("Kept the checkpoint with dev score %.4f", history.best_score)
        return rows

    def _steps(self, batches: TrainingBatches) -> tuple[int, Iterator[_Step]]:
        """Return how many sentences the steps read in all, and the steps."""
        parser, epochs = self.parser, self.settings.epochs
        if not parser.learns_by_em:
            is_paced = self.settings.threads == "auto"
            step = partial(self.paced_step, Pacer(team().size)) if is_paced else self.step
            return batches.sentences, ((e, len(b), partial(step, b)) for e, b in batches)
        sample = batches.sample()
        size = sum(map(len, sample))

        def maximise(progress: float) -> Row:
            return {"loss": -parser.update(sample) / size}

        return size * epochs, ((epoch + 1, size, maximise) for epoch in range(epochs))


def _not_finite(sentences: Sequence[Sentence], progress: float) -> InputError:
    return InputError(
        f"The loss is not finite, {progress:.0%} through training, on the batch that "
        f"starts with {' '.join(sentences[0].words)!r}. Lower training.learning_rate."
    )
