"""`groundgram bench`: steady-state speed at the paper's size."""

import json
from argparse import Namespace

from pipeline_pkg.models.benchmark import benchmark
from pipeline_pkg.models.hardware import find_device, use_threads


def main(arguments: Namespace) -> int:
    use_threads(arguments.threads)
    speeds = benchmark(arguments.seconds, find_device(arguments.device))
    if arguments.json:
        print(json.dumps(speeds))
        return 0
    print(f"{'sentences a second':<20}{'train':>8}{'parse':>8}")
    for name, speed in speeds.items():
        print(f"{name:<20}" + "".join(f"{value:>8.1f}" for value in speed.values()))
    return 0
