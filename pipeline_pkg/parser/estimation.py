"""How good the corrected parser is, by cross-validation on its examples.

Examples are seldom like the rest of the text: a first page may be easy, and a review is hard. So
the held-out words only show how accuracy goes with some signs, which are then read off the text.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pipeline_pkg.doc import Sentence, Token, column_of, fold, is_punctuation
from pipeline_pkg.parser.calibration import log_odds
from pipeline_pkg.parser.correction import correct
from pipeline_pkg.parser.statistics.text import Array
from pipeline_pkg.parser.transfer import TransferParser

FOLDS = 4
# Once so many tokens have been held out, further folds would change little.
_ENOUGH_TOKENS = 800


class Trial(NamedTuple):
    """The held-out parses, and the signs of their tokens and of some of the text's."""

    parses: list[Sentence]
    signs: list[list[float]]
    signs_of_text: list[list[float]]

    def expected(self, is_right: Array) -> float:
        """Return the percentage of the text's tokens that are right, given the held-out ones."""
        from sklearn.linear_model import LogisticRegression

        if is_right.all() or not (is_right.any() and self.signs_of_text):
            return float(100 * is_right.mean())
        model = LogisticRegression(max_iter=1000).fit(self.signs, is_right)
        return float(100 * model.predict_proba(self.signs_of_text)[:, 1].mean())


def folds_of(examples: Sequence[Sentence], whole: Sequence[int]) -> list[Sequence[int]]:
    """Deal out the places of the whole trees."""
    folds, size = [], 0
    for part in (whole[start::FOLDS] for start in range(FOLDS)):
        if part and size < _ENOUGH_TOKENS:
            folds.append(part)
            size += sum(len(examples[at].tokens) for at in part)
    return folds


def held_out(
    parser: TransferParser,
    examples: Sequence[Sentence],
    folds: Sequence[Sequence[int]],
    taught: Collection[int],
    text: Sequence[Sentence] = (),
) -> Trial:
    """Parse each fold, and a part of the text, after the `taught` examples that are outside it.

    For speed, only one network of each kind learns, and it learns nothing from the text.
    """
    ensemble, found = parser.ensemble, Trial([], [], [])
    kinds = (ensemble.having([view])[0] for view, w in parser.adaptation.weights.items() if w)
    few = ensemble.with_members(list(dict.fromkeys(kinds)))
    for number, part in enumerate(folds):
        student = parser
        if others := [examples[at] for at in sorted(set(taught) - set(part))]:
            correct(student := replace(parser, ensemble=few), others, [])
        bare = [examples[at]._replace(tokens=list(map(Token, examples[at].forms))) for at in part]
        parses = student.annotate([*bare, *text[number :: len(folds)]], "mbr", True)
        known = {fold(form) for example in others for form in example.forms}
        found.parses.extend(parses[: len(bare)])
        for at, parse in enumerate(parses):
            (found.signs if at < len(bare) else found.signs_of_text).extend(_signs(parse, known))
    return found


def _signs(parse: Sentence, known: Collection[str]) -> list[list[float]]:
    """Describe each token by the parser's confidence, and by what the examples had of its words."""
    met = [fold(form) in known for form in parse.forms]
    shared = [sum(met) / len(met), np.log(len(met))]
    return [
        [
            *(log_odds(token.head_probability or 0.5), is_punctuation(token.form)),
            *(met[word], met[column_of(word, head)], *shared),
        ]
        for word, (token, head) in enumerate(zip(parse.tokens, parse.heads, strict=True))
    ]
