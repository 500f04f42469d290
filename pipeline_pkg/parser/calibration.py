"""From the probability that the networks give a head to the chance that it is right."""

from collections.abc import Mapping
from dataclasses import replace
from math import exp, log

from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.evidence import Evidence
from pipeline_pkg.store.networks import Calibration

WORDS = "words"
# Odds are kept within what half precision can tell apart.
_SUREST = 0.9995
# Chosen on the small targets' dev trees, past those that were examples
_CORRECTED_SLOPE = 0.7


def kind_of(evidence: Evidence | None) -> str:
    """Name what a sentence has beside its words. A few glosses do not make it a glossed one."""
    glosses = evidence.glosses if evidence else ()
    kinds = ["gloss"] * (2 * sum(map(bool, glosses)) > len(glosses))
    return "+".join(kinds + ["translation"] * bool(evidence and evidence.translation)) or WORDS


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1 - _SUREST), _SUREST)
    return log(bounded / (1 - bounded))


def at_familiarity(
    lines: Mapping[str, Calibration], familiarity: float | None
) -> dict[str, Calibration]:
    share = min(max(familiarity or 0, 0), 1)
    return {
        kind: replace(line, intercept=line.intercept + share * line.familiarity, familiarity=0)
        for kind, line in lines.items()
    }


def after_examples(line: Calibration) -> Calibration:
    """A few trees make the networks surer than they make them right."""
    return replace(line, slope=_CORRECTED_SLOPE * line.slope)


def calibrated(sentence: Sentence, line: Calibration | None) -> Sentence:
    """A sentence of one word has only one tree, and stays certain of it."""
    if line is None or len(sentence.words) < 2:
        return sentence

    def chance(probability: float | None) -> float | None:
        if probability is None:
            return None
        return 1 / (1 + exp(min(-line.slope * log_odds(probability) - line.intercept, 50)))

    return sentence.with_columns(
        head_probability=[chance(t.head_probability) for t in sentence.tokens]
    )
