"""An encoder that remembers its last run, as a new example changes few sentences' words."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.numpy import load, save

from pipeline_pkg.base.files import atomic, digest_of
from pipeline_pkg.parser.encoder import PROBE, TextEncoder
from pipeline_pkg.parser.statistics.text import Array

# Tokens. Of a larger text, only the start is kept.
_REMEMBERED = 40_000


class RememberingEncoder(TextEncoder):
    """`memo` is a file that may be deleted at any time."""

    def __init__(self, name: str, device: torch.device, precision: str, memo: Path | None) -> None:
        super().__init__(name, device, precision)
        self._memo, self._known, self._used, self._size = (
            memo,
            dict[str, Array](),
            dict[str, Array](),
            0,
        )
        # Another encoder, precision or device gives other vectors for these.
        self._kind = digest_of(super().encode([PROBE])[0].tobytes())
        with suppress(OSError, SafetensorError):
            self._known = load(memo.read_bytes()) if memo else {}

    def encode(self, sentences: Sequence[Sequence[str]], threads: int = 1) -> list[Array]:
        keys = [digest_of([self._kind, list(forms)])[:24] for forms in sentences]
        new = {k: forms for k, forms in zip(keys, sentences, strict=True) if k not in self._known}
        found = self._known | dict(
            zip(new, super().encode(list(new.values()), threads), strict=True)
        )
        for key in (key for key in keys if self._size < _REMEMBERED and key not in self._used):
            self._used[key], self._size = found[key], self._size + len(found[key])
        return list(map(found.__getitem__, keys))

    def keep(self) -> None:
        if self._memo:
            with atomic(self._memo) as partial:
                partial.write_bytes(save(self._used))
