"""Several cue networks, of which some read the encoder. Their errors differ, so they vote."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, Self

import torch
from safetensors.torch import save
from torch import Tensor, nn

from pipeline_pkg.artifacts.model import WEIGHTS
from pipeline_pkg.artifacts.networks import Description, read_description, write_description
from pipeline_pkg.artifacts.weights import load_weights
from pipeline_pkg.core.universal import TAGS
from pipeline_pkg.transfer.encoder import PROBE, TextEncoder
from pipeline_pkg.transfer.network import CueNetwork
from pipeline_pkg.transfer.passage import Passage, Voice

# What a voice reads. A network with the encoder has two voices, as it learns to work both ways.
STATISTICS, CAPTIONS, BOTH, ENCODER = "statistics", "captions", "both", "encoder"


class Committee(nn.Module):
    probe: Tensor  # what the right encoder makes of `encoder.PROBE`

    def __init__(self, description: Description) -> None:
        super().__init__()
        self.description = description
        first = len(description.widths) - description.captions
        self.members: Any = nn.ModuleList(
            CueNetwork(width, index >= first, description.embedded)
            for index, width in enumerate(description.widths)
        )
        self.register_buffer("probe", torch.zeros(len(PROBE), max(description.widths)))

    @classmethod
    def load(cls, folder: Path) -> Self:
        committee = cls(read_description(folder))
        load_weights(committee, folder / WEIGHTS)
        return committee.eval()

    def save(self, folder: Path) -> None:
        write_description(folder, self.description)
        halves = {name: tensor.cpu().half() for name, tensor in self.state_dict().items()}
        (folder / WEIGHTS).write_bytes(save(halves))

    def encoder(self, name: str, device: torch.device) -> TextEncoder:
        encoder = TextEncoder(name, device)
        encoder.check(self.probe.cpu().numpy(), self.description.encoder or "")
        return encoder

    def keeping(self, views: Collection[str]) -> "Committee":
        """Leave out the networks that have none of some views."""
        pairs = zip(self.members, self.description.widths, strict=True)
        kept = {member: width for member, width in pairs if _views(member) & set(views)}
        committee = Committee(
            self.description._replace(
                widths=list(kept.values()),
                encoder=self.description.encoder if any(kept.values()) else None,
                captions=self.description.captions * (CAPTIONS in views),
            )
        )
        committee.members = nn.ModuleList(kept)
        committee.probe = self.probe[:, : committee.probe.shape[1]].clone()
        return committee.eval()

    def student(self, sizes: list[int]) -> "Committee":
        """Copy one network that reads statistics, with embeddings for tables of some sizes."""
        first = next(member for member in self.members if STATISTICS in _views(member))
        student = Committee(
            self.description._replace(widths=[0], encoder=None, captions=0, embedded=sizes)
        )
        student.members[0].load_state_dict(first.state_dict(), strict=False)
        return student.to(self.probe.device)

    def voices(self, weights: Mapping[str, float]) -> list[Voice]:
        """Share each view's weight among the networks that have it."""
        return [
            Voice(member, weight / len(members), reads_statistics=view != ENCODER)
            for view, weight in weights.items()
            for members in [[member for member in self.members if view in _views(member)]]
            for member in (members if weight else [])
        ]

    def confidence(self, passage: Passage, view: str) -> float:
        """Return the mean probability of each token's likeliest tag."""
        return float(passage.summaries(self.voices({view: 1}))[:, : len(TAGS)].max(1).mean())


def _views(member: CueNetwork) -> set[str]:
    if member.from_encodings:
        return {BOTH, ENCODER}
    return {CAPTIONS if member.from_ratings else STATISTICS}
