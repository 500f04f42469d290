"""Several networks, of which some read the encoder. Their errors differ, so they vote."""

from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from safetensors.torch import save
from torch import Tensor, nn

from pipeline_pkg.parser.dataset import Dataset, inputs_at, tokens_of
from pipeline_pkg.parser.encoder import PROBE
from pipeline_pkg.parser.interlinear.translator import Translator
from pipeline_pkg.parser.network import Network
from pipeline_pkg.parser.parts import States
from pipeline_pkg.parser.statistics.text import Array
from pipeline_pkg.store.migrations import migrated_weight
from pipeline_pkg.store.model import WEIGHTS
from pipeline_pkg.store.networks import Description, read_description, write_description
from pipeline_pkg.store.weights import load_weights

# The views of a text. A network with the encoder has two, as it learns to work both ways.
STATISTICS, CAPTIONS, BOTH, ENCODER = "statistics", "captions", "both", "encoder"
# The statistics at half strength stand in for the mean of those two, as is done after dropout.
BLENDED = "blended"


class Voter(NamedTuple):
    """A network in one view, with its share of the vote."""

    network: Network
    weight: float
    view: str = BOTH

    def read(self, inputs: Mapping[str, Tensor]) -> States:
        if self.view == BLENDED:
            inputs = {**inputs, STATISTICS: inputs[STATISTICS] / 2}
        return self.network(inputs, torch.full([len(inputs[STATISTICS])], self.view == ENCODER))


class Vote:
    """The weighted mean of several networks' log scores for a batch of one length."""

    def __init__(
        self, voters: Sequence[Voter], inputs: Mapping[str, Tensor], tag_odds: Tensor
    ) -> None:
        self._voters, self._tag_odds = voters, tag_odds
        self._states = [voter.read(inputs) for voter in voters]

    def __call__(self, output: str, *arguments: Any) -> Tensor:
        pairs = zip(self._voters, self._states, strict=True)
        scores = torch.stack(
            [v.weight * v.network.outputs[output](states, *arguments) for v, states in pairs]
        ).sum(0)
        return scores + self._tag_odds.to(scores.device) if output == "tags" else scores


def vote(
    voters: Sequence[Voter], dataset: Dataset, read: Callable[[Array, Vote], None], threads: int = 1
) -> None:
    """Call `read` with each batch's sentences and its vote, on several threads."""
    arrays = dataset.arrays({name for voter in voters for name in voter.network.features})
    tag_odds = torch.from_numpy(dataset.tag_odds)

    @torch.no_grad()
    def run(batch: Array) -> None:
        tokens = tokens_of(dataset.lengths, batch)
        read(batch, Vote(voters, inputs_at(arrays, tokens), tag_odds[torch.from_numpy(tokens)]))

    with ThreadPoolExecutor(threads) as workers:
        list(workers.map(run, dataset.batches()))


class Ensemble(nn.Module):
    """Networks, and what they were trained on."""

    probe: Tensor  # what the right encoder makes of `encoder.PROBE`

    def __init__(
        self,
        members: Sequence[Network],
        description: Description,
        translator: Translator | None = None,
    ) -> None:
        super().__init__()
        self.members: Any = nn.ModuleList(members)
        width = max(member.shape.features.get(ENCODER, [0])[0] for member in members)
        self.register_buffer("probe", torch.zeros(len(PROBE), width, device=members[0].device))
        shapes = [member.shape for member in members]
        encoder = description.encoder if width else None
        self.translator = translator if width else None
        translating = self.translator.network.shape if self.translator else None
        self.description = replace(
            description, networks=shapes, encoder=encoder, translator=translating
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        description = read_description(folder)
        translator = Translator(Network(description.translator)) if description.translator else None
        ensemble = cls(list(map(Network, description.networks)), description, translator)
        load_weights(ensemble, folder / WEIGHTS, migrated_weight)
        return ensemble.eval()

    def save(self, folder: Path) -> None:
        write_description(folder, self.description)
        halves = {name: tensor.cpu().half() for name, tensor in self.state_dict().items()}
        (folder / WEIGHTS).write_bytes(save(halves))

    def with_members(self, members: Sequence[Network]) -> "Ensemble":
        ensemble = Ensemble(members, self.description, self.translator)
        ensemble.probe = self.probe[:, : ensemble.probe.shape[1]].clone()
        return ensemble.eval()

    def having(self, views: Collection[str]) -> list[Network]:
        """Return the networks that have any of some views."""
        return [member for member in self.members if _views(member) & set(views)]

    def voters(self, weights: Mapping[str, float]) -> list[Voter]:
        """Share each view's weight among the networks that have it."""
        return [
            Voter(member, weight / len(self.having([view])), view)
            for view, weight in weights.items()
            for member in (self.having([view]) if weight else [])
        ]


def _views(member: Network) -> set[str]:
    if ENCODER in member.features:
        return {BOTH, ENCODER, BLENDED}
    return {CAPTIONS if "ratings" in member.features else STATISTICS}
