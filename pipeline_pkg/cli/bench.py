"""`groundgram bench`: steady-state speed at the paper's size."""

import json
from argparse import Namespace

from pipeline_pkg.base.hardware import find_device, use_threads
from pipeline_pkg.base.settings import Architecture, Experiment, Parsing, Prior, Training
from pipeline_pkg.config.loading import load_preset
from pipeline_pkg.grammar.training.benchmark import benchmark


def main(arguments: Namespace) -> int:
    use_threads(arguments.threads)
    values, priors = load_preset("mscoco-paper"), {"concreteness": Prior()}
    sections = Architecture(**values["model"]), Training(**values["training"])
    paper = Experiment(*sections, Parsing(**values["parsing"]), priors)
    sampled_words = load_preset("mscoco")["recipes"]["lpcfg"]["training"]["sampled_words"]
    speeds = benchmark(paper, sampled_words, arguments.seconds, find_device(arguments.device))
    if arguments.json:
        print(json.dumps(speeds))
        return 0
    print(f"{'sentences a second':<20}{'train':>8}{'parse':>8}")
    for name, speed in speeds.items():
        print(f"{name:<20}" + "".join(f"{value:>8.1f}" for value in speed.values()))
    return 0
