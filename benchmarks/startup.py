"""The start-up of `parse`, and the fixed cost of a job, for each of some checkouts in turn.

    python benchmarks/startup.py CHECKOUT [CHECKOUT ...]

The demo is run on one core with a budget of one batch, so that nearly all its time is fixed cost.
A first round, which compiles the charts, is not counted.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

ROUNDS, PARSES = 3, 3
BUDGET = ["training.max_sentences=16", "training.select=last", "vectors.epochs=1"]


def seconds(checkout, *arguments):
    command = [sys.executable, "-m", "pipeline_pkg", *map(str, arguments)]
    start = time.perf_counter()
    place = {"cwd": checkout, "env": os.environ | {"PYTHONPATH": str(Path(checkout).absolute())}}
    subprocess.run(command, input=b"A dog sleeps.", check=True, capture_output=True, **place)
    return time.perf_counter() - start


def measure(checkout):
    with TemporaryDirectory() as out:
        options = ["--experiments", "groundgram", *(f"--set={change}" for change in BUDGET)]
        run = seconds(checkout, "run", "--out", out, "--cores", 1, *options)
        jobs = sum("Finished in" in log.read_text() for log in Path(out, "logs").rglob("*.log"))
        parse = ["parse", "--model", f"{out}/models/groundgram/1"]
        return run / jobs, *(
            median(seconds(checkout, *parse, *more) for _ in range(PARSES))
            for more in ([], ["--tokenized"])
        )


if __name__ == "__main__":
    rounds = [list(map(measure, sys.argv[1:])) for _ in range(ROUNDS + 1)][1:]
    for checkout, timings in zip(sys.argv[1:], zip(*rounds, strict=True), strict=True):
        medians = (round(median(column), 2) for column in zip(*timings, strict=True))
        print(checkout, json.dumps(dict(zip(["job", "parse", "tokenized"], medians, strict=True))))
