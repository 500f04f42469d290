"""`groundgram.train`: the command `run`, on sentences that a program holds."""

import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from pipeline_pkg.api.model import Model, load
from pipeline_pkg.artifacts.files import write_if_changed
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.parse import ROOT, Parse
from pipeline_pkg.core.sentence import Utterance
from pipeline_pkg.formats.tokeniser import NEUTRAL, make_tokeniser
from pipeline_pkg.formats.trees.conllu import conllu
from pipeline_pkg.formats.yaml_text import read_yaml

_ERROR = re.compile(r"^groundgram(?: run)?: error: (.*)", re.MULTILINE | re.DOTALL)


def train(
    sentences: Iterable[str | Sequence[str]], out: str | PathLike[str], **options: Any
) -> Model:
    """Run the workflow in `out`, and return the model of its first experiment and seed.

    Each option is a flag of `groundgram run`, as in `encoder="none"`, `seeds=[1, 2]` or
    `set={"training.epochs": 2}`.
    """
    from pipeline_pkg.config.loading import SETTLED_CONFIG
    from pipeline_pkg.config.plan import Plan

    if taken := sorted({"text", "captions"} & options.keys()):
        raise InputError(f"The sentences are the text. Leave out the option {taken[0]}.")
    folder = Path(out).expanduser().absolute()
    flags = [flag for name, value in options.items() for flag in _flags(name, value)]
    _run(["--out", str(folder), "--text", str(_store(sentences, folder, options)), *flags])
    plan = Plan(read_yaml(folder / SETTLED_CONFIG))
    if not plan.with_models():
        raise InputError("None of the experiments has a model. Name another, such as transfer.")
    return load(folder / "models" / plan.with_models()[0] / str(plan.config.seeds[0]))


def _store(sentences: Iterable[str | Sequence[str]], out: Path, options: Mapping[str, Any]) -> Path:
    """Write them in a format that no content can be mistaken in."""
    if isinstance(sentences, str | PathLike):
        raise InputError("Give a list of sentences. For a file, use `groundgram run --text`.")
    given = [own if isinstance(own, str) else list(own) for own in sentences]
    for index, own in enumerate(given):
        parts = [own] if isinstance(own, str) else own
        if not parts or not all(isinstance(part, str) and part.strip() for part in parts):
            raise InputError(
                f"sentences[{index}] is empty, or has a token with no text. Remove it."
            )
    if not given:
        raise InputError("There are no sentences to train on.")
    if any(isinstance(own, list) for own in given):
        language = NEUTRAL if options.get("language") is None else options["language"]
        tokenise = str.split if options.get("tokenized") else make_tokeniser(language)
        name, records = "sentences.conllu", []
        for number, own in enumerate(given, 1):
            tokens, text = (tokenise(own), own) if isinstance(own, str) else (own, "")
            chain = Parse([], [ROOT, *range(len(tokens) - 1)])  # The run reads only the words.
            records.append(conllu(Utterance(number, tokens, text), chain))
    elif options.get("split_sentences"):
        name, records = "sentences.txt", [f"{own}\n\n" for own in given]
    else:
        name, records = "sentences.jsonl", [json.dumps({"text": own}) + "\n" for own in given]
    try:
        write_if_changed(out / "input" / name, "".join(records))
    except OSError as error:
        raise InputError(f"Cannot write in {out}: {error.strerror}. Choose another.") from error
    return out / "input" / name


def _flags(name: str, value: Any) -> Iterator[str]:
    flag = f"--{name.replace('_', '-')}"
    if value is True:
        yield flag
    elif isinstance(value, Mapping):
        for key, own in value.items():
            text = _typed(own) if name == "sweep" or key == "language" else _as_yaml(own)
            yield f"{flag}={key}={text}"
    elif name in ("set", "config") and isinstance(value, list | tuple):
        yield from (f"{flag}={_typed(own)}" for own in value)
    elif value is not None and value is not False:
        yield f"{flag}={_typed(value)}"


def _typed(value: Any) -> str:
    if isinstance(value, list | tuple | range):
        return ",".join(map(_typed, value))
    return "null" if value is None else str(value)


def _as_yaml(value: Any) -> str:
    return json.dumps(value, default=fspath, ensure_ascii=False)


def _run(arguments: list[str]) -> None:
    """Pass the output on through `sys.stderr`, which a notebook shows."""
    command = [sys.executable, "-m", "pipeline_pkg", "run", *arguments]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as run:
        said = []
        for line in run.stdout or ():
            said.append(line)
            print(line, end="", file=sys.stderr, flush=True)
    if run.returncode:
        cause = _ERROR.search("".join(said))
        raise InputError(cause[1].strip() if cause else f"The run failed:\n{''.join(said[-15:])}")
