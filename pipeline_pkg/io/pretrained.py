"""A pretrained model's files: in a folder, or on Hugging Face as NAME or NAME@REVISION."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import write_lines

log = logging.getLogger(__name__)

WEIGHTS = "model.safetensors"
TEXT_FILES = (WEIGHTS, "config.json", "tokenizer.json")
# The bundled networks were trained on this one's vectors, and so was every model made from them.
_PINNED = {"FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"}
_TEXT_REMEDY = "give a whole copy with --encoder FOLDER, or do without one: --encoder none"


def fetch(name: str, is_text: bool, note: Path) -> None:
    """Download what the cache lacks of a model of text, or of one of images and text."""
    if is_text:
        with loading_encoder(name):
            text_files(name)
    else:
        import huggingface_hub as hub

        repository, revision = revision_of(name)
        with _loading(f"the model {name}", "or name a SigLIP or CLIP model, or a folder with one"):
            patterns = ["*.safetensors", "*.json", "*.txt", "*.model"]
            hub.snapshot_download(repository, revision=revision, allow_patterns=patterns)
    write_lines(note, [name])


def revision_of(name: str) -> tuple[str, str]:
    repository, _, revision = (name, "", "") if Path(name).is_dir() else name.partition("@")
    return repository, revision or _PINNED.get(repository, "main")


def text_files(name: str) -> list[Path]:
    """Return the weights, the config and the tokeniser. Only what the cache lacks is fetched."""
    return [Path(name, file) if Path(name).is_dir() else _file(name, file) for file in TEXT_FILES]


@contextmanager
def loading_encoder(name: str) -> Iterator[None]:
    with _loading(f"the encoder {name}", _TEXT_REMEDY):
        yield


@contextmanager
def _loading(what: str, remedy: str) -> Iterator[None]:
    try:
        yield
    # The hub, its HTTP client, tokenizers and safetensors each have errors of their own.
    except Exception as error:
        cause = (str(error).strip() or repr(error)).splitlines()[0].rstrip(".")
        raise InputError(f"Cannot load {what}: {cause}. Check the connection, {remedy}.") from error


def _file(name: str, file: str) -> Path:
    # The hub's telemetry would use the network even for a local copy.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub as hub

    repository, revision = revision_of(name)
    if isinstance(cached := hub.try_to_load_from_cache(repository, file, revision=revision), str):
        return Path(cached)
    if file == WEIGHTS:
        url = hub.hf_hub_url(repository, file, revision=revision)
        size = hub.get_hf_file_metadata(url).size or 0
        log.warning("Downloading the encoder %s, once: %.1f GB.", name, size / 1e9)
    return Path(hub.hf_hub_download(repository, file, revision=revision))
