"""`groundgram parse`: sentences in, a parse for each out."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from itertools import islice, repeat

from pipeline_pkg.cli.reading import read_chunks
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.frames import Frame
from pipeline_pkg.core.hardware import find_device, use_threads
from pipeline_pkg.core.punctuation import word_positions
from pipeline_pkg.formats.grounding.frames import read_frame_lines
from pipeline_pkg.formats.trees.writers import record
from pipeline_pkg.models.text_parser import TextParser

_FRAMES = "Give a line for each sentence, and leave it empty where there is no frame."


def main(arguments: Namespace) -> int:
    use_threads(arguments.threads)
    path = arguments.frames
    model = TextParser(
        arguments.model, find_device(arguments.device), bool(path), arguments.encoder
    )
    supplied: Iterator[Frame | None] = read_frame_lines(path) if path else repeat(None)
    for chunk in read_chunks(arguments, model):
        frames = list(islice(supplied, len(chunk)))
        if len(frames) < len(chunk):
            raise InputError(f"{path} ends before sentence {chunk[len(frames)].number}. {_FRAMES}")
        lines = [given.tokens for given in chunk]
        parses = model.parse(lines, frames, arguments.decoder, arguments.priors)
        records = []
        for given, found in zip(chunk, parses, strict=True):
            if found.is_fallback():
                print(
                    f"groundgram: warning: {'sentence' if given.rows else 'line'} {given.number} "
                    f"has {len(word_positions(given.tokens))} words, is over the limit of "
                    f"{model.parser.limit}, and gets a flat parse marked FALLBACK.",
                    file=sys.stderr,
                )
            default = "conllu" if given.rows else "brackets"
            records.append(record(arguments.format or default, given, found))
        print("".join(records), end="", flush=True)
    if path and any(supplied):
        raise InputError(f"{path} has more frames than there are sentences. {_FRAMES}")
    return 0
