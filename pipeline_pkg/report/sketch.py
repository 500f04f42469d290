"""A grammar sketch that can be cited: what the treebank shows, with counts and examples."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scipy.stats import binomtest

from pipeline_pkg import __version__
from pipeline_pkg.doc import TAGS, Sentence
from pipeline_pkg.doc.evidence import GLOSS, MORPHEMES, TRANSLATION
from pipeline_pkg.doc.universal import universal
from pipeline_pkg.report.page import Part
from pipeline_pkg.report.study import Study
from pipeline_pkg.report.tables import Cell, Share, Table
from pipeline_pkg.report.word_order import ORDERS
from pipeline_pkg.store.networks import read_adaptation
from pipeline_pkg.store.sentences import read_sentences

_EXAMPLE = ["Sentence", "Words", "Example", "Glosses", "Translation"]
# An example of about so many tokens shows a construction best.
_LENGTH = 5


class _Place(NamedTuple):
    sentence: Sentence
    words: Sequence[int]


def sketch(study: Study) -> Iterator[Part]:
    readers = [path for name, path in study.files.items() if name.startswith("reader/")]
    if not (readers and "treebank" in study.files):
        return
    sentences = [s for s in read_sentences(study.files["treebank"]) if not s.comment("parse")]
    version = study.files["corpus"].read_text("utf-8")[:12]
    yield (
        f"Counted by groundgram {__version__} in the corpus.conllu whose SHA-256 starts with "
        f"{version}. Cite that, with a table's name and a sentence's id. Intervals are Wilson's, "
        "at 95%, and take words to be independent. They do not allow for a draft's errors, so only "
        "the checked tables are evidence of the language. A gloss that ends in ? is model-labelled."
    )
    has_function_heads = read_adaptation(readers[0]).heads == "function"
    for kind, title in [("checked", "checked"), ("drafted", "drafted, and so model-labelled,")]:
        part = [s for s in sentences if bool(s.filled) == (kind == "drafted")]
        where = f"in {len(part):,} {title} sentences"
        if rows := list(word_orders(part, has_function_heads)):
            header = ["Order", "Pairs", "Of", "Share (%)", *_EXAMPLE]
            yield Table(f"sketch_orders_{kind}", f"Word orders, {where}.", header, rows, 0)
        if rows := list(features(part)):
            header = ["Tag", "Feature", "Words", "Of", "Share (%)", *_EXAMPLE]
            yield Table(
                f"sketch_features_{kind}", f"Each tag's features, {where}.", header, rows, 0
            )


def word_orders(sentences: Sequence[Sentence], has_function_heads: bool) -> Iterator[list[Cell]]:
    places = defaultdict(list)
    for sentence in sentences:
        for word, (head, name) in enumerate(zip(sentence.heads, sentence.relations, strict=True)):
            is_first = (word < head) != (has_function_heads and universal(name) == "case")
            places[universal(name), is_first].append(_Place(sentence, sorted([word, head])))
    for relation, (dependent, governor) in ORDERS.items():
        sides = {side: places[relation, side == "before"] for side in ("before", "after")}
        for side, found in sorted(sides.items(), key=lambda pair: -len(pair[1])):
            if found:
                yield [
                    f"{dependent} {side} {governor}",
                    *_shown(found, sum(map(len, sides.values()))),
                ]


def features(sentences: Sequence[Sentence]) -> Iterator[list[Cell]]:
    places, tags = defaultdict(list), Counter[str]()
    for sentence in sentences:
        tags.update(sentence.tags)
        for word, token in enumerate(sentence.tokens):
            for feature in (
                f for f in (token.feats or "").split("|") if "=" in f and token.upos in TAGS
            ):
                places[TAGS.index(token.upos or ""), feature].append(_Place(sentence, [word]))
    for (tag, feature), found in sorted(places.items(), key=lambda pair: pair[0]):
        yield [TAGS[tag], feature, *_shown(found, tags[TAGS[tag]])]


def _shown(places: Sequence[_Place], total: int) -> list[Cell]:
    """Return a count with its interval, and the example that has most to show."""

    def worth(place: _Place) -> tuple[bool, bool, float]:
        sentence, tokens = place.sentence, [place.sentence.tokens[at] for at in place.words]
        is_glossed = all(token.note(GLOSS) and not token.has_drafted_gloss for token in tokens)
        doubt = sum(1 - (token.head_probability or 1) for token in tokens)
        return (
            is_glossed,
            bool(sentence.comment(TRANSLATION)),
            -abs(len(sentence.tokens) - _LENGTH) - 10 * doubt,
        )

    low, high = binomtest(len(places), total).proportion_ci(method="wilson")
    sentence, words = max(places, key=worth)
    glosses = [(t.note(GLOSS) or "_") + "?" * t.has_drafted_gloss for t in sentence.tokens]
    return [
        *(len(places), total, Share(100 * len(places) / total, 100 * low, 100 * high)),
        sentence.comment("sent_id") or "",
        " … ".join(sentence.forms[at] for at in words),
        " ".join(token.note(MORPHEMES) or token.form for token in sentence.tokens),
        " ".join(glosses) * (set(glosses) != {"_"}),
        sentence.comment(TRANSLATION) or "",
    ]
