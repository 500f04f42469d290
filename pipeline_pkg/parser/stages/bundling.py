"""The stage that gathers the pretrained networks, calibrates them, and credits their sources."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
import torch

from pipeline_pkg.base.files import atomic, write_lines
from pipeline_pkg.base.hardware import use_threads
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.encoder import PROBE, TextEncoder
from pipeline_pkg.parser.ensemble import ENCODER, Ensemble
from pipeline_pkg.parser.interlinear.translator import Translator
from pipeline_pkg.parser.pretrain.calibrating import Trial, fit_calibration, trials_of
from pipeline_pkg.parser.pretrain.episodes import gold_of
from pipeline_pkg.parser.pretrain.evidence import read_versions
from pipeline_pkg.parser.pretrain.trees import up_to, words_of
from pipeline_pkg.parser.pretrain.views import (
    ENCIPHERED,
    PLAIN,
    View,
    read_views,
)
from pipeline_pkg.parser.self_training import confidence
from pipeline_pkg.parser.statistics.counting import count
from pipeline_pkg.store.evidence import SOURCE_EVIDENCE
from pipeline_pkg.store.model import CARD
from pipeline_pkg.store.networks import Description

log = logging.getLogger(__name__)

_CARD = """\
# The parser's networks

{count} small networks that score dependencies, phrases, tags and relations in a language that they
have not seen. They are **trained on the gold trees of the treebanks below**, with their
translations and glosses, and on synthetic languages, made-up glosses and generated captions
made from those. The last is for captions.
{encoder}

`groundgram run --preset cues` rebuilds them. docs/method/parser.md has the method and the
limits, and docs/results.md the scores.

**Licence:** {licence}

## Sources

Each is a treebank of [Universal Dependencies](https://universaldependencies.org), and the work of
the contributors who are named in its repository.

| Treebank | Licence | Source |
|---|---|---|"""
_CENTRE_WORDS = 4000


def bundle(
    networks: list[Path],
    views: list[Path],
    credits: dict[str, list[str]],
    encoder: str | Path | None,
    folder: Path,
    evidence: Sequence[Path] = (),
    translator: Path | None = None,
) -> None:
    """Gather the networks into one folder, with a card. The one for captions comes last."""
    use_threads(1)
    fitted, versions = list(map(Ensemble.load, networks)), {path.stem: path for path in evidence}
    # A folder's place on this machine is nobody else's business.
    name = encoder.name if isinstance(encoder, Path) else encoder
    helper = Translator(Ensemble.load(translator).members[0]) if translator else None
    description = Description([], name, list(credits), (0, 1))
    ensemble = Ensemble([one.members[0] for one in fitted], description, helper).eval()
    if encoder and helper:
        model = TextEncoder(str(encoder), torch.device("cpu"))
        ensemble.probe[:] = torch.from_numpy(model.encode([PROBE])[0])
        _centre(helper, evidence, model)
        large = (path for path in views if path.stem in fitted[-1].description.sources)
        found = [_confidences(ensemble, read_views(path, True)) for path in large]
        low, high = (round(median(values), 4) for values in zip(*found, strict=True))
        ensemble.description = replace(ensemble.description, confidence=(low, high))
    trials: list[Trial] = []
    for path in views:
        unaware = [
            one.members[0] for one in fitted[:-1] if path.stem not in one.description.sources
        ]
        if unaware:
            given = read_versions(versions[path.stem]) if path.stem in versions else ()
            trials += trials_of(
                ensemble.with_members(unaware), read_views(path, bool(encoder))[0], given
            )
    ensemble.description = replace(ensemble.description, calibration=fit_calibration(trials))
    with atomic(folder) as partial:
        partial.mkdir()
        ensemble.save(partial)
        write_lines(partial / CARD, _card(ensemble, credits))
    log.info("Calibrated on %d parses of sources that were left out", len(trials))


def _centre(translator: Translator, evidence: Sequence[Path], encoder: TextEncoder) -> None:
    """Give it the mean encodings of a sample of the sources' glosses and translations."""
    for centre, column in zip(translator.centres, ("glossed", "translation"), strict=True):
        lines = [
            words
            for path in evidence
            for words in SOURCE_EVIDENCE.table(path, column)[column].to_pylist()
            if words
        ]
        if lines:
            sample = lines[:: sum(map(len, lines)) // _CENTRE_WORDS + 1]
            centre[:] = torch.from_numpy(np.concatenate(encoder.encode(sample)).mean(0, np.float32))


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
    is_open = all(
        re.fullmatch(r"CC BY(-SA)? [34]\.0|CC0.*", licence) for licence, _ in credits.values()
    )
    reading = f"{len(ensemble.having([ENCODER]))} of them read the pretrained encoder `{encoder}`."
    reading += "\nOne more parses translations and glosses through it."
    head = _CARD.format(
        count=len(ensemble.members),
        encoder=reading if encoder else "They read no pretrained encoder.",
        licence="[CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/)."
        if is_open
        else "whatever the licences of the sources allow.",
    )
    return [head, *(f"| {name} | {' | '.join(cells)} |" for name, cells in credits.items())]
