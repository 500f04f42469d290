"""A frozen multilingual encoder, of which only the lower layers run."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn.utils.rnn import pad_sequence

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.hardware import has_bfloat16, multiply_in_bfloat16, multiply_with_onednn
from pipeline_pkg.doc.words import in_sentence_case, unescape
from pipeline_pkg.io.pretrained import loading_encoder, text_files
from pipeline_pkg.parser.bert import Bert
from pipeline_pkg.parser.statistics.text import Array

# The layers that run, and how many of the last of them are averaged
LAYERS, AVERAGED = 8, 3
# Encoded to tell one encoder from another
PROBE = ["1", "x", "?", "\u03b1\u03b2"]
_BATCH_PIECES = {"cpu": 768}
# The rest of a longer word, such as an address, is cut off.
_WORD_PIECES = 24


class TextEncoder:
    """The encoder in a folder, or of a name on Hugging Face. No code is run from either."""

    def __init__(self, name: str, device: torch.device, precision: str = "float32") -> None:
        self.name, self._device = name, device
        self._tokeniser, model = _load(name)
        self._model = model.to(device).eval()
        if device.type == "cpu" and precision == "auto" and has_bfloat16():
            multiply_in_bfloat16(self._model)
        elif device.type == "cpu":
            multiply_with_onednn(self._model)
        self._window = len(model.places) - 2
        self._first, self._last = self._tokeniser.encode("").ids
        self._unknown = next(filter(None, map(self._tokeniser.token_to_id, ["<unk>", "[UNK]"])), 0)
        self._pieces = lru_cache(2**17)(self._cut)

    def encode(self, sentences: Sequence[Sequence[str]], threads: int = 1) -> list[Array]:
        """Return [token, width] for each sentence: the mean of each token's pieces.

        Each of `threads` takes whole batches, which scales better than sharing a matrix product.
        """
        windows = [(i, w) for i, tokens in enumerate(sentences) for w in self._windows(tokens)]
        sizes = [sum(map(len, window)) + 2 for _, window in windows]
        order, batches = sorted(range(len(windows)), key=lambda index: -sizes[index]), []
        while order:
            count = max(1, _BATCH_PIECES.get(self._device.type, 2**14) // sizes[order[0]])
            batches.append(order[:count])
            del order[:count]
        with ThreadPoolExecutor(threads) as pool:
            results = pool.map(lambda batch: self._run([windows[i][1] for i in batch]), batches)
            encoded = dict(zip(chain(*batches), chain(*results), strict=True))
        parts = [[np.zeros((0, self._model.width), np.float16)] for _ in sentences]
        for index, (sentence, _) in enumerate(windows):
            parts[sentence].append(encoded[index])
        return list(map(np.concatenate, parts))

    def segment(self, text: str) -> list[str]:
        """Cut a text that has no spaces at the encoder's own pieces, which are nearly words."""
        ends = sorted({end for _, end in self._tokeniser.encode(text).offsets} | {0, len(text)})
        return [text[start:end] for start, end in pairwise(ends)]

    def checked(self, vectors: torch.Tensor, expected: str | None) -> Self:
        """Refuse any encoder but the one that gave those vectors for PROBE."""
        found, probe = self.encode([PROBE])[0].astype(float), vectors.double().cpu().numpy()
        if found.shape != probe.shape or (found - probe).std() > 0.05 * probe.std(0).mean():
            raise InputError(
                f"{self.name} is not {expected}, which the networks were trained to read. Give "
                "a copy of that, or --encoder none, or rebuild the networks with the preset cues."
            )
        return self

    def _cut(self, token: str) -> list[int]:
        # As a word within a sentence, which some tokenisers mark by the space before it
        pieces = self._tokeniser.encode(f" {unescape(token)[:200]}", add_special_tokens=False)
        return pieces.ids[:_WORD_PIECES] or [self._unknown]

    def _windows(self, tokens: Sequence[str]) -> list[list[list[int]]]:
        """Cut a sentence that is too long for the model between two tokens."""
        windows: list[list[list[int]]] = []
        room = 0
        for pieces in map(self._pieces, in_sentence_case(tokens)):
            if len(pieces) > room:
                windows.append([])
                room = self._window
            windows[-1].append(pieces)
            room -= len(pieces)
        return windows

    @torch.inference_mode()
    def _run(self, windows: list[list[list[int]]]) -> list[Array]:
        rows = [torch.tensor([self._first, *chain(*window), self._last]) for window in windows]
        ids = pad_sequence(rows, True, -1)
        layers = self._model(ids.clamp(min=0), ids >= 0)
        encoded = []
        for states, window in zip(
            torch.stack(layers[-AVERAGED:]).mean(0).cpu().numpy(), windows, strict=True
        ):
            sizes = np.array([len(pieces) for pieces in window])
            sums = np.add.reduceat(states[1 : 1 + sizes.sum()], sizes.cumsum() - sizes)
            encoded.append((sums / sizes[:, None]).astype(np.float16))
        return encoded


def _load(name: str) -> tuple[Any, Bert]:
    with loading_encoder(name):
        weights, config, pieces = text_files(name)
        tokeniser = Tokenizer.from_file(str(pieces))
        tokeniser.no_truncation()
        tokeniser.no_padding()
        return tokeniser, Bert(weights, json.loads(config.read_bytes()), LAYERS)
