"""How good the corrected parser is, by cross-validation on its examples."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.parser.correction import correct
from pipeline_pkg.parser.transfer import TransferParser

FOLDS = 4
# Once so many tokens have been held out, further folds would change little.
_ENOUGH_TOKENS = 800


def folds_of(examples: Sequence[Sentence], whole: Sequence[int]) -> list[Sequence[int]]:
    """Deal out the places of the whole trees."""
    folds, size = [], 0
    for fold in (whole[start::FOLDS] for start in range(FOLDS)):
        if fold and size < _ENOUGH_TOKENS:
            folds.append(fold)
            size += sum(len(examples[at].tokens) for at in fold)
    return folds


def held_out(
    parser: TransferParser,
    examples: Sequence[Sentence],
    folds: Sequence[Sequence[int]],
    taught: Collection[int],
) -> list[Sentence]:
    """Parse each fold, in turn, after those of the `taught` examples that are outside it.

    For speed, only one network of each kind learns, and it learns nothing from the text.
    """
    ensemble, found = parser.ensemble, list[Sentence]()
    kinds = (ensemble.having([view])[0] for view, w in parser.adaptation.weights.items() if w)
    few = ensemble.with_members(list(dict.fromkeys(kinds)))
    for fold in folds:
        student = parser
        if others := [examples[at] for at in sorted(set(taught) - set(fold))]:
            correct(student := replace(parser, ensemble=few), others, [])
        bare = [examples[at]._replace(tokens=list(map(Token, examples[at].forms))) for at in fold]
        found += student.annotate(bare, "mbr", True)
    return found
