"""Learn from examples where words end: a logistic regression on the cues at each place."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.division import Division, Gap
from pipeline_pkg.tokenise.gaps import Cues, Span, cues_between, cues_inside, digest_of
from pipeline_pkg.tokenise.neutral import words_in
from pipeline_pkg.tokenise.words import Tokeniser, key_of, spans_of

# Examples are few and seldom wrong, so they are fitted closely.
_CLOSENESS = 100
# A part of a token, and the words that it stands for
_Part = tuple[str, Sequence[str]]


def is_as_ruled(example: Sentence, rules: Tokeniser) -> bool:
    found = rules(Sentence().with_comment("text", example.text))
    return list(_written(found)) == list(_written(example))


def learn_division(examples: Iterable[Sentence], rules: Tokeniser) -> Division:
    """The tokens of each example have to spell its text."""
    places: list[tuple[Cues, Gap]] = []
    readings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for example in examples:
        text, written = example.text, list(_written(example))
        gaps = {}
        for (start, _), token in zip(spans_of(text, [f for f, _ in written]), written, strict=True):
            parts = _parts(*token)
            for at, (part, words) in enumerate(parts):
                gaps[start] = Gap.BETWEEN_WORDS if at else Gap.BETWEEN_TOKENS
                readings[key_of(part, len(parts) > 1)][tuple(map(str.lower, words))] += 1
                start += len(part)
        places += _places(text, rules.spans(text), gaps)
    usual = {key: counts.most_common(1)[0][0] for key, counts in readings.items()}
    respellings = {
        key: words
        for key, words in usual.items()
        if [key_of(word) for word in words] != words_in(key.removeprefix(" "))
    }
    return Division(_fitted(places), respellings)


def _written(sentence: Sentence) -> Iterator[_Part]:
    return ((token.form, [word.form for word in words]) for token, words in sentence.written)


def _parts(form: str, words: Sequence[str]) -> list[_Part]:
    """Take off the words that a token spells at its edges. The host goes first, as the longer."""
    if len(words) == 1 or list(words) == words_in(form):
        return [(form, words)]
    first, last = (
        len(word) * (len(word) < len(form) and edge(word.lower()))
        for word, edge in [(words[0], form.lower().startswith), (words[-1], form.lower().endswith)]
    )
    if first and first >= last:
        return [(form[:first], words[:1]), *_parts(form[first:], words[1:])]
    return (
        [*_parts(form[:-last], words[:-1]), (form[-last:], words[-1:])] if last else [(form, words)]
    )


def _places(text: str, tokens: Sequence[Span], gaps: dict[int, Gap]) -> Iterator[tuple[Cues, Gap]]:
    for start, end in tokens:
        for at, cues in cues_inside(text[start:end]):
            gap = gaps.get(start + at, Gap.AS_RULED)
            values = {c: v for c, v in cues.values.items() if not (gap and c in cues.of_host)}
            yield cues._replace(values=values), gap
    for before, after in pairwise(tokens):
        cues, gap = cues_between(text, before, after), gaps.get(after[0], Gap.INSIDE_WORD)
        yield cues, Gap.AS_RULED if gap == Gap.BETWEEN_TOKENS else gap


def _fitted(places: Sequence[tuple[Cues, Gap]]) -> dict[int, list[float]]:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    changed = {cues.kind + cue for cues, gap in places if gap for cue in cues.values}
    # Each kind of place has been seen to be as ruled, once.
    counts = Counter({(((kind, 1.0),), Gap.AS_RULED): 1 for kind in ("inside", "between")})
    for cues, gap in places:
        values = {cues.kind + cue: value for cue, value in cues.values.items()}
        # Cues that never change a place would explain away the evidence against those that do.
        kept = {cue: value for cue, value in values.items() if cue in changed}
        kept = values if cues.kind == "unspaced" else kept
        counts[((cues.kind, 1.0), *kept.items()), gap] += 1  # type: ignore[index]
    if not changed:
        return {}
    rows, names = [dict(values) for values, _ in counts], DictVectorizer()
    # Else a common word would speak for all that end as it does.
    weights = [count**0.5 for count in counts.values()]
    model = LogisticRegression(C=_CLOSENESS, fit_intercept=False, max_iter=1000)
    model.fit(names.fit_transform(rows), [gap for _, gap in counts], weights)
    # With two classes, there are only the second's weights.
    scores = dict(zip(model.classes_[-len(model.coef_) :].tolist(), model.coef_, strict=True))
    return {
        digest_of(cue): [
            round(scores[gap][at].item(), 3) if gap in scores else _unscored(gap, cue)
            for gap in Gap
        ]
        for at, cue in enumerate(names.feature_names_)
    }


def _unscored(gap: Gap, cue: str) -> float:
    """A kind of gap that no example has is ruled out, by the cue that every place has."""
    return -1e3 if gap and cue in ("inside", "between", "unspaced") else 0
