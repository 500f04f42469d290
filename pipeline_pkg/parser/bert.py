"""The lower layers of BERT, RoBERTa or XLM-R, read straight from their safetensors.

transformers would take seconds to import, and hold the embeddings of every language in memory.
"""

from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention

_KINDS = ("bert", "roberta", "xlm-roberta")
_WORDS = "embeddings.word_embeddings.weight"


class _Layer(nn.Module):
    def __init__(self, parts: list[nn.Module], heads: int) -> None:
        super().__init__()
        self.parts, self._heads = nn.ModuleList(parts), heads

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        *views, mix, first_norm, widen, narrow, last_norm = self.parts
        query, key, value = (
            view(states).unflatten(-1, (self._heads, -1)).transpose(1, 2) for view in views
        )
        attended = scaled_dot_product_attention(query, key, value, mask[:, None, None])
        states = first_norm(states + mix(attended.transpose(1, 2).flatten(2)))
        return last_norm(states + narrow(gelu(widen(states))))


class Bert(nn.Module):
    """A frozen encoder. Each batch reads only the word embeddings that it has."""

    def __init__(self, weights: Path, config: dict[str, Any], layers: int) -> None:
        super().__init__()
        self._file = weights
        if config["model_type"] not in _KINDS or config["hidden_act"] != "gelu":
            raise ValueError(f"it is not of the kind {', '.join(_KINDS)}")
        self.width, self._epsilon = config["hidden_size"], config["layer_norm_eps"]
        with safe_open(self._file, "pt") as file:
            self._names = {_plain(name): name for name in list(file.keys())}
        # RoBERTa numbers its positions from after the id of its padding.
        first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        kind = self._read("embeddings.token_type_embeddings.weight")[0]
        self.places = nn.Buffer(self._read("embeddings.position_embeddings.weight")[first:] + kind)
        self.norm = self._part("embeddings.LayerNorm")
        names = [f"attention.self.{name}" for name in ("query", "key", "value")]
        names += ["attention.output.dense", "attention.output.LayerNorm", "intermediate.dense"]
        names += ["output.dense", "output.LayerNorm"]
        self.layers = nn.ModuleList(
            _Layer(
                [self._part(f"encoder.layer.{layer}.{name}") for name in names],
                config["num_attention_heads"],
            )
            for layer in range(min(layers, config["num_hidden_layers"]))
        )

    def forward(self, ids: Tensor, mask: Tensor) -> list[Tensor]:
        """Return each layer's [batch, piece, width], for ids and a mask that are on the CPU."""
        with safe_open(self._file, "pt") as file:
            words = file.get_tensor(self._names[_WORDS])[ids].float().to(self.places.device)
        states, mask = [self.norm(words + self.places[: ids.shape[1]])], mask.to(words.device)
        for layer in self.layers:
            states.append(layer(states[-1], mask))
        return states

    def _part(self, name: str) -> nn.Module:
        weight, bias = (self._read(f"{name}.{part}") for part in ("weight", "bias"))
        with torch.device("meta"):
            is_norm = weight.dim() == 1
            part = nn.LayerNorm(len(bias), self._epsilon) if is_norm else nn.Linear(*weight.T.shape)
        part.load_state_dict({"weight": weight, "bias": bias}, assign=True)
        return part.requires_grad_(False)

    def _read(self, name: str) -> Tensor:
        """Return a view of the file, whose pages are let go with it."""
        with safe_open(self._file, "pt") as file:
            return file.get_tensor(self._names[name]).float()


def _plain(name: str) -> str:
    """Drop the model's prefix, and TensorFlow's names for the parts of a norm."""
    name = name.removeprefix("roberta.").removeprefix("bert.")
    return name.replace(".gamma", ".weight").replace(".beta", ".bias")
