"""What Snakemake was asked for. It says so itself only after it has read the Snakefile."""

import sys
from collections.abc import Collection
from functools import cache

from snakemake.cli import get_argument_parser


def asked(names: Collection[str], mark: str) -> list[str]:
    """Return the targets, or a cluster's jobs, that are among `names` or have `mark`."""

    def is_meant(word: str) -> bool:
        return word in names or mark in word

    # Building the parser would slow every other run.
    return list(filter(is_meant, _targets())) if any(map(is_meant, sys.argv[1:])) else []


@cache
def _targets() -> list[str]:
    given = get_argument_parser().parse_known_args(sys.argv[1:])[0]
    return [*given.targets, *map(str, given.target_jobs or ())]
