"""Choose the sentences that are most worth correcting next."""

import heapq
import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, repeat
from operator import itemgetter
from pathlib import Path

from pipeline_pkg.artifacts.examples import load_examples
from pipeline_pkg.artifacts.files import digest, write_if_changed
from pipeline_pkg.artifacts.parses import parsed_text
from pipeline_pkg.artifacts.text import places_of_sample
from pipeline_pkg.artifacts.transfer import read_cues
from pipeline_pkg.core.example import by_letters, letters
from pipeline_pkg.core.parse import Parse
from pipeline_pkg.core.sentence import Utterance
from pipeline_pkg.formats.trees.conllu import conllu
from pipeline_pkg.transfer.doubt import doubt

log = logging.getLogger(__name__)

SENTENCES = 50


def run(
    tokens: Path,
    parses: Path,
    review: Path,
    copy: Path,
    parser: str,
    rest: Sequence[Path] = (),
    examples: Path | None = None,
    given: Sequence[Path] = (),
    cues: Path | None = None,
) -> None:
    """`copy` is the user's, which Snakemake must not know of: it deletes a job's outputs.

    `given` names the files that the examples came from.
    """
    done = set(by_letters(load_examples(examples)))

    def candidates() -> Iterator[tuple[Utterance, Parse, float]]:
        text = parsed_text(tokens, parses, places_of_sample(rest))
        for (sentence, parse), own in zip(
            text, read_cues(cues) if cues else repeat(None), strict=False
        ):
            if (key := letters(sentence.tokens)) not in done and _has_posteriors(parse):
                done.add(key)
                yield sentence, parse, doubt(parse, own)

    chosen = heapq.nlargest(SENTENCES, candidates(), key=itemgetter(2))
    records = [conllu(sentence, _with_marks(parse)) for sentence, parse, _ in chosen]
    text = f"# labelled_by = {parser}\n" * bool(records) + "".join(records)
    write_if_changed(review, text)
    target = next(path for path in _names(copy) if _is_ours(path, given))
    write_if_changed(target, text)
    write_if_changed(_record_of(target), digest(target))
    if target != copy:
        log.warning("%s is yours now, so the next sentences to correct are in %s.", copy, target)
    log.info("%d sentences", len(chosen))


def _has_posteriors(parse: Parse) -> bool:
    return any(own is not None for own in parse.head_probabilities or ())


def _with_marks(parse: Parse) -> Parse:
    """The grammar sees no punctuation, so that gets the cues' own probabilities."""
    marks = iter(parse.mark_probabilities or ())
    certainty = [
        next(marks, None) if own is None else own for own in parse.head_probabilities or ()
    ]
    return replace(parse, head_probabilities=certainty)


def _names(first: Path) -> Iterator[Path]:
    yield first
    yield from (first.with_stem(f"{first.stem}-{number}") for number in count(2))


def _record_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.sha256")


def _is_ours(path: Path, given: Sequence[Path]) -> bool:
    """Say whether a file is absent, or is as a run left it and is not one of the examples."""
    if not path.exists():
        return True
    record = _record_of(path)
    is_unchanged = record.is_file() and record.read_bytes() == digest(path).encode()
    return is_unchanged and not any(map(path.samefile, given))
