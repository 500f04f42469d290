"""`groundgram evaluate`: score files of parses."""

import json
from argparse import Namespace

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.evaluation.predictions import read_predicted_heads, read_predicted_trees
from pipeline_pkg.evaluation.protocols import Protocol
from pipeline_pkg.formats.trees.gold import read_gold, read_whole_gold


def main(arguments: Namespace) -> int:
    if not arguments.trees and not arguments.deps:
        raise InputError("There is nothing to score. Give --trees, --deps or both.")
    for flag in ("trees", "deps"):
        if getattr(arguments, flag) and not getattr(arguments, f"gold_{flag}"):
            raise InputError(f"--{flag} needs --gold-{flag}.")
    protocol = Protocol(arguments.protocol, arguments.max_words)
    unscored = {"kim": "deps", "ud": "trees"}.get(protocol.name)
    if unscored and getattr(arguments, unscored):
        raise InputError(f"The protocol {protocol.name} does not score --{unscored}. Leave it out.")
    files = arguments.gold_trees, arguments.gold_deps
    read = read_gold if protocol.name == "su" else read_whole_gold
    gold = read(*files, punctuation=protocol.name == "su", raised=arguments.heads == "function")
    scored = list(filter(protocol.is_scored, gold))
    if not scored:
        raise InputError(f"No gold sentence has {protocol.lengths()}, and only those are scored.")

    scores: dict[str, float] = {"sentences": len(scored)}
    if arguments.trees:
        trees = read_predicted_trees(arguments.trees, gold, protocol)
        scores |= protocol.score(scored, trees, "constituents")
    if arguments.deps:
        heads = read_predicted_heads(arguments.deps, gold, protocol)
        scores |= protocol.score(scored, heads, "dependencies")
    scores = {name: round(value, 2) for name, value in scores.items()}
    lines = (f"{name:<12}{value:>8}" for name, value in scores.items())
    print(json.dumps(scores) if arguments.json else "\n".join(lines))
    return 0
