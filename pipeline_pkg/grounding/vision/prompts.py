"""Prompt embeddings, cached for each user because they cost as much as photographs."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import digest, digest_of
from pipeline_pkg.base.progress import Progress
from pipeline_pkg.grounding.vision.encoder import Encoder
from pipeline_pkg.store.images import PROMPTS
from pipeline_pkg.store.parquet import Row

# The cache is saved this often, so that an interrupted run loses little.
_SAVE_EVERY = 128


def embed_prompts(encoder: Encoder, prompts: Sequence[str]) -> list[Row]:
    cache, known = _cache_file(encoder.name), {}
    with suppress(InputError):
        known = {row["prompt"]: row for row in PROMPTS.rows(cache)}
    new = [prompt for prompt in prompts if prompt not in known]
    with Progress(total=len(new), desc="Encoding, once", unit=" prompts", disable=not new) as bar:
        for start in range(0, len(new), encoder.batch_size):
            batch = new[start : start + encoder.batch_size]
            for prompt, vector in zip(batch, encoder.texts(batch), strict=True):
                rarity = encoder.rarity(prompt)
                known[prompt] = {"prompt": prompt, "rarity": rarity, "vector": vector}
            bar.update(len(batch))
            done = start + len(batch)
            if done % _SAVE_EVERY == 0 or done == len(new):
                # A home folder may be read-only, as on some cluster nodes.
                with suppress(OSError):
                    PROMPTS.write(cache, known.values())
    return [known[prompt] for prompt in prompts]


def _cache_file(model: str) -> Path:
    name = digest(Path(model)) if Path(model).is_dir() else digest_of(model)
    return user_cache_path("groundgram") / "prompts" / f"{name[:16]}.parquet"
