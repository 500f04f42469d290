"""What fills a parsed sentence's other columns. Where it has no evidence, a cell stays empty."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline_pkg.doc import PUNCTUATION, Sentence, Token
from pipeline_pkg.doc.drafts import CLEARED
from pipeline_pkg.doc.evidence import GLOSS
from pipeline_pkg.doc.universal import universal
from pipeline_pkg.morphology.cues import cues_in
from pipeline_pkg.morphology.glossing import Glosser
from pipeline_pkg.morphology.leipzig import features_in
from pipeline_pkg.morphology.lemmas import Lemmatiser, Word
from pipeline_pkg.morphology.linear import Weights, scores_of
from pipeline_pkg.morphology.segments import as_written, stem_of

# Labels are fitted against the rest, which makes a rare one score too little.
_BENEFIT = 0.2
# The share of a label's words that have its feature in the examples, from which it always counts
_TRUSTED = 0.75
ANY_LABEL = ""


class Chooser(NamedTuple):
    """It picks one of the cells that the examples have with a tag, or with a universal relation."""

    cells: Mapping[str, Sequence[str]]
    weights: Weights

    def __call__(self, key: str, cues: Iterable[str]) -> str:
        if not (cells := self.cells.get(key, [""]))[1:]:
            return cells[0]
        scores = scores_of(self.weights, cues)
        return max(cells, key=lambda cell: sum(scores[x] + _BENEFIT for x in labels_in(cell)))


@dataclass(eq=False)
class Analyser:
    """With nothing learnt, it still reads features and stems off a sentence's own glosses."""

    glosser: Glosser = field(default_factory=lambda: Glosser({}, {}))
    lemmatiser: Lemmatiser = field(default_factory=lambda: Lemmatiser({}, [], {}))
    choosers: Mapping[str, Chooser] = field(default_factory=dict)  # by column
    # By a Leipzig label and its feature, how far the examples bear that out
    trust: Mapping[str, float] = field(default_factory=dict)
    # By column and word, what a person wrote in a sentence that they did not go through
    mended: Mapping[tuple[str, str], str] = field(default_factory=dict)

    def annotate(
        self, parse: Sentence, given: Sequence[Token] = (), has_features: bool = False
    ) -> Sentence:
        """`given` has the relations that are a person's. With `has_features`, none is added."""
        is_learnt = self.glosser.known or self.lemmatiser.known or self.choosers or self.mended
        if not (is_learnt or any(GLOSS in (token.misc or "") for token in parse.tokens)):
            return parse
        sentence = self.glosser.annotate(parse)
        # What is fitted to a person's glosses would trust the drafted ones too far.
        cues = cues_in(parse) if self.choosers else [[]] * len(sentence.tokens)
        tokens, filled = [], set[str]()
        for at, token in enumerate(sentence.tokens):
            read, tag = parse.tokens[at] if self.lemmatiser.guesses else token, token.upos or ""
            cells = {
                "lemma": not token.lemma and self._lemma(read),
                "xpos": not token.xpos and self._cell("xpos", token, tag, cues[at]),
                "feats": not (token.feats or has_features) and self._features(token, cues[at]),
            }
            # The second part of a word that a slip has split has no morphology.
            is_part = universal(relation := token.deprel or "") == "goeswith"
            new = {n: cell for n, cell in cells.items() if cell and cell != CLEARED and not is_part}
            filled.update(new)
            if not (given and given[at].deprel):
                subtyped = self._cell("deprel", token, relation, cues[at])
                new |= {"deprel": subtyped} if subtyped else {}
            tokens.append(token._replace(**new))  # type: ignore[arg-type]
        return sentence._replace(tokens=tokens, filled=[*parse.filled, *sorted(filled)])

    def _lemma(self, token: Token) -> str | None:
        known, word = self.lemmatiser, word_of(token)
        if lemma := known.remembered(word):
            return lemma
        if token.upos == PUNCTUATION:
            return token.form * known.guesses
        lemma = known.best(word) if known.guesses else word.stem or known.listed(word)
        return lemma and known.spelt(lemma, token.form, word.tag)

    def _features(self, token: Token, cues: Sequence[str]) -> str:
        tag = token.upos or ""
        found = self._cell("feats", token, tag, cues)
        is_guess = token.has_drafted_gloss and "feats" in self.choosers
        if ("feats", token.form.lower()) in self.mended or tag == PUNCTUATION or is_guess:
            return found
        features = {label.partition("=")[0]: label for label in labels_in(found)}
        for feature, label in features_in(token.note(GLOSS), tag).items():
            if self.trust.get(f"{label} {feature}", self.trust.get(ANY_LABEL, 1)) >= _TRUSTED:
                features[feature.partition("=")[0]] = feature
        return "|".join(sorted(features.values(), key=str.lower))

    def _cell(self, column: str, token: Token, key: str, cues: Sequence[str]) -> str:
        if (cell := self.mended.get((column, token.form.lower()))) is not None:
            return cell
        return self.choosers[column](key, cues) if column in self.choosers else ""


def word_of(token: Token) -> Word:
    return Word(token.form.lower(), token.upos or "", token.note(GLOSS), stem_of(as_written(token)))


def labels_in(cell: str) -> list[str]:
    return cell.split("|") if cell else []
