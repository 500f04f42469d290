"""`groundgram evaluate`: score files of parses."""

import json
from argparse import Namespace

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.evaluation.predictions import read_predicted_heads, read_predicted_trees
from pipeline_pkg.evaluation.scoring import attachment_scores, bracket_scores, is_scored
from pipeline_pkg.formats.trees.gold import read_gold


def main(arguments: Namespace) -> int:
    if not arguments.trees and not arguments.deps:
        raise InputError("There is nothing to score. Give --trees, --deps or both.")
    for flag in ("trees", "deps"):
        if getattr(arguments, flag) and not getattr(arguments, f"gold_{flag}"):
            raise InputError(f"--{flag} needs --gold-{flag}.")
    gold = read_gold(arguments.gold_trees, arguments.gold_deps)
    scored = [sentence for sentence in gold if is_scored(sentence.words)]
    if not scored:
        raise InputError("No gold sentence has 2 to 20 words, and only those are scored.")

    scores: dict[str, float] = {"sentences": len(scored)}
    if arguments.trees:
        trees = read_predicted_trees(arguments.trees, gold)
        scores |= bracket_scores([sentence.constituents or [] for sentence in scored], trees)
    if arguments.deps:
        heads = read_predicted_heads(arguments.deps, gold)
        scores |= attachment_scores([sentence.heads or [] for sentence in scored], heads)
    scores = {name: round(value, 2) for name, value in scores.items()}
    lines = (f"{name:<12}{value:>8}" for name, value in scores.items())
    print(json.dumps(scores) if arguments.json else "\n".join(lines))
    return 0
