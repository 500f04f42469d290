"""A network's weights as safetensors."""

from collections.abc import Callable
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import nn

from pipeline_pkg.base.files import atomic
from pipeline_pkg.store.model import SETTINGS, damaged

_LARGEST = 1e12


def save_weights(network: nn.Module, path: Path) -> None:
    # Copies, because cuDNN keeps an LSTM's weights in one shared buffer.
    weights = {
        name: tensor.cpu().clone()
        for name, tensor in network.state_dict().items()
        if not name.startswith("matcher.")
    }
    with atomic(path) as partial:
        partial.write_bytes(save(weights))


def load_weights(network: nn.Module, path: Path, rename: Callable[[str], str] = str) -> None:
    try:
        weights = {rename(name): tensor for name, tensor in load_file(path).items()}
        if not all(float(t.abs().max()) < _LARGEST for t in weights.values() if t.numel()):
            raise damaged(path, "it has weights that are NaN or huge")
        network.load_state_dict(weights)
    except (OSError, SafetensorError, RuntimeError) as error:
        raise damaged(path) from error


def check_shapes(network: nn.Module, path: Path) -> None:
    """Hold a network on the meta device, which takes no memory, against a file's header."""
    try:
        with safe_open(path, "pt") as file:
            stored = {name: file.get_slice(name).get_shape() for name in list(file.keys())}
    except (OSError, SafetensorError) as error:
        raise damaged(path) from error
    if stored != {name: list(tensor.shape) for name, tensor in network.state_dict().items()}:
        raise damaged(path, f"it does not have the sizes that {SETTINGS} and the vocabulary give")
