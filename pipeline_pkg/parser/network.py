"""The parser's network: a BiLSTM between some features and some outputs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import Sentence
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.parts import Purpose, States, features, outputs
from pipeline_pkg.store.networks import Shape

_LAYERS, _DROPOUT = 2, 0.12


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        if lacking := (shape.features.keys() - features()) | (shape.outputs.keys() - outputs()):
            raise InputError(
                f"This release's parser has no part {min(lacking)!r}. Upgrade groundgram."
            )
        self.shape, size = shape, 2 * shape.hidden
        self.features: Any = nn.ModuleDict(
            {name: features()[name](size, *sizes) for name, sizes in shape.features.items()}
        )
        self.skip = nn.Linear(size, size)
        self.narrow = nn.Sequential(nn.Linear(size, shape.hidden), nn.LayerNorm(shape.hidden))
        self.lstms = nn.ModuleList(
            nn.LSTM(
                size if layer else shape.hidden, shape.hidden, batch_first=True, bidirectional=True
            )
            for layer in range(_LAYERS)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(size) for _ in range(_LAYERS))
        widths = {name: features()[name].pair_width for name in shape.features}
        self._paired = {name: width for name, width in widths.items() if width}
        self.outputs: Any = nn.ModuleDict(
            {
                name: outputs()[name](size, self._paired, labels)
                for name, labels in shape.outputs.items()
            }
        )
        # Its own source of dropout, so that networks can be trained side by side
        self.generator: torch.Generator | None = None

    @property
    def device(self) -> torch.device:
        return self.skip.weight.device

    def extended(
        self, dataset: Dataset, purpose: Purpose, examples: Sequence[Sentence] = ()
    ) -> "Network":
        """Return a copy with every further feature and output that is of use for some training."""
        sizes = {name: feature.sizes(dataset, purpose) for name, feature in features().items()}
        labels = {name: output.labels_in(examples) for name, output in outputs().items()}
        network = Network(
            Shape(
                self.shape.hidden,
                {name: n for name, n in (sizes | self.shape.features).items() if n is not None},
                {name: n for name, n in (labels | self.shape.outputs).items() if n is not None},
            )
        )
        network.load_state_dict(self.state_dict(), strict=False)
        return network.to(self.device).eval()

    def without(self, *names: str) -> "Network":
        """Return a copy that lacks some features."""
        kept = {name: sizes for name, sizes in self.shape.features.items() if name not in names}
        network = Network(replace(self.shape, features=kept))
        network.load_state_dict(self.state_dict(), strict=False)
        return network.to(self.device).eval()

    def forward(
        self, inputs: Mapping[str, Tensor], hidden: Tensor, lengths: Tensor | None = None
    ) -> States:
        """Read a batch, which `lengths` may pad. Sentences that are `hidden` show no statistics."""
        read, pairs, shown = 0, dict[str, Tensor](), ~hidden.to(self.device)[:, None, None]
        for name, feature in self.features.items():
            if not (values := inputs[name].to(self.device)).shape[-1]:
                continue
            values = values * shown if feature.is_statistic else values
            read = read + feature(values, self._drop)
            pairs |= {name: feature.pairs(values)} if name in self._paired else {}
        states = gelu(read)  # type: ignore[arg-type]
        residual, states = self.skip(states), self.narrow(states)
        for lstm, norm in zip(self.lstms, self.norms, strict=True):
            residual = states = norm(residual + self._drop(_both_ways(lstm, states, lengths)))
        places = torch.arange(states.shape[1], device=self.device).expand(len(states), -1)
        return States(
            self._drop(states), pairs, places < 0 if lengths is None else places >= lengths[:, None]
        )

    def _drop(self, values: Tensor, share: float = _DROPOUT) -> Tensor:
        if not self.training:
            return values
        draws = values.new_empty((len(values), 1, values.shape[2]))
        return values * (draws.bernoulli_(1 - share, generator=self.generator) / (1 - share))


def _both_ways(lstm: Any, states: Tensor, lengths: Tensor | None) -> Tensor:
    """Keep padding out of the backward direction. Packed sequences are far slower on a CPU."""
    if lengths is None:
        return lstm(states)[0]
    if states.is_cuda:
        packed = pack_padded_sequence(states, lengths.cpu(), batch_first=True, enforce_sorted=False)
        return pad_packed_sequence(lstm(packed)[0], True, total_length=states.shape[1])[0]
    places = torch.arange(states.shape[1], device=states.device)
    mirrored = (lengths[:, None] - 1 - places)[..., None] % len(places)
    start = [states.new_zeros(1, len(states), lstm.hidden_size)] * 2
    forward, backward = (
        # One layer, with biases and no dropout, in one direction, and with the batch first
        torch.lstm(sequence, start, weights, True, 1, 0.0, lstm.training, False, True)[0]
        for sequence, weights in zip(
            [states, states.take_along_dim(mirrored, 1)], lstm.all_weights, strict=True
        )
    )
    return torch.cat([forward, backward.take_along_dim(mirrored, 1)], -1)
