"""Several cue networks, of which some read the encoder. Their errors differ, so they vote."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from pipeline_pkg.artifacts.model import WEIGHTS, damaged
from pipeline_pkg.artifacts.networks import Description, read_description, write_description
from pipeline_pkg.core.universal import TAGS
from pipeline_pkg.transfer.encoder import PROBE, TextEncoder
from pipeline_pkg.transfer.network import CueNetwork
from pipeline_pkg.transfer.passage import Passage, Voice

# What a voice reads. A network with the encoder has two voices, as it learns to work both ways.
STATISTICS, BOTH, ENCODER = "statistics", "both", "encoder"


class Committee(nn.Module):
    probe: Tensor  # what the right encoder makes of `encoder.PROBE`

    def __init__(self, description: Description) -> None:
        super().__init__()
        self.description = description
        self.members: Any = nn.ModuleList(map(CueNetwork, description.widths))
        self.register_buffer("probe", torch.zeros(len(PROBE), max(description.widths)))

    @classmethod
    def load(cls, folder: Path) -> Self:
        committee = cls(read_description(folder))
        try:
            committee.load_state_dict(load_file(folder / WEIGHTS))
        except (OSError, SafetensorError, RuntimeError) as error:
            raise damaged(folder / WEIGHTS) from error
        return committee.eval()

    def save(self, folder: Path) -> None:
        write_description(folder, self.description)
        halves = {name: tensor.cpu().half() for name, tensor in self.state_dict().items()}
        (folder / WEIGHTS).write_bytes(save(halves))

    def encoder(self, name: str, device: torch.device) -> TextEncoder:
        encoder = TextEncoder(name, device)
        encoder.check(self.probe.cpu().numpy(), self.description.encoder or "")
        return encoder

    def without_encoder(self) -> "Committee":
        kept = [member for member in self.members if not member.from_encodings]
        committee = Committee(self.description._replace(widths=[0] * len(kept), encoder=None))
        committee.members = nn.ModuleList(kept)
        return committee.eval()

    def voices(self, weights: Mapping[str, float]) -> list[Voice]:
        """Share each view's weight among the networks that have it."""
        return [
            Voice(member, weight / len(members), reads_statistics=view != ENCODER)
            for view, weight in weights.items()
            for members in [
                [m for m in self.members if bool(m.from_encodings) != (view == STATISTICS)]
            ]
            for member in (members if weight else [])
        ]

    def confidence(self, passage: Passage, view: str) -> float:
        """Return the mean probability of each token's likeliest tag."""
        return float(passage.summaries(self.voices({view: 1}))[:, : len(TAGS)].max(1).mean())
