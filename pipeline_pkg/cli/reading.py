"""A command's sentences, a part at a time."""

from argparse import Namespace
from collections.abc import Iterator

from pipeline_pkg.base.streaming import chunks
from pipeline_pkg.doc import Sentence
from pipeline_pkg.io.reading import read_sentences
from pipeline_pkg.io.records import Request

# Enough to fill batches of each length, and few enough to keep memory flat
CHUNK_CHARACTERS = 100_000


def request_of(arguments: Namespace) -> Request:
    return Request(arguments.file, arguments.input_format)


def read_chunks(arguments: Namespace) -> Iterator[list[Sentence]]:
    """A sentence weighs more the longer it is, as its scores grow with the square of its length."""
    found = read_sentences(request_of(arguments), is_strict=True)
    return chunks(found, CHUNK_CHARACTERS, lambda s: (size := len(s.text) + 5) * (1 + size // 500))
