"""The stages that train the networks on treebanks of other languages."""

import gc
import logging
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from random import Random

import torch

from pipeline_pkg.base.hardware import find_device, has_bfloat16, use_threads
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.parser.encoder import TextEncoder
from pipeline_pkg.parser.ensemble import CAPTIONS, ENCODER, Ensemble
from pipeline_pkg.parser.interlinear.translator import Translator
from pipeline_pkg.parser.network import Network
from pipeline_pkg.parser.parts import HIDDEN, Purpose
from pipeline_pkg.parser.pretrain.curricula import (
    from_captions,
    from_evidence,
    from_words,
    left_out,
)
from pipeline_pkg.parser.pretrain.evidence import aligned_versions, read_versions, write_versions
from pipeline_pkg.parser.pretrain.fitting import fit
from pipeline_pkg.parser.pretrain.trees import up_to, words_of
from pipeline_pkg.parser.pretrain.views import (
    read_source,
    read_views,
    versions,
    write_views,
)
from pipeline_pkg.store.networks import Description, Shape

log = logging.getLogger(__name__)

_CAPTION_HIDDEN = 80


def make_views(
    name: str,
    treebank: list[Path],
    views: Path,
    encoder: str | Path | None,
    tokens: int,
    varied: bool = True,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """Make a source treebank's views, and encode the start of each.

    `tokens` of the plain view are encoded, and fewer of the others, if it is `varied`.
    """
    use_threads(1)
    made = islice(versions(read_source(treebank), Random(name)), None if varied else 1)
    model = TextEncoder(str(encoder), find_device(device), "auto") if encoder else None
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
    """Train one new network, which reads statistics, the encoder or captions."""
    use_threads(1)
    sources = {path.stem: read_views(path, evidence == ENCODER) for path in views}
    draw = (from_captions if evidence == CAPTIONS else from_words)(sources)
    torch.manual_seed(seed := 2 * number + (evidence == ENCODER))
    start = Network(Shape(_CAPTION_HIDDEN if evidence == CAPTIONS else HIDDEN, {}, {}))
    _prepare_to_train()
    _save(fit(start, draw, tokens, seed, f"{evidence}/{number}", evidence), network, list(sources))


def fit_further(
    first: Path,
    views: list[Path],
    number: int,
    tokens: int,
    network: Path,
    evidence: Sequence[Path] = (),
) -> None:
    """Train a network further, on the small sources too, with their translations and glosses."""
    use_threads(1)
    ensemble = Ensemble.load(first)
    [start], large = ensemble.members, ensemble.description.sources
    has_encoder = ENCODER in start.features
    unseen = left_out(number, [path.stem for path in views], large)
    sources = {p.stem: read_views(p, has_encoder) for p in views if p.stem not in unseen}
    versions = {p.stem: list(read_versions(p)) for p in evidence if p.stem not in unseen}
    draw, seed = from_evidence(sources, versions, large), 100 + 2 * number + has_encoder
    _prepare_to_train()
    _save(fit(start, draw, tokens, seed, first.name, "evidence"), network, list(sources))


def _prepare_to_train() -> None:
    # The collector would walk millions of nodes again and again.
    gc.freeze()
    if has_bfloat16():
        torch.set_float32_matmul_precision("medium")


def _save(network: Network, folder: Path, sources: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    Ensemble([network], Description([], None, sources, (0, 1))).save(folder)
    log.info("Trained on %d treebanks", len(sources))


def align_source(
    name: str,
    treebank: list[Path],
    views: Path,
    translator: Path,
    evidence: Path,
    encoder: str | Path,
    device: str = "cpu",
) -> None:
    """Parse and align a source's translations and glosses, if it has any."""
    use_threads(1)
    sentences = [sentence for path in treebank for sentence in read_treebank(path)]
    network = Ensemble.load(translator).members[0].to(find_device(device))
    model = TextEncoder(str(encoder), network.device, "auto")
    view = read_views(views, True)[0]
    write_versions(
        evidence, aligned_versions(view, sentences, model, Translator(network), Random(name))
    )
    log.info("Encoder: %s", encoder)
