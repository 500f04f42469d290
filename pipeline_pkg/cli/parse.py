"""`groundgram parse`: sentences in, a parse for each out."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from itertools import count, islice, repeat

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.hardware import find_device, release_freed_memory, use_threads
from pipeline_pkg.cli.reading import read_chunks, request_of
from pipeline_pkg.doc.frames import Frame
from pipeline_pkg.io.grounding.frames import read_frame_lines
from pipeline_pkg.io.reading import Identifiers, format_of
from pipeline_pkg.io.writers import record
from pipeline_pkg.models.pipeline import Pipeline

# Formats of which brackets would keep too little
_ANNOTATED = ("conllu", "flextext", "eaf", "toolbox", "sigmorphon", "cldf", "tmx")
_FRAMES = "Give a line for each sentence, and leave it empty where there is no frame."


def main(arguments: Namespace) -> int:
    path = arguments.frames
    model = Pipeline(arguments.model, find_device(arguments.device), arguments.encoder)
    use_threads(arguments.threads)
    form = arguments.format or (
        "conllu" if format_of(request_of(arguments)) in _ANNOTATED else "brackets"
    )
    if arguments.translations or arguments.glosses:
        model.check_reads_translations()
    supplied: Iterator[Frame | None] = read_frame_lines(path) if path else repeat(None)
    numbers, identify = count(1), Identifiers()
    for chunk in read_chunks(arguments):
        frames = list(islice(supplied, len(chunk)))
        if len(frames) < len(chunk):
            raise InputError(
                f"{path} ends before sentence {next(numbers) + len(frames)}. {_FRAMES}"
            )
        sentences = list(map(model.prepare, chunk, frames, repeat(arguments.tokenized)))
        records = []
        for found, number in zip(
            model.annotate(sentences, arguments.decoder, arguments.priors), numbers, strict=False
        ):
            if found.is_fallback:
                place = f"line {found.line}" if found.line else f"sentence {number}"
                print(
                    f"groundgram: warning: {place} has {len(found.words)} words, is over the limit "
                    f"of {model.parser.limit}, and gets a flat parse marked FALLBACK.",
                    file=sys.stderr,
                )
            records.append(record(form, identify(found, number) if form == "conllu" else found))
        print("".join(records), end="", flush=True)
        release_freed_memory()
    if path and any(supplied):
        raise InputError(f"{path} has more frames than there are sentences. {_FRAMES}")
    return 0
