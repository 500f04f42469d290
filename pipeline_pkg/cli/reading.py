"""A command's sentences, a part at a time."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.streaming import chunks
from pipeline_pkg.doc import Sentence
from pipeline_pkg.io.reading import read_sentences
from pipeline_pkg.io.records import Request, tiers_in

# Enough to fill batches of each length, and few enough to keep memory flat
CHUNK_CHARACTERS, LONGEST_LINE = 100_000, 1_000_000


def request_of(arguments: Namespace) -> Request:
    beside: dict[str, Any] = {
        name: vars(arguments).get(name) for name in ("translations", "glosses")
    }
    request = Request(arguments.file, arguments.input_format, **beside)
    is_running = vars(arguments).get("split_sentences") or None
    return request._replace(tiers=tiers_in(arguments.tiers or ""), is_running=is_running)


def read_chunks(arguments: Namespace) -> Iterator[list[Sentence]]:
    """Yield the input in parts. Scores grow with a length squared, so long lines weigh more."""
    found = read_sentences(request_of(arguments), is_strict=True)
    return chunks(
        map(partial(_checked, arguments.file), found),
        CHUNK_CHARACTERS,
        lambda s: (size := len(s.text) + 5) * (1 + size // 500),
    )


def _checked(path: Path, sentence: Sentence) -> Sentence:
    if len(sentence.text) > LONGEST_LINE:
        problem = f"it has over {LONGEST_LINE:,} characters. Give a sentence a line."
        raise InputError.at(path, sentence.line, problem)
    return sentence
