"""The stages that train the networks on treebanks of other languages."""

import gc
import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median

import numpy as np
import torch

from pipeline_pkg.base.files import atomic, write_lines
from pipeline_pkg.base.hardware import find_device, use_threads
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.encoder import PROBE, TextEncoder
from pipeline_pkg.parser.ensemble import ENCODER, Ensemble
from pipeline_pkg.parser.parts import Purpose
from pipeline_pkg.parser.pretrain.episodes import gold_of
from pipeline_pkg.parser.pretrain.fitting import fit
from pipeline_pkg.parser.pretrain.trees import up_to, words_of
from pipeline_pkg.parser.pretrain.views import (
    ENCIPHERED,
    PLAIN,
    View,
    read_source,
    read_views,
    versions,
    write_views,
)
from pipeline_pkg.parser.self_training import confidence
from pipeline_pkg.parser.statistics.counting import count
from pipeline_pkg.store.model import CARD
from pipeline_pkg.store.networks import Description

log = logging.getLogger(__name__)

_CARD = """\
# The parser's networks
{count} small networks that score dependencies, phrases, tags and relations in a language that they
have not seen. They are **trained on the gold trees of the treebanks below**, and on synthetic
languages and generated captions made from those. The last is for captions.
{encoder}
`groundgram run --preset cues` rebuilds them. docs/method/parser.md has the method and the
limits, and docs/results.md the scores.
**Licence:** {licence}
## Sources
Each is a treebank of [Universal Dependencies](https://universaldependencies.org), and the work of
the contributors who are named in its repository.
| Treebank | Licence | Source |
|---|---|---|"""


def make_views(
    name: str,
    treebank: list[Path],
    views: Path,
    encoder: str | Path | None,
    tokens: int,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """Make a source treebank's views, and encode the start of each.

    `tokens` of the plain view are encoded, and fewer of the others.
    """
    use_threads(1)
    made = versions(read_source(treebank), Random(name))
    model = TextEncoder(str(encoder), find_device(device)) if encoder else None
    write_views(
        views,
        (
            (
                view,
                trees,
                model.encode(words_of(up_to(trees, share * tokens)), threads) if model else [],
            )
            for view, trees, share in made
        ),
    )
    log.info("Encoder: %s", encoder)


def fit_network(
    views: list[Path], evidence: Purpose, number: int, tokens: int, network: Path
) -> None:
    """Train one network, which reads statistics, the encoder or captions."""
    use_threads(1)
    sources = {path.stem: read_views(path, evidence == ENCODER) for path in views}
    # The collector would walk millions of nodes again and again.
    gc.freeze()
    found = fit(
        sources, tokens, 2 * number + (evidence == ENCODER), f"{evidence}/{number}", evidence
    )
    network.mkdir(parents=True, exist_ok=True)
    Ensemble([found], Description([], None, list(sources), (0, 1))).save(network)
    log.info("Trained on %d tokens, drawn from %d treebanks", tokens, len(sources))


def bundle(
    networks: list[Path],
    views: list[Path],
    credits: dict[str, list[str]],
    encoder: str | Path | None,
    folder: Path,
) -> None:
    """Gather the networks into one folder, with a card that credits each source."""
    use_threads(1)
    members = [Ensemble.load(path).members[0] for path in networks]
    # A folder's place on this machine is nobody else's business.
    name = encoder.name if isinstance(encoder, Path) else encoder
    ensemble = Ensemble(members, Description([], name, list(credits), (0, 1))).eval()
    if encoder:
        ensemble.probe[:] = torch.from_numpy(
            TextEncoder(str(encoder), torch.device("cpu")).encode([PROBE])[0]
        )
        found = [_confidences(ensemble, read_views(path, True)) for path in views]
        low, high = (round(median(values), 4) for values in zip(*found, strict=True))
        ensemble.description = replace(ensemble.description, confidence=(low, high))
    with atomic(folder) as partial:
        partial.mkdir()
        ensemble.save(partial)
        write_lines(partial / CARD, _card(ensemble, credits))
    log.info("%s", ensemble.description)


def _confidences(ensemble: Ensemble, views: list[View]) -> Iterator[float]:
    named = {view.name: view for view in views}
    for _, trees, encodings in (named[ENCIPHERED], named[PLAIN]):
        trees = up_to(trees, min(1000, len(encodings)))
        dataset = Dataset(
            gold_of(trees, encodings), count(words_of(trees)), np.zeros(encodings.shape[1])
        )
        yield confidence(ensemble.voters({ENCODER: 1}), dataset)


def _card(ensemble: Ensemble, credits: dict[str, list[str]]) -> list[str]:
    encoder = ensemble.description.encoder
    is_open = all(re.fullmatch(r"CC BY(-SA)? [34]\.0", licence) for licence, _ in credits.values())
    reading = f"{len(ensemble.having([ENCODER]))} of them read the pretrained encoder `{encoder}`."
    head = _CARD.format(
        count=len(ensemble.members),
        encoder=reading if encoder else "They read no pretrained encoder.",
        licence="[CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/)."
        if is_open
        else "whatever the licences of the sources allow.",
    )
    return [head, *(f"| {name} | {' | '.join(cells)} |" for name, cells in credits.items())]
