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
from pipeline_pkg.parser.estimation import FOLDS, Trial, folds_of, held_out
from pipeline_pkg.parser.stages.teaching import examples_in_text, parser_to_teach
from pipeline_pkg.parser.statistics.text import Array
from pipeline_pkg.store.parquet import Row
from pipeline_pkg.store.results import ESTIMATE
from pipeline_pkg.store.sentences import write_sentences

log = logging.getLogger(__name__)

ROUNDS = "records/rounds.parquet"
_TEXT_TOKENS = 2500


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
    given, text = examples_in_text(examples, tokens, encodings, _TEXT_TOKENS)
    whole = [at for at, example in enumerate(given) if is_complete(example)]
    if len(whole) < FOLDS:
        ESTIMATE.write(estimate, [])
        write_sentences(parses, [])
        return
    # Any that the text lacks are encoded once.
    pairs = zip(given, parser.dataset(given).sentences, strict=True)
    given = [read._replace(tokens=example.tokens) for example, read in pairs]
    names = [digest_of([(t.form, t.upos, t.head, t.deprel) for t in s.tokens])[:12] for s in given]
    earlier, folds = _rounds(out / ROUNDS, sorted(names)), folds_of(given, whole)
    known, places = set(earlier[-1]["examples"] if earlier else ()), list(chain(*folds))
    gold, old = [given[at] for at in places], [at for at, name in enumerate(names) if name in known]
    now, first = (
        held_out(parser, given, folds, taught, text) for taught in (range(len(given)), ())
    )
    last = held_out(parser, given, folds, old) if old else first
    gains = _right(gold, now)["las"].astype(int) - _right(gold, last)["las"]
    row = _scores(gold, now) | {"gain": 100 * gains.mean(), "gain_margin": _margin(gold, gains)}
    row |= {"trees": len(whole), "added": len(given) - len(old), "examples": sorted(names)}
    for path in (out / ROUNDS, estimate):
        ESTIMATE.write(path, [{"trees": 0} | _scores(gold, first), *earlier, row])
    write_sentences(parses, (s._replace(number=n) for n, s in zip(places, now.parses, strict=True)))
    log.info("Held out %d of %d whole trees", len(places), len(whole))


def _rounds(path: Path, names: list[str]) -> list[Row]:
    """Return the earlier ones. A run with the last one's examples is that round again."""
    rows = []
    with suppress(InputError):
        rows = list(ESTIMATE.rows(path))[1:]
    return rows[:-1] if rows and rows[-1]["examples"] == names else rows


def _right(gold: Sequence[Sentence], trial: Trial) -> dict[str, Array]:
    """Say for each measure which tokens are right."""
    tokens = (chain(*(sentence.tokens for sentence in part)) for part in (gold, trial.parses))
    tags, heads, relations = np.array(
        [
            (a.upos == b.upos, a.head == b.head, universal(a.deprel or "") == b.deprel)
            for a, b in zip(*tokens, strict=True)
        ]
    ).T
    return {"upos": tags, "uas": heads, "las": heads & relations}


def _scores(gold: Sequence[Sentence], trial: Trial) -> Row:
    right = _right(gold, trial)
    shares = {name: trial.expected(is_right) for name, is_right in right.items()}
    return shares | {"words": len(right["las"]), "margin": _margin(gold, right["las"])}


def _margin(gold: Sequence[Sentence], values: Array) -> float:
    """Return half the 95% interval of the tokens' mean, in points, for a sample of sentences."""
    sizes = np.array([len(sentence.tokens) for sentence in gold])
    residues = np.add.reduceat(values - values.mean(), sizes.cumsum() - sizes)
    return float(196 * residues.std(ddof=1) * len(sizes) ** 0.5 / sizes.sum())
