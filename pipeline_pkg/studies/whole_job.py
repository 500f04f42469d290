"""The stages that score a drafted treebank with the official tools, and that run UDPipe 1."""

import logging
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from udtools import udeval
from udtools.incident import IncidentType
from udtools.validator import Validator

from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.drafts import CORRECTED
from pipeline_pkg.io.conllu import read_conllu, read_treebank
from pipeline_pkg.io.conllu_writer import conllu, write_conllu
from pipeline_pkg.store.published import write_measures
from pipeline_pkg.store.results import ESTIMATE
from pipeline_pkg.studies.peers import parses_in, udpipe
from pipeline_pkg.studies.treebanks import blanked, master_copy

log = logging.getLogger(__name__)

_MEASURES = ["Words", "Lemmas", "UFeats", "UPOS", "UAS", "LAS"]
# A column that the gold leaves empty has no score.
_COLUMNS = {"Lemmas": "lemma", "UFeats": "feats"}


def score(dev: Path, test: Path, notes: Path, scores: Path, estimate: Path | None = None) -> None:
    """Score the part of the drafts that is test, and validate all that the model drafted."""
    gold, drafts = list(read_treebank(test)), list(read_conllu(master_copy(notes), is_ud=False))
    found = _by_udeval(gold, drafts[len(list(read_treebank(dev))) :])
    found["errors"] = _errors([sentence for sentence in drafts if not sentence.comment(CORRECTED)])
    if estimate:
        found["estimate_error"] = abs(list(ESTIMATE.rows(estimate))[-1]["las"] - found["las"])
    write_measures(scores, {"transfer": found})
    log.info("%s", found)


def run_udpipe(dev: Path, test: Path, trees: int, is_raw: bool, scores: Path) -> None:
    """Train UDPipe 1 with its defaults on the first trees of dev, and score it on test."""
    examples, gold = list(read_treebank(dev))[:trees], list(read_treebank(test))
    lines = (f"{s.text}\n" for s in gold) if is_raw else map(conllu, blanked(gold, "words"))
    parses = parses_in(udpipe(examples, is_raw)("".join(lines)))
    found = _by_udeval(gold, parses) | {"trees": len(examples)}
    write_measures(scores, {"udpipe": found})
    log.info("%s", found)


def _by_udeval(gold: Sequence[Sentence], parses: Sequence[Sentence]) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        files = [Path(folder, "gold.conllu"), Path(folder, "parses.conllu")]
        for path, sentences in zip(files, (gold, parses), strict=True):
            write_conllu(path, sentences)
        found = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in files))
    lacking = [name for name, column in _COLUMNS.items() if not any(s.has(column) for s in gold)]
    return {name.lower(): 100 * found[name].f1 for name in _MEASURES if name not in lacking}


def _errors(drafts: Sequence[Sentence]) -> int:
    """Count the validator's, up to level 3."""
    with TemporaryDirectory() as folder:
        write_conllu(path := Path(folder, "drafts.conllu"), drafts)
        state = Validator("ud", 3, output=None).validate_files([str(path)])
    return sum(state.error_counter[IncidentType.ERROR].values())
