"""A network's weights as safetensors."""

from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from pipeline_pkg.artifacts.files import atomic
from pipeline_pkg.artifacts.model import damaged


def save_weights(network: nn.Module, path: Path) -> None:
    # Copies, because cuDNN keeps an LSTM's weights in one shared buffer.
    weights = {
        name: tensor.cpu().clone()
        for name, tensor in network.state_dict().items()
        if not name.startswith("matcher.")
    }
    with atomic(path) as partial:
        partial.write_bytes(save(weights))


def load_weights(network: nn.Module, path: Path) -> None:
    try:
        network.load_state_dict(load_file(path))
    except (OSError, SafetensorError, RuntimeError) as error:
        raise damaged(path) from error
