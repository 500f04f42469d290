"""The stage that makes the model to use, and to give away."""

import logging
import shutil
from pathlib import Path
from typing import Any

from pipeline_pkg.base.files import atomic, write_lines
from pipeline_pkg.store.model import (
    CARD,
    DIVISION_FILE,
    MORPHOLOGY_FILE,
    READER,
    read_settings,
    write_settings,
)

log = logging.getLogger(__name__)

_HIDDEN = shutil.ignore_patterns(".*")
_CARD = """\
# The model `{name}` of groundgram

Besides its text, it has seen {seen}. All that it gives is model-labelled.

It **holds single words** of that text, and parts of words, with how often they occur and in what
kinds of place. That includes names and rare words, which are listed in no order of the text.
It also holds any dictionary that it was given, and which single words of the translations go with
which parts of words. Of any examples that divide words, it has the contractions, and digests of the
letters around each cut. It has the single words that you have glossed or corrected, with their
glosses, tags and lemmas, and digests of the cues that choose among them. It holds no phrase or
sentence, and no path of the machine that made it.

Parse with `groundgram parse --model FOLDER`. Loading it runs no code from this folder."""
_LICENCE = """
Its networks were trained on the Universal Dependencies treebanks in `reader/networks.json`.
The bundled networks, and so any model made from them, are under CC BY-SA 4.0."""


def publish(
    name: str,
    seen: str,
    parsing: dict[str, Any],
    model: Path,
    trained: Path | None = None,
    reader: Path | None = None,
    settings: dict[str, Any] | None = None,
    letters: str = "",
    division: Path | None = None,
    morphology: Path | None = None,
) -> None:
    """Give a model its decoder, tokeniser, morphology and card, of which none retrains it.

    `reader` is the neural parser. It takes the place of any that a grammar was trained under. With
    nothing `trained`, it is the whole model, and has `settings`.
    """
    values = read_settings(trained) if trained else settings or {}
    # An ensemble has no experiment of its own.
    values.get("experiment", values)["parsing"] = parsing
    with atomic(model) as partial:
        if trained:
            shutil.copytree(trained, partial, ignore=_HIDDEN)
        for place in (list(partial.rglob(READER)) or [partial / READER]) if reader else ():
            shutil.copytree(str(reader), place, ignore=_HIDDEN, dirs_exist_ok=True)
        write_settings(partial, **values | {"letters": letters})
        for path, file in [(division, DIVISION_FILE), (morphology, MORPHOLOGY_FILE)]:
            if path:
                shutil.copyfile(path, partial / file)
        card = [_CARD.format(name=name, seen=seen), *[_LICENCE] * any(partial.rglob(READER))]
        write_lines(partial / CARD, card)
    log.info("Defaults: %s", parsing)
