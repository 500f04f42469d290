"""The network that parses translations and glosses. No correction ever changes it."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.evidence import Analysis
from pipeline_pkg.parser.dataset import Dataset, inputs_at, tokens_of
from pipeline_pkg.parser.network import Network
from pipeline_pkg.parser.statistics.tables import Tables
from pipeline_pkg.parser.statistics.text import Array

KINDS = ("gloss", "translation")


class Translator(nn.Module):
    """A network that reads the encoder alone, and so needs no statistics of the other language."""

    centres: Tensor  # the sources' mean encoding for each of KINDS, for a model that has met none

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        width = network.shape.features.get("encoder", [0])[0]
        self.register_buffer("centres", torch.zeros(len(KINDS), width, device=network.device))

    @torch.no_grad()
    def forward(
        self, sentences: Sequence[Sentence], centre: Array, tables: Tables
    ) -> list[Analysis]:
        """Parse sentences that have their encodings. Any `tables` serve, as they are hidden."""
        dataset, network, found = Dataset(sentences, tables, centre), self.network, {}
        arrays = dataset.arrays(network.features)
        for batch in dataset.batches():
            inputs = inputs_at(arrays, tokens_of(dataset.lengths, batch))
            states = network(inputs, torch.ones(len(batch), dtype=torch.bool))
            below = network.features["encoder"].linear(inputs["encoder"].to(network.device))
            arcs = network.outputs["heads"](states, 0)
            relations = network.outputs["relations"](states, 0, arcs.argmax(-1, keepdim=True))
            parts = (
                torch.cat([layer_norm(below, below.shape[-1:]), states.tokens], -1),
                torch.cat([network.outputs["tags"](states), relations[:, :, 0]], -1).exp(),
                arcs.exp(),
            )
            halves = (part.cpu().numpy().astype(np.float16) for part in parts)
            for index, *rows in zip(batch, *halves, strict=True):
                found[index] = Analysis(sentences[index].forms, *rows)
        return [found[index] for index in range(len(sentences))]
