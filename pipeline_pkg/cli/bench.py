"""`groundgram bench`: steady-state speed at the paper's size."""

import json
from argparse import Namespace

from pipeline_pkg.config.loading import load_preset
from pipeline_pkg.core.hardware import find_device, use_threads
from pipeline_pkg.core.settings import Experiment
from pipeline_pkg.training.benchmark import benchmark


def main(arguments: Namespace) -> int:
    use_threads(arguments.threads)
    paper = Experiment.from_dict(load_preset("mscoco-paper") | {"priors": {"concreteness": {}}})
    sampled_words = load_preset("mscoco")["recipes"]["lpcfg"]["training"]["sampled_words"]
    speeds = benchmark(paper, sampled_words, arguments.seconds, find_device(arguments.device))
    if arguments.json:
        print(json.dumps(speeds))
        return 0
    print(f"{'sentences a second':<20}{'train':>8}{'parse':>8}")
    for name, speed in speeds.items():
        print(f"{name:<20}" + "".join(f"{value:>8.1f}" for value in speed.values()))
    return 0
