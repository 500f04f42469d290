"""A pretrained vision-language model, which puts images and prompts in one space."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import log
from pathlib import Path
from typing import Any

import torch

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.progress import Progress
from pipeline_pkg.doc.vectors import Matrix
from pipeline_pkg.io.grounding.photographs import UnreadableError, load_photograph
from pipeline_pkg.io.pretrained import revision_of
from pipeline_pkg.store.parquet import Row


class Encoder:
    """A model of images and text: a folder, or a Hugging Face name with an optional @REVISION."""

    def __init__(self, name: str, device: torch.device) -> None:
        self.name, self.device = name, device
        self.batch_size = 8 if device.type == "cpu" else 128

    def images(self, images: Sequence[Any]) -> Matrix:
        model, processor = self._loaded
        inputs = processor(images=list(images), return_tensors="pt")
        return self._unit_vectors(model.get_image_features, inputs)

    def texts(self, texts: Sequence[str]) -> Matrix:
        model, processor = self._loaded
        # SigLIP reads its last position, so it needs the padding that it was trained with.
        length = model.config.text_config.max_position_embeddings
        options = {"padding": "max_length", "max_length": length, "truncation": True}
        inputs = processor(text=list(texts), return_tensors="pt", **options)
        return self._unit_vectors(model.get_text_features, inputs)

    def rarity(self, text: str) -> float:
        """Estimate -log P(text) by Zipf's law: a tokeniser numbers its commonest pieces first."""
        return sum(log(10 * (piece + 1)) for piece in self._loaded[1].tokenizer.encode(text))

    @torch.inference_mode()
    def _unit_vectors(self, encode: Any, inputs: Any) -> Matrix:
        features = encode(**inputs.to(self.device)).pooler_output
        return torch.nn.functional.normalize(features.float()).cpu().numpy()

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from transformers import AutoModel, AutoProcessor, logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        name, revision = revision_of(self.name)
        options: dict[str, Any] = {"revision": revision, "trust_remote_code": False}
        try:
            model = AutoModel.from_pretrained(name, use_safetensors=True, **options)
            if not hasattr(model, "get_text_features"):
                raise ValueError("it does not embed both images and text")
            processor = AutoProcessor.from_pretrained(name, **options)
        except ImportError as error:
            raise InputError(
                f"The model {self.name} needs an extra. Run: pip install 'groundgram[vision]'"
            ) from error
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot load the model {self.name}: {str(error).strip().splitlines()[0]} "
                "Check the connection, or name a SigLIP or CLIP model with safetensors weights."
            ) from error
        return model.to(self.device).eval(), processor


def embed_photographs(encoder: Encoder, folder: Path, files: Sequence[str]) -> Iterator[Row]:
    """Yield a row for each file, with its `vector` or else its `problem`."""
    with Progress(total=len(files), desc="Encoding", unit=" photographs", mininterval=2) as bar:
        for start in range(0, len(files), encoder.batch_size):
            batch, images, problems = files[start : start + encoder.batch_size], {}, {}
            for file in batch:
                try:
                    images[file] = load_photograph(folder / file)
                except UnreadableError as error:
                    problems[file] = str(error)
            found = list(encoder.images(list(images.values()))) if images else []
            vectors = dict(zip(images, found, strict=True))
            for file in batch:
                # A name need not be UTF-8 on disk, but it must be in the output.
                name = file.encode(errors="replace").decode()
                yield {"file": name, "vector": vectors.get(file), "problem": problems.get(file)}
            bar.update(len(batch))
