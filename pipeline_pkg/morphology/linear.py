"""A linear model over cues, which are strings. With a few thousand words, it beats a network."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from pipeline_pkg.tokenise.gaps import digest_of

# By the digest of a cue, what it adds to the score of each label
Weights = Mapping[int, Mapping[str, float]]
# The cue that every row has, and the one label of a ranking
BIAS = RANK = ""
_SMALLEST = 0.005


def scores_of(weights: Weights, cues: Iterable[str]) -> dict[str, float]:
    found: dict[str, float] = defaultdict(float)
    for row in filter(None, map(weights.get, map(digest_of, {*cues, BIAS}))):
        for label, weight in row.items():
            found[label] += weight
    return found


def classifier(rows: Sequence[tuple[Sequence[str], Collection[str]]], closeness: float) -> Weights:
    """Fit each label against the rest, from cues and their labels. It is right where over zero."""
    counts = Counter((frozenset([*cues, BIAS]), frozenset(labels)) for cues, labels in rows)
    answers = {
        label: [label in labels for _, labels in counts]
        for label in sorted({label for _, labels in counts for label in labels})
    }
    # Else a common word would speak for all that end as it does.
    repeats = [count**0.5 for count in counts.values()]
    return _fitted([dict.fromkeys(cues, 1) for cues, _ in counts], answers, closeness, repeats)


def ranking(pairs: Iterable[tuple[Sequence[str], Sequence[str]]], closeness: float) -> Weights:
    """Fit `RANK`, so that the first cues of each pair score more than the second."""
    rows = [
        dict.fromkeys({*better} - {*worse}, sign) | dict.fromkeys({*worse} - {*better}, -sign)
        for at, (better, worse) in enumerate(pairs)
        for sign in [(-1) ** at]
    ]
    answers = {RANK: [at % 2 == 0 for at in range(len(rows))]}
    return _fitted(rows, answers, closeness) if any(rows) and rows[1:] else {}


def _fitted(
    rows: Sequence[Mapping[str, int]],
    answers: Mapping[str, Sequence[bool]],
    closeness: float,
    repeats: Sequence[float] | None = None,
) -> Weights:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.svm import LinearSVC

    if not answers:
        return {}
    names, found = DictVectorizer(), defaultdict[int, dict[str, float]](dict)
    matrix: Any = names.fit_transform(rows)
    # liblinear takes no wider indices.
    matrix.indices, matrix.indptr = matrix.indices.astype("i4"), matrix.indptr.astype("i4")
    digests = list(map(digest_of, names.feature_names_))
    for label, column in answers.items():
        if all(column):
            found[digest_of(BIAS)][label] = 1
            continue
        model = LinearSVC(C=closeness, fit_intercept=False, dual=True, tol=0.01, random_state=0)
        # A fit that stops early is near enough.
        with warnings.catch_warnings(action="ignore"):
            weights = model.fit(matrix, column, repeats).coef_[0]
        for at in (abs(weights) >= _SMALLEST).nonzero()[0].tolist():
            found[digests[at]][label] = round(weights[at].item(), 3)
    return dict(found)
