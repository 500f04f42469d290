"""`groundgram evaluate`: score files of parses."""

import json
import sys
from argparse import Namespace

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.evaluate.predictions import score_predictions
from pipeline_pkg.evaluate.protocols import Protocol


def main(arguments: Namespace) -> int:
    protocol = protocol_of(arguments)
    files = arguments.gold_trees, arguments.gold_deps, arguments.trees, arguments.deps
    scores = score_predictions(protocol, *files, raised=arguments.heads == "function")
    lines = (f"{name:<12}{value:>8}" for name, value in scores.items())
    print(json.dumps(scores) if arguments.json else "\n".join(lines))
    if protocol.is_over_words and "uas" in scores and not arguments.json:
        print("Here uas is undirected, as in Su et al. (2021). das is directed.", file=sys.stderr)
    return 0


def protocol_of(arguments: Namespace) -> Protocol:
    """Refuse files that it would not score."""
    if not arguments.trees and not arguments.deps:
        raise InputError("There is nothing to score. Give --trees, --deps or both.")
    for flag in ("trees", "deps"):
        if getattr(arguments, flag) and not getattr(arguments, f"gold_{flag}"):
            raise InputError(f"--{flag} needs --gold-{flag}.")
    protocol = Protocol(arguments.protocol, arguments.max_words)
    unscored = {"kim": "deps", "ud": "trees"}.get(protocol.name)
    if unscored and getattr(arguments, unscored):
        raise InputError(f"The protocol {protocol.name} does not score --{unscored}. Leave it out.")
    return protocol
