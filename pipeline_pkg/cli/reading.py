"""A command's sentences, tokenised and in chunks."""

from argparse import Namespace
from collections.abc import Iterator

from pipeline_pkg.cli.streaming import chunks
from pipeline_pkg.core.sentence import Utterance
from pipeline_pkg.formats.utterances import read_utterances
from pipeline_pkg.models.text_parser import TextParser

# Enough lines to fill batches of each length, and few enough to keep memory flat.
CHUNK_LINES = 4096


def read_chunks(arguments: Namespace, model: TextParser) -> Iterator[list[Utterance]]:
    tokenise = str.split if arguments.tokenized else model.tokenise
    for chunk in chunks(read_utterances(arguments.file), CHUNK_LINES):
        yield [own._replace(tokens=own.tokens or tokenise(own.text)) for own in chunk]
