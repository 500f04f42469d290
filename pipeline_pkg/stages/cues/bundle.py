"""Gather the cue networks into one folder, with a card that credits their sources."""

import logging
import re
from pathlib import Path
from statistics import median

import torch
from safetensors.torch import load_file

from pipeline_pkg.artifacts.files import atomic, write_lines
from pipeline_pkg.artifacts.networks import CARD, Description
from pipeline_pkg.core.hardware import use_threads
from pipeline_pkg.transfer.committee import ENCODER, Committee
from pipeline_pkg.transfer.encoder import PROBE, TextEncoder
from pipeline_pkg.transfer.passage import Passage
from pipeline_pkg.transfer.sources.trees import up_to, words_of
from pipeline_pkg.transfer.sources.views import ENCIPHERED, PLAIN, View, read_views
from pipeline_pkg.transfer.statistics.counting import count

log = logging.getLogger(__name__)

_CARD = """\
# Cue networks

{count} small networks that score dependencies, phrases, tags and relations in a language that they
have not seen. They are **trained on the gold trees of the treebanks below**, and on synthetic
languages and generated captions made from those. The last is for captions.
{encoder}

`groundgram run --preset cues` rebuilds them. docs/transfer.md has the method and the limits, and
docs/results.md the scores.

**Licence:** {licence}

## Sources

Each is a treebank of [Universal Dependencies](https://universaldependencies.org), and the work of
the contributors who are named in its repository.

| Treebank | Licence | Source |
|---|---|---|"""


def run(
    networks: list[Path],
    views: list[Path],
    credits: dict[str, list[str]],
    encoder: str | None,
    folder: Path,
) -> None:
    """`credits` has each treebank's licence and origin."""
    use_threads(1)
    weights = list(map(load_file, networks))
    widths = [own.get("from_encodings.weight", torch.zeros(0, 0)).shape[1] for own in weights]
    captions = sum("from_ratings.weight" in own for own in weights)
    committee = Committee(Description(widths, encoder, list(credits), (0, 1), captions)).eval()
    for member, own in zip(committee.members, weights, strict=True):
        member.load_state_dict(own)
    if encoder:
        committee.probe[:] = torch.from_numpy(
            TextEncoder(encoder, torch.device("cpu")).encode([PROBE])[0]
        )
        found = [_confidences(committee, read_views(path, True)) for path in views]
        low, high = (round(median(own), 4) for own in zip(*found, strict=True))
        committee.description = committee.description._replace(confidence=(low, high))
    with atomic(folder) as partial:
        partial.mkdir()
        committee.save(partial)
        write_lines(partial / CARD, _card(widths, encoder, credits))
    log.info("%s", committee.description)


def _confidences(committee: Committee, views: list[View]) -> list[float]:
    named, found = {view.name: view for view in views}, []
    for _, trees, encodings in (named[ENCIPHERED], named[PLAIN]):
        sentences = words_of(up_to(trees, min(1000, len(encodings))))
        found.append(committee.confidence(Passage(count(sentences), sentences, encodings), ENCODER))
    return found


def _card(widths: list[int], encoder: str | None, credits: dict[str, list[str]]) -> list[str]:
    is_open = all(re.fullmatch(r"CC BY(-SA)? [34]\.0", licence) for licence, _ in credits.values())
    reading = f"{sum(map(bool, widths))} of them read the pretrained encoder `{encoder}`."
    head = _CARD.format(
        count=len(widths),
        encoder=reading if encoder else "They read no pretrained encoder.",
        licence="[CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/)."
        if is_open
        else "whatever the licences of the sources allow.",
    )
    return [head, *(f"| {name} | {' | '.join(own)} |" for name, own in credits.items())]
