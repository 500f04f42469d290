"""The stages that run the preset `text` on many treebanks."""

import json
import logging
import os
import subprocess
from pathlib import Path
from random import Random
from typing import Any

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import write_lines
from pipeline_pkg.doc import Sentence
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.io.conllu_writer import write_conllu
from pipeline_pkg.io.treebanks import PHRASES
from pipeline_pkg.parser.pretrain.morphology import cipher
from pipeline_pkg.store.networks import read_adaptation
from pipeline_pkg.store.parquet import kind_of
from pipeline_pkg.store.results import LANGUAGE_SCORES, SCORES, SMALL_LANGUAGE_SCORES

log = logging.getLogger(__name__)

# The longest sentences that are scored
MAX_WORDS = 40


def run_on_treebank(
    corpus: str,
    role: str,
    condition: str,
    config: dict[str, Any],
    treebank: list[Path],
    scores: Path,
    out: Path,
    python: Path,
    package: Path,
    source: str = "",
) -> None:
    """Run the preset `text` on a treebank's words, as a user would, and keep the scores.

    The first file is scored. `condition` is plain, enciphered, or unseen to leave that out.
    `source` is a digest of the package: the inner run decides what a change to that rebuilds.
    """
    files = _enciphered(treebank, out / "enciphered") if condition == "enciphered" else treebank
    scoring = ["kim", "--test-trees"] if role == PHRASES else ["ud", "--test-deps"]
    text = ["--text", *files[condition == "unseen" :], "--protocol", *scoring, files[0]]
    run_inside(
        out, config, [*text, "--max-words", MAX_WORDS, "--", "scores.parquet"], python, package
    )
    reader = out / "artifacts/readers" / config["experiments"][0]
    familiarity = read_adaptation(reader).familiarity if reader.is_dir() else None
    labels = {"corpus": corpus, "role": role, "condition": condition, "familiarity": familiarity}
    LANGUAGE_SCORES.write(scores, (found | labels for found in SCORES.rows(out / "scores.parquet")))
    log.info("The run is in %s", out)


def run_inside(
    out: Path, config: dict[str, Any], arguments: list[Any], python: Path, package: Path
) -> None:
    """Run `groundgram run` on one core, with its own folder."""
    write_lines(out / "settings.yaml", [json.dumps(config)])
    command = [python, "-m", "pipeline_pkg", "run", "--out", out, "--config", out / "settings.yaml"]
    command += ["--fresh", "--cores", "1", *arguments]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(package), os.getenv("PYTHONPATH", "")])
    }
    with (out / "run.log").open("w") as file:
        if subprocess.run(
            list(map(str, command)), env=environment, stdout=file, stderr=file
        ).returncode:
            raise InputError(f"The run in {out} failed. The end of {file.name} says why.")


def _enciphered(files: list[Path], folder: Path) -> list[Path]:
    treebanks = [list(read_treebank(path)) for path in files]
    spell = cipher(
        (form for treebank in treebanks for s in treebank for form in s.forms), Random(0)
    )
    paths = [folder / f"{index}.conllu" for index in range(len(files))]
    for path, sentences in zip(paths, treebanks, strict=True):
        spelt = (Sentence(s.tokens).with_columns(form=map(spell, s.forms)) for s in sentences)
        write_conllu(path, spelt)
    return paths


def gather(runs: list[Path], scores: Path) -> None:
    """Join the treebanks' scores."""
    kind = LANGUAGE_SCORES if kind_of(runs[0]) == LANGUAGE_SCORES.name else SMALL_LANGUAGE_SCORES
    kind.write(scores, (row for path in runs for row in kind.rows(path)))
    log.info("Joined %d runs", len(runs))
