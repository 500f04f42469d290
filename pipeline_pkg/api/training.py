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
from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import digest_of, write_lines
from pipeline_pkg.base.settings import SETTLED_CONFIG
from pipeline_pkg.doc import Sentence
from pipeline_pkg.io.conllu_writer import conllu
from pipeline_pkg.io.records import untokenised
from pipeline_pkg.tokenise.words import NEUTRAL, Tokeniser

# The flags that a folder remembers, and that can be turned off again
_SWITCHES = ("tokenized", "split_sentences", "minimalist")
_LISTS = ("examples", "translations", "glosses")
_ERROR = re.compile(r"^groundgram(?: run)?: error: (.*)", re.MULTILINE | re.DOTALL)


def train(
    sentences: Iterable[str | Sequence[str]], out: str | PathLike[str], **options: Any
) -> Model:
    """Run the workflow in `out`, and return the model of its first experiment and seed.

    Each option is a flag of `groundgram run`, as in `encoder="none"`, `seeds=[1, 2]` or
    `set={"training.epochs": 2}`.
    """
    from pipeline_pkg.config.loading import read_layer
    from pipeline_pkg.config.plan import Plan

    if taken := sorted({"text", "captions"} & options.keys()):
        raise InputError(f"The sentences are the text. Leave out the option {taken[0]}.")
    folder = Path(out).expanduser().absolute()
    flags = [flag for name, value in options.items() for flag in _flags(name, value)]
    _run(["--out", str(folder), *_store(sentences, folder, options), *flags])
    plan = Plan(read_layer(folder / SETTLED_CONFIG))
    if not plan.with_models():
        raise InputError("None of the experiments has a model. Name another, such as transfer.")
    model = folder / "models" / plan.with_models()[0] / str(plan.config.seeds[0])
    return load(model, code=plan.code)


def _store(
    sentences: Iterable[str | Sequence[str]], out: Path, options: Mapping[str, Any]
) -> list[str]:
    """Write them in a format that no content can be mistaken in, and return the flags for that."""
    if isinstance(sentences, str | PathLike):
        raise InputError("Give a list of sentences. For a file, use `groundgram run --text`.")
    given = [item if isinstance(item, str) else list(item) for item in sentences]
    for index, item in enumerate(given):
        parts = [item] if isinstance(item, str) else item
        if not parts or not all(isinstance(part, str) and part.strip() for part in parts):
            raise InputError(
                f"sentences[{index}] is empty, or has a token with no text. Remove it."
            )
    if not given:
        raise InputError("There are no sentences to train on.")
    if any(isinstance(item, list) for item in given):
        language, letters = options.get("language") or NEUTRAL, options.get("letters") or ""
        tokeniser = Tokeniser(language, bool(options.get("tokenized")), letters)
        spaced = (
            [" ".join(form.split()) for form in item] if isinstance(item, list) else item
            for item in given
        )
        found = (
            tokeniser(untokenised(s)) if isinstance(s, str) else Sentence.of(s) for s in spaced
        )
        form, lines = "conllu", [conllu(sentence)[:-1] for sentence in found]
    elif options.get("split_sentences"):
        form, lines = "text", [f"{item}\n" for item in given]
    else:
        form, lines = "jsonl", [json.dumps({"text": item}) for item in given]
    # Named for what it holds, so that it can replace nothing else.
    path = out / "input" / f"sentences-{digest_of(lines)[:12]}.{form.replace('text', 'txt')}"
    try:
        if not path.exists():
            write_lines(path, lines)
    except OSError as error:
        raise InputError(f"Cannot write in {out}: {error.strerror}. Choose another.") from error
    return ["--text", str(path), "--input-format", form]


def _flags(name: str, value: Any) -> Iterator[str]:
    flag = f"--{name.replace('_', '-')}"
    if value is True or (value is False and name in _SWITCHES):
        yield flag if value else f"--no-{flag[2:]}"
    elif isinstance(value, Mapping):
        for key, item in value.items():
            text = _typed(item) if name == "sweep" or key == "language" else _as_yaml(item)
            yield f"{flag}={key}={text}"
    elif name in ("set", "config", "code", *_LISTS) and isinstance(value, list | tuple):
        yield from [f"{flag}={_typed(item)}" for item in value] or [flag] * (name in _LISTS)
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
