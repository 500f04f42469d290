"""The lower layers of BERT, RoBERTa or XLM-R, read straight from their safetensors.

transformers would take seconds to import, and hold the embeddings of every language in memory.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from pipeline_pkg.base.hardware import Linear
from pipeline_pkg.base.threads import reserved_cores

_MOST_READERS = 4
_KINDS = ("bert", "roberta", "xlm-roberta")
_WORDS = "embeddings.word_embeddings.weight"
_PARTS = [
    [f"attention.self.{name}" for name in ("query", "key", "value")],
    *([f"attention.output.{name}"] for name in ("dense", "LayerNorm")),
    *([name] for name in ("intermediate.dense", "output.dense", "output.LayerNorm")),
]


class _Layer(nn.Module):
    def __init__(self, parts: list[nn.Module], heads: int) -> None:
        super().__init__()
        self.parts, self._heads = nn.ModuleList(parts), heads

    def forward(self, states: Tensor, runs: list[tuple[int, int]]) -> Tensor:
        """`runs` has a count and a length, for each run of sentences that are equally long."""
        views, mix, first_norm, widen, narrow, last_norm = self.parts
        parts = views(states).split([count * length for count, length in runs])
        attended = torch.cat(list(map(self._attended, parts, runs)))
        states = first_norm(mix(attended).add_(states))
        return last_norm(narrow(torch.ops.aten.gelu_(widen(states))).add_(states))

    def _attended(self, views: Tensor, run: tuple[int, int]) -> Tensor:
        query, key, value = views.view(*run, 3, self._heads, -1).permute(2, 0, 3, 1, 4)
        return (
            scaled_dot_product_attention(query, key, value).transpose(1, 2).reshape(len(views), -1)
        )


class Bert(nn.Module):
    """A frozen encoder. Each batch reads only the word embeddings that it has."""

    def __init__(
        self,
        weights: Path,
        config: dict[str, Any],
        layers: int,
        prepare: Callable[[nn.Module], nn.Module] = lambda part: part,
    ) -> None:
        """`prepare` may replace each linear layer or norm as it is read."""
        super().__init__()
        self._file, self._prepare = weights, prepare
        if config["model_type"] not in _KINDS or config["hidden_act"] != "gelu":
            raise ValueError(f"it is not of the kind {', '.join(_KINDS)}")
        self.width, self._epsilon = config["hidden_size"], config["layer_norm_eps"]
        with safe_open(self._file, "pt") as file:
            self._names = {_plain(name): name for name in list(file.keys())}
        # RoBERTa numbers its positions from after the id of its padding.
        first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        kind = self._read("embeddings.token_type_embeddings.weight")[0]
        self.places = nn.Buffer(self._read("embeddings.position_embeddings.weight")[first:] + kind)
        self.norm = self._part(["embeddings.LayerNorm"])

        def layer(number: int) -> _Layer:
            names = ([f"encoder.layer.{number}.{name}" for name in part] for part in _PARTS)
            return _Layer(list(map(self._part, names)), config["num_attention_heads"])

        with ThreadPoolExecutor(min(reserved_cores(), _MOST_READERS)) as readers:
            self.layers = nn.ModuleList(
                readers.map(layer, range(min(layers, config["num_hidden_layers"])))
            )

    def forward(self, sentences: Sequence[Sequence[int]]) -> list[Tensor]:
        """Return each layer's [piece, width], for sentences' ids end to end, with no padding."""
        with safe_open(self._file, "pt") as file:
            words = file.get_tensor(self._names[_WORDS])[torch.tensor(list(chain(*sentences)))]
        places = torch.cat([self.places[: len(ids)] for ids in sentences])
        runs = [(len(list(run)), length) for length, run in groupby(map(len, sentences))]
        states = [self.norm(words.float().to(places.device) + places)]
        for layer in self.layers:
            states.append(layer(states[-1], runs))
        return states

    def _part(self, names: list[str]) -> nn.Module:
        """Read a norm, or some linear layers as one."""
        each = ([self._read(f"{name}.{part}") for name in names] for part in ("weight", "bias"))
        weight, bias = (torch.cat(parts) if parts[1:] else parts[0] for parts in each)
        with torch.device("meta"):
            is_norm = weight.dim() == 1
            part = nn.LayerNorm(len(bias), self._epsilon) if is_norm else Linear(*weight.T.shape)
        part.load_state_dict({"weight": weight, "bias": bias}, assign=True)
        return self._prepare(part.requires_grad_(False))

    def _read(self, name: str) -> Tensor:
        """Return a view of the file, whose pages are let go with it."""
        with safe_open(self._file, "pt") as file:
            return file.get_tensor(self._names[name]).float()


def _plain(name: str) -> str:
    """Drop the model's prefix, and TensorFlow's names for the parts of a norm."""
    name = name.removeprefix("roberta.").removeprefix("bert.")
    return name.replace(".gamma", ".weight").replace(".beta", ".bias")
