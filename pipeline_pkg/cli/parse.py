"""`groundgram parse`: a sentence a line in, a parse for each out."""

import io
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from pipeline_pkg.cli.formats import FORMATS
from pipeline_pkg.data.frames import Frame
from pipeline_pkg.data.punctuation import attach_punctuation
from pipeline_pkg.data.settings import MAX_WORDS
from pipeline_pkg.data.words import is_punctuation
from pipeline_pkg.errors import InputError
from pipeline_pkg.models.hardware import find_device, use_threads
from pipeline_pkg.models.parser import parse
from pipeline_pkg.models.storage import load_grounder, load_parser, read_settings
from pipeline_pkg.readers.captions import MAX_CHARACTERS
from pipeline_pkg.readers.frames import read_frame_lines
from pipeline_pkg.readers.text import STANDARD_INPUT, read_lines

# Enough lines to fill batches of each length, and few enough to keep memory flat.
CHUNK_LINES = 4096


def main(arguments: Namespace) -> int:
    use_threads(arguments.threads)
    parser = load_parser(arguments.model, find_device(arguments.device))
    grounder = load_grounder(arguments.model, with_frames=arguments.frames is not None)
    tokenise = str.split if arguments.tokenized else _tokeniser(arguments.model)
    write = FORMATS[arguments.format]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")

    lines = enumerate(_with_frames(arguments.file, arguments.frames), 1)
    is_typed = arguments.file == STANDARD_INPUT and sys.stdin.isatty()
    while chunk := list(islice(lines, 1 if is_typed else CHUNK_LINES)):
        inputs, sentences = [], []
        for number, (line, frame) in chunk:
            tokens = tokenise(line)
            positions = [index for index, token in enumerate(tokens) if not is_punctuation(token)]
            if len(positions) > MAX_WORDS:
                print(
                    f"groundgram: warning: line {number} has {len(positions)} words, over the "
                    f"limit of {MAX_WORDS}, and gets a flat parse marked FALLBACK.",
                    file=sys.stderr,
                )
            inputs.append((tokens, positions))
            sentences.append(grounder.ground([tokens[index] for index in positions], frame))
        parses = parse(parser, sentences, arguments.decoder, arguments.priors)
        for (tokens, positions), found in zip(inputs, parses, strict=True):
            print(write(tokens, attach_punctuation(found, positions, len(tokens))))
        sys.stdout.flush()
    return 0


def _tokeniser(model: Path) -> Callable[[str], list[str]]:
    from pipeline_pkg.readers.tokeniser import make_tokeniser

    tokenise = make_tokeniser(read_settings(model)["language"])
    # spaCy's time grows with the square of a token's length.
    return lambda line: tokenise(line) if len(line) <= MAX_CHARACTERS else line.split()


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
