"""The stage that says how good the parser is, and what the last round of corrections added."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import digest_of
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.drafts import is_complete
from pipeline_pkg.doc.universal import universal
from pipeline_pkg.parser.estimation import FOLDS, folds_of, held_out
from pipeline_pkg.parser.stages.teaching import examples_in_text, parser_to_teach
from pipeline_pkg.parser.statistics.text import Array
from pipeline_pkg.store.parquet import Row
from pipeline_pkg.store.results import ESTIMATE
from pipeline_pkg.store.sentences import write_sentences

log = logging.getLogger(__name__)

ROUNDS = "records/rounds.parquet"


def estimate(
    examples: Path,
    reader: Path,
    tokens: Path,
    estimate: Path,
    parses: Path,
    out: Path,
    encodings: Sequence[Path] = (),
    encoder: str | Path | None = None,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """Add a row to the earlier rounds', which OUT/records keeps. `parses` are the held-out ones.

    The same trees are parsed with the last round's examples and without, and with none at all.
    """
    parser = parser_to_teach(reader, encoder, device, threads)
    given = examples_in_text(examples, tokens, encodings)[0]
    whole = [at for at, example in enumerate(given) if is_complete(example)]
    rows, now = list[Row](), list[Sentence]()
    if len(whole) >= FOLDS:
        # Any that the text lacks are encoded once.
        pairs = zip(given, parser.dataset(given).sentences, strict=True)
        given = [read._replace(tokens=example.tokens) for example, read in pairs]
        names = [
            digest_of([(t.form, t.upos, t.head, t.deprel) for t in s.tokens])[:12] for s in given
        ]
        earlier = _rounds(out / ROUNDS, sorted(names))
        known, folds = set(earlier[-1]["examples"] if earlier else ()), folds_of(given, whole)
        gold = [given[at] for at in chain(*folds)]
        old = [at for at, name in enumerate(names) if name in known]
        now, first = (held_out(parser, given, folds, taught) for taught in (range(len(given)), ()))
        last = held_out(parser, given, folds, old) if old else first
        row = _scores(gold, now) | _gain(_counts(gold, now), _counts(gold, last))
        row |= {"trees": len(whole), "added": len(given) - len(old), "examples": sorted(names)}
        rows = [{"trees": 0} | _scores(gold, first), *earlier, row]
        ESTIMATE.write(out / ROUNDS, rows)
        now = [parse._replace(number=at) for at, parse in zip(chain(*folds), now, strict=True)]
    ESTIMATE.write(estimate, rows)
    write_sentences(parses, now)
    log.info("Held out %d of %d whole trees", len(now), len(whole))


def _rounds(path: Path, names: list[str]) -> list[Row]:
    """Return the earlier ones. A run with the last one's examples is that round again."""
    rows = []
    with suppress(InputError):
        rows = list(ESTIMATE.rows(path))[1:]
    return rows[:-1] if rows and rows[-1]["examples"] == names else rows


def _counts(gold: Sequence[Sentence], parses: Sequence[Sentence]) -> Array:
    """Return for each sentence its tokens, and those that are right for UPOS, UAS and LAS."""
    return np.array(
        [
            np.sum(
                [
                    (
                        1,
                        a.upos == b.upos,
                        is_right,
                        is_right and universal(a.deprel or "") == b.deprel,
                    )
                    for a, b in zip(right.tokens, parse.tokens, strict=True)
                    for is_right in [a.head == b.head]
                ],
                0,
            )
            for right, parse in zip(gold, parses, strict=True)
        ]
    )


def _scores(gold: Sequence[Sentence], parses: Sequence[Sentence]) -> Row:
    counts = _counts(gold, parses)
    words, *right = counts.sum(0).tolist()
    shares = {name: 100 * n / words for name, n in zip(("upos", "uas", "las"), right, strict=True)}
    return shares | {"words": words, "margin": _margin(counts[:, 3], counts[:, 0])}


def _gain(now: Array, before: Array) -> Row:
    gains = now[:, 3] - before[:, 3]
    return {"gain": 100 * gains.sum() / now[:, 0].sum(), "gain_margin": _margin(gains, now[:, 0])}


def _margin(right: Array, sizes: Array) -> float:
    """Return half the 95% interval of a percentage, for a sample of whole sentences."""
    residues = right - sizes * right.sum() / sizes.sum()
    return float(196 * residues.std(ddof=1) * len(sizes) ** 0.5 / sizes.sum())
