"""A frozen multilingual encoder, of which only the lower layers run."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, pairwise
from typing import Self

import numpy as np
import torch
from torch import nn

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.streaming import parts
from pipeline_pkg.doc.words import in_sentence_case, unescape
from pipeline_pkg.io.pretrained import loading_encoder, text_files
from pipeline_pkg.parser.bert import Bert
from pipeline_pkg.parser.pieces import Pieces
from pipeline_pkg.parser.quantised import QuantisedLinear, can_quantise
from pipeline_pkg.parser.statistics.text import Array

# The layers that run, and how many of the last of them are averaged
LAYERS, AVERAGED = 8, 3
# Encoded to tell one encoder from another
PROBE = ["1", "x", "?", "\u03b1\u03b2"]
_BATCH_PIECES = {"cpu": 512}
# The rest of a longer word, such as an address, is cut off.
_WORD_PIECES = 24
# Twice what 8-bit integers change of the probe's vectors, as a share of their spread
_ROUNDING = 0.3


class TextEncoder:
    """The encoder in a folder, or of a name on Hugging Face. No code is run from either."""

    def __init__(self, name: str, device: torch.device, precision: str = "float32") -> None:
        self.name, self._device = name, device
        with loading_encoder(name):
            weights, config, pieces = text_files(name)
            prepare = partial(_prepared, device, precision)
            model = Bert(weights, json.loads(config.read_bytes()), LAYERS, prepare)
            self._model, self._pieces = model.to(device).eval(), Pieces(pieces)
        self._window = len(self._model.places) - 2

    def encode(self, sentences: Sequence[Sequence[str]], threads: int = 1) -> list[Array]:
        """Return [token, width] for each sentence: the mean of each token's pieces.

        Each of `threads` takes whole batches, which scales better than sharing a matrix product.
        """
        windows = [
            (i, w) for i, tokens in enumerate(self._cut(sentences)) for w in self._windows(tokens)
        ]
        sizes = [sum(map(len, window)) + 2 for _, window in windows]
        order = sorted(range(len(windows)), key=lambda index: -sizes[index])
        batches = list(parts(order, _BATCH_PIECES.get(self._device.type, 2**14), sizes.__getitem__))
        with ThreadPoolExecutor(threads) as pool:
            results = pool.map(lambda batch: self._run([windows[i][1] for i in batch]), batches)
            encoded = dict(zip(chain(*batches), chain(*results), strict=True))
        found = [[np.zeros((0, self._model.width), np.float16)] for _ in sentences]
        for index, (sentence, _) in enumerate(windows):
            found[sentence].append(encoded[index])
        return list(map(np.concatenate, found))

    def segment(self, text: str) -> list[str]:
        """Cut a text that has no spaces at the encoder's own pieces, which are nearly words."""
        ends = sorted({0, *self._pieces.cut([text])[0].ends, len(text)})
        return [text[start:end] for start, end in pairwise(ends)]

    def checked(self, vectors: torch.Tensor, expected: str | None) -> Self:
        """Refuse any encoder but the one that gave those vectors for PROBE."""
        found, probe = self.encode([PROBE])[0].astype(float), vectors.double().cpu().numpy()
        if found.shape != probe.shape or (found - probe).std() > _ROUNDING * probe.std(0).mean():
            raise InputError(
                f"{self.name} is not {expected}, which the networks were trained to read. Give "
                "a copy of that, or --encoder none, or rebuild the networks with the preset cues."
            )
        return self

    def _cut(self, sentences: Sequence[Sequence[str]]) -> list[list[list[int]]]:
        """Return each token's pieces."""
        sentences = list(map(in_sentence_case, sentences))
        words = list(set(chain(*sentences)))
        # As a word within a sentence, which some tokenisers mark by the space before it
        cuts = self._pieces.cut([f" {unescape(word)[:200]}" for word in words])
        ids = (cut.ids[:_WORD_PIECES] or [self._pieces.unknown] for cut in cuts)
        known = dict(zip(words, ids, strict=True))
        return [[known[token] for token in tokens] for tokens in sentences]

    def _windows(self, tokens: list[list[int]]) -> list[list[list[int]]]:
        """Cut a sentence that is too long for the model between two tokens."""
        windows: list[list[list[int]]] = []
        room = 0
        for pieces in tokens:
            if len(pieces) > room:
                windows.append([])
                room = self._window
            windows[-1].append(pieces)
            room -= len(pieces)
        return windows

    @torch.inference_mode()
    def _run(self, windows: list[list[list[int]]]) -> list[Array]:
        first, last = self._pieces.first, self._pieces.last
        layers = self._model([[first, *chain(*window), last] for window in windows])
        # The marks at each end of a window count as tokens, and are then left out.
        sizes = np.array([size for window in windows for size in (1, *map(len, window), 1)])
        tokens = torch.from_numpy(np.repeat(np.arange(len(sizes)), sizes))
        states = torch.stack(layers[-AVERAGED:]).mean(0).cpu()
        sums = states.new_zeros(len(sizes), states.shape[1]).index_add_(0, tokens, states)
        means = (sums / torch.from_numpy(sizes)[:, None]).half()
        return [part[1:-1].numpy() for part in means.split([len(w) + 2 for w in windows])]


def _prepared(device: torch.device, precision: str, part: nn.Module) -> nn.Module:
    is_allowed = device.type == "cpu" and precision == "auto"
    if is_allowed and isinstance(part, nn.Linear) and can_quantise(part):
        return QuantisedLinear(part)
    return part
