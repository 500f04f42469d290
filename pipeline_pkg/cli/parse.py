"""`groundgram parse`: a sentence a line in, a parse for each out."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from pipeline_pkg.cli.streaming import chunks
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.frames import Frame
from pipeline_pkg.core.hardware import find_device, use_threads
from pipeline_pkg.core.punctuation import word_positions
from pipeline_pkg.formats.grounding.frames import read_frame_lines
from pipeline_pkg.formats.text import read_lines
from pipeline_pkg.formats.trees.writers import FORMATS
from pipeline_pkg.models.text_parser import TextParser

# Enough lines to fill batches of each length, and few enough to keep memory flat.
CHUNK_LINES = 4096


def main(arguments: Namespace) -> int:
    use_threads(arguments.threads)
    model = TextParser(
        arguments.model, find_device(arguments.device), bool(arguments.frames), arguments.encoder
    )
    tokenise = str.split if arguments.tokenized else model.tokenise
    write = FORMATS[arguments.format]

    numbered = enumerate(_with_frames(arguments.file, arguments.frames), 1)
    for chunk in chunks(numbered, CHUNK_LINES):
        lines = [tokenise(line) for _, (line, _) in chunk]
        frames = [frame for _, (_, frame) in chunk]
        parses = model.parse(lines, frames, arguments.decoder, arguments.priors)
        for (number, _), tokens, found in zip(chunk, lines, parses, strict=True):
            if found.is_fallback():
                print(
                    f"groundgram: warning: line {number} has {len(word_positions(tokens))} words, "
                    f"is over the limit of {model.parser.limit}, and gets a flat parse marked "
                    "FALLBACK.",
                    file=sys.stderr,
                )
            print(write(tokens, found))
        sys.stdout.flush()
    return 0


def _with_frames(text: Path, frames: Path | None) -> Iterator[tuple[str, Frame | None]]:
    if frames is None:
        yield from ((line, None) for line in read_lines(text))
        return
    remedy = "Give a line for each sentence, and leave it empty where there is no frame."
    supplied = read_frame_lines(frames)
    for number, line in enumerate(read_lines(text), 1):
        try:
            yield line, next(supplied)
        except StopIteration:
            raise InputError(f"{frames} ends before sentence {number}. {remedy}") from None
    if any(supplied):
        raise InputError(f"{frames} has more frames than there are sentences. {remedy}")
