"""Fit an analyser to the examples, the dictionary and the glosses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any

from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.doc.dictionary import Dictionary
from pipeline_pkg.doc.drafts import CLEARED
from pipeline_pkg.doc.evidence import GLOSS
from pipeline_pkg.doc.universal import universal
from pipeline_pkg.morphology.analyser import ANY_LABEL, Analyser, Chooser, labels_in, word_of
from pipeline_pkg.morphology.cues import cues_in
from pipeline_pkg.morphology.glossing import Glosser
from pipeline_pkg.morphology.leipzig import features_in
from pipeline_pkg.morphology.lemmas import Lemmatiser, Word, counted
from pipeline_pkg.morphology.linear import classifier

_CLOSENESS = 0.1
# These speak of one place in one text, and the validator holds them against the tree.
_NOT_LEARNT = ("ExtPos=", "Typo=")


def learn(
    examples: Sequence[Sentence], glosser: Glosser, dictionary: Dictionary, words: Sequence[str]
) -> Analyser:
    """`words` are the text's. Only an example whose every word is tagged speaks for other words."""
    # A glossed example is learnt without its glosses too, for the words that have none.
    bare = (s.with_columns(misc=[None] * len(s.tokens)) for s in examples if any(s.glosses))
    examples = [*examples, *bare]
    whole = list(filter(_is_whole, examples))
    featured = _with_features(whole)
    subtyped = {universal(name) for s in whole for name in s.relations if ":" in name}
    choosers = {
        "xpos": _chooser(whole, lambda t: t.xpos not in (None, CLEARED) and (t.upos, t.xpos)),
        "feats": _chooser(featured, lambda t: (t.upos, _features(t))),
        "deprel": _chooser(
            whole, lambda t: (key := universal(t.deprel or "")) in subtyped and (key, t.deprel)
        ),
    }
    mended = {
        (column, token.form.lower()): _features(token) if column == "feats" else cell
        for sentence in examples
        for token in (() if _is_whole(sentence) else sentence.tokens)
        for column in ("xpos", "feats")
        if (cell := getattr(token, column))
    }
    given = [(word_of(t), t.lemma) for sentence in examples for t in sentence.tokens if t.lemma]
    forms = {word.form for word, _ in given}
    listed = [
        (Word(form, entry.tags[0] if entry.tags else "", entry.gloss), entry.lemma)
        for word, entry in dictionary.items()
        for form in dict.fromkeys([word, entry.lemma.lower()] if entry.lemma else ())
        if form not in forms
    ]
    lemmatiser = Lemmatiser(counted(chain(given, listed)), [], {})
    cells = [
        token.lemma for sentence in whole if sentence.has("lemma") for token in sentence.tokens
    ]
    if 2 * cells.count(None) < len(cells):
        fitted_to = sorted({word for word, lemma in given if lemma != CLEARED})
        lemmatiser = Lemmatiser(lemmatiser.known, sorted({*words, *forms}), {}).fitted(fitted_to)
    kept = {column: chooser for column, chooser in choosers.items() if chooser.cells}
    return Analyser(glosser, lemmatiser, kept, _trust(featured), mended)


def _is_whole(example: Sentence) -> bool:
    return all(token.upos for token in example.tokens)


def _features(token: Token) -> str:
    found = labels_in(token.feats if token.feats and token.feats != CLEARED else "")
    return "|".join(feature for feature in found if not feature.startswith(_NOT_LEARNT))


def _with_features(examples: Sequence[Sentence]) -> list[Sentence]:
    """One with none is left out if its words have some elsewhere, as nobody has filled it in."""
    words = {(t.form.lower(), t.upos) for s in examples for t in s.tokens if _features(t)}
    return [
        sentence
        for sentence in (examples if words else ())
        if sentence.has("feats")
        or words.isdisjoint((t.form.lower(), t.upos) for t in sentence.tokens)
    ]


def _chooser(examples: Iterable[Sentence], answer: Callable[[Token], Any]) -> Chooser:
    """`answer` gives a token's key and cell, if it teaches anything."""
    rows, cells = [], defaultdict[str, set[str]](set)
    for sentence in examples:
        answers = list(map(answer, sentence.tokens))
        for found, cues in zip(answers, cues_in(sentence) if any(answers) else (), strict=False):
            if found:
                cells[found[0]].add(found[1])
                rows.append((found[0], cues, labels_in(found[1])))
    open_rows = [(cues, labels) for key, cues, labels in rows if len(cells[key]) > 1]
    return Chooser(
        {key: sorted(cells[key]) for key in sorted(cells)}, classifier(open_rows, _CLOSENESS)
    )


def _trust(examples: Iterable[Sentence]) -> dict[str, float]:
    """A label that the examples seldom have is trusted as their labels are on the whole."""
    met, borne_out = Counter[str](), Counter[str]()
    for token in (token for sentence in examples for token in sentence.tokens):
        for feature, label in features_in(token.note(GLOSS), token.upos or "").items():
            met[f"{label} {feature}"] += 1
            borne_out[f"{label} {feature}"] += feature in labels_in(_features(token))
    usual = (1 + sum(borne_out[key] / met[key] for key in met)) / (1 + len(met))
    shares = {key: (borne_out[key] + usual) / (met[key] + 1) for key in sorted(met)}
    return shares | {ANY_LABEL: usual}
