"""A training run's state on disk, so that a killed run goes on as if it had never stopped."""

import json
import logging
import shutil
from dataclasses import dataclass, field
from math import inf
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from pipeline_pkg.base.files import atomic
from pipeline_pkg.store.parquet import Row

log = logging.getLogger(__name__)


@dataclass
class History:
    """What a run has done so far."""

    rows: list[Row] = field(default_factory=list)  # the metrics of each step
    best_score: float = -inf
    best_weights: dict[str, Tensor] = field(default_factory=dict)


class Resume:
    """One run's saved state, in a folder named for a hash of its settings, data and code."""

    def __init__(self, parent: Path, fingerprint: str) -> None:
        self.folder = parent / fingerprint
        self._file = self.folder / "state"
        if parent.is_dir() and not self.folder.is_dir():
            log.info("The saved state in %s is from other settings, and is discarded", parent)
            self.discard()
        self.folder.mkdir(parents=True, exist_ok=True)

    def discard(self) -> None:
        shutil.rmtree(self.folder.parent)

    def save(self, network: nn.Module, optimiser: torch.optim.Optimizer, history: History) -> None:
        record = json.dumps([history.rows, history.best_score]).encode()
        groups = {
            "weights": network.state_dict(),
            "best": history.best_weights,
            "run": {"record": torch.frombuffer(bytearray(record), dtype=torch.uint8)},
            "random": {"cpu": torch.get_rng_state()},
        } | {str(index): state for index, state in optimiser.state_dict()["state"].items()}
        if torch.cuda.is_initialized():
            groups["random"]["cuda"] = torch.cuda.get_rng_state()
        tensors = {
            f"{group}/{name}": tensor.cpu().contiguous().clone()
            for group, members in groups.items()
            for name, tensor in members.items()
        }
        with atomic(self._file) as partial:
            partial.write_bytes(save(tensors))

    def restore(self, network: nn.Module, optimiser: torch.optim.Optimizer) -> History:
        """Load the saved state if there is a whole one, and otherwise change nothing."""
        try:
            tensors = load_file(self._file)
        except (OSError, SafetensorError):
            return History()
        groups: dict[str, dict[str, Tensor]] = {}
        for key, tensor in tensors.items():
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = tensor.clone()
        network.load_state_dict(groups["weights"])
        moments = {int(group): state for group, state in groups.items() if group.isdecimal()}
        optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
        torch.set_rng_state(groups["random"]["cpu"])
        if "cuda" in groups["random"]:
            torch.cuda.set_rng_state(groups["random"]["cuda"])
        rows, best_score = json.loads(groups["run"]["record"].numpy().tobytes())
        log.info("Resuming after step %d", len(rows))
        return History(rows, best_score, groups.get("best", {}))
