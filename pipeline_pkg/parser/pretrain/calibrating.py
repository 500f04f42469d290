"""Fit how far a head's probability can be trusted, on sources that the networks never saw."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from pipeline_pkg.doc import PUNCTUATION
from pipeline_pkg.doc.evidence import Evidence
from pipeline_pkg.parser.adaptation import adapt
from pipeline_pkg.parser.calibration import kind_of, log_odds
from pipeline_pkg.parser.ensemble import Ensemble
from pipeline_pkg.parser.pretrain.episodes import gold_of
from pipeline_pkg.parser.pretrain.evidence import Version
from pipeline_pkg.parser.pretrain.fieldwork import part_of
from pipeline_pkg.parser.pretrain.trees import up_to, words_of
from pipeline_pkg.parser.pretrain.views import PLAIN, View
from pipeline_pkg.parser.statistics.counting import count
from pipeline_pkg.store.networks import Calibration

_KINDS = ((), ("translation",), ("gloss",), ("gloss", "translation"))
_TOKENS, _ROUNDS, _FEWEST = 2000, 3, 100
# The share of languages that the stated range of accuracy holds for
_COVERED = 0.8


class Trial(NamedTuple):
    """The parse of one source with one kind of evidence."""

    kind: str
    familiarity: float
    odds: list[float]  # of each word's head
    hits: list[bool]


def trials_of(ensemble: Ensemble, view: View, versions: Iterable[Version]) -> Iterator[Trial]:
    """Parse a source as a user's text, with each kind of real evidence that it has."""
    has_vectors = len(view.encodings) > 0
    encoded = [tree for tree in view.trees if tree[0].row >= 0 or not has_vectors]
    plain = (PLAIN, encoded, [Evidence()] * len(encoded))
    _, trees, found = next((version for version in versions if version[0] == PLAIN), plain)
    tables, trees = count(words_of(trees)), up_to(trees, _TOKENS)
    gold = gold_of(trees, view.encodings if has_vectors else None)
    for kinds in _KINDS:
        name = "+".join(kinds) or kind_of(None)
        sentences = [
            s.with_tokens(s.tokens)._replace(
                evidence=part_of(evidence, kinds, range(len(s.tokens)))
            )
            for s, evidence in zip(gold, found, strict=False)
        ]
        scored = [s for s in sentences if kind_of(s.evidence) == name and len(s.words) > 1]
        if sum(len(sentence.words) for sentence in scored) < _FEWEST:
            continue
        parser = adapt(ensemble, tables, sentences, "content", _ROUNDS)
        pairs = [
            (log_odds(guess.head_probability or 0), guess.head == right.head)
            for parse, sentence in zip(parser.annotate(scored, "mbr", True), scored, strict=True)
            for guess, right in zip(parse.tokens, sentence.tokens, strict=True)
            if right.upos != PUNCTUATION
        ]
        yield Trial(name, parser.adaptation.familiarity or 0, *map(list, zip(*pairs, strict=True)))


def fit_calibration(trials: Sequence[Trial]) -> dict[str, Calibration]:
    """Fit a line for each kind of evidence. Few sources have glosses, so all share one slope."""
    kinds = sorted({trial.kind for trial in trials})
    if len({hit for trial in trials for hit in trial.hits}) < 2:
        return {}

    def rows(trial: Trial) -> np.ndarray:
        fixed = [min(max(trial.familiarity, 0), 1), *(trial.kind == kind for kind in kinds)]
        return np.array([[odds, *fixed] for odds in trial.odds])

    # Each trial counts alike, and the kinds' intercepts are drawn together.
    weights = np.concatenate([[10 / len(trial.hits)] * len(trial.hits) for trial in trials])
    scale = np.array([30, 30, *[1] * len(kinds)])
    model = LogisticRegression(max_iter=1000).fit(
        np.vstack(list(map(rows, trials))) * scale,
        np.concatenate([t.hits for t in trials]),
        weights,
    )
    slope, familiarity, *shifts = (model.coef_[0] * scale).tolist()
    gaps = [model.predict_proba(rows(t) * scale)[:, 1].mean() - np.mean(t.hits) for t in trials]
    spread = float(np.quantile(np.abs(gaps), _COVERED))
    return {
        kind: Calibration(
            *(round(n, 4) for n in (slope, model.intercept_.item() + shift, familiarity, spread))
        )
        for kind, shift in zip(kinds, shifts, strict=True)
    }
