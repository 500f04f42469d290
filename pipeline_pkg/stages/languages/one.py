"""Run the preset `text` on a treebank's words, as a user would, and keep the scores."""

import json
import logging
import os
import subprocess
from pathlib import Path
from random import Random
from typing import Any

from pipeline_pkg.artifacts.files import write_if_changed
from pipeline_pkg.artifacts.networks import read_adaptation
from pipeline_pkg.artifacts.results import LANGUAGE_SCORES, SCORES
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.parse import Parse
from pipeline_pkg.core.sentence import Utterance
from pipeline_pkg.formats.treebanks import PHRASES
from pipeline_pkg.formats.trees.conll import read_conll
from pipeline_pkg.formats.trees.conllu import conllu
from pipeline_pkg.transfer.sources.morphology import cipher

log = logging.getLogger(__name__)

# The longest sentences that are scored
MAX_WORDS = 40


def run(
    corpus: str,
    role: str,
    condition: str,
    config: dict[str, Any],
    treebank: list[Path],
    scores: Path,
    python: Path,
    package: Path,
) -> None:
    """The first file is scored. `condition` is plain, enciphered, or unseen to leave that out."""
    out = scores.with_suffix("")
    files = _enciphered(treebank, out / "enciphered") if condition == "enciphered" else treebank
    write_if_changed(out / "settings.yaml", json.dumps(config) + "\n")
    scoring = ["kim", "--test-trees"] if role == PHRASES else ["ud", "--test-deps"]
    command = [
        *(python, "-m", "pipeline_pkg", "run", "--out", out, "--config", out / "settings.yaml"),
        *("--text", *files[condition == "unseen" :], "--protocol", *scoring, files[0]),
        *("--max-words", MAX_WORDS, "--cores", 1, "--", "scores.parquet"),
    ]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(package), os.getenv("PYTHONPATH", "")])
    }
    with (out / "run.log").open("w") as file:
        if subprocess.run(
            list(map(str, command)), env=environment, stdout=file, stderr=file
        ).returncode:
            raise InputError(f"The run on {corpus} failed. The end of {file.name} says why.")
    reader = out / "artifacts/readers" / config["experiments"][0]
    familiarity = read_adaptation(reader).familiarity if reader.is_dir() else None
    labels = {"corpus": corpus, "role": role, "condition": condition, "familiarity": familiarity}
    LANGUAGE_SCORES.write(scores, (found | labels for found in SCORES.rows(out / "scores.parquet")))
    log.info("The run is in %s", out)


def _enciphered(files: list[Path], folder: Path) -> list[Path]:
    treebanks = [[tokens for _, tokens in read_conll(path)] for path in files]
    spell = cipher((t.word for own in treebanks for tokens in own for t in tokens), Random(0))
    paths = [folder / f"{index}.conllu" for index in range(len(files))]
    for path, sentences in zip(paths, treebanks, strict=True):
        records = []
        for number, tokens in enumerate(sentences, 1):
            words, tags, heads, relations = map(list, zip(*tokens, strict=True))
            given = Utterance(number, list(map(spell, words)))
            records.append(conllu(given, Parse([], heads, None, tags, relations)))
        write_if_changed(path, "".join(records))
    return paths
