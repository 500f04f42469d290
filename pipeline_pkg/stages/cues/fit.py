"""Train one cue network on the sources' gold trees."""

import gc
import logging
from pathlib import Path

from pipeline_pkg.artifacts.weights import save_weights
from pipeline_pkg.core.hardware import use_threads
from pipeline_pkg.transfer.sources.fitting import fit
from pipeline_pkg.transfer.sources.views import read_views

log = logging.getLogger(__name__)


def run(views: list[Path], evidence: str, number: int, tokens: int, network: Path) -> None:
    """`evidence` is statistics, encoder or captions."""
    use_threads(1)
    sources = {path.stem: read_views(path, evidence == "encoder") for path in views}
    # The collector would walk millions of nodes again and again.
    gc.freeze()
    seed = 2 * number + (evidence == "encoder")
    save_weights(
        fit(sources, tokens, seed, f"{evidence}/{number}", evidence == "captions"), network
    )
    log.info("Trained on %d tokens, drawn from %d treebanks", tokens, len(sources))
