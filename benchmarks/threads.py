"""Training speed by `training.threads`, on an idle machine and beside one busy process.

    python benchmarks/threads.py OUT

It trains `groundgram` on the demo. Each figure is the median of some rounds, in sentences a second.
"""

import subprocess
import sys
from collections import defaultdict
from itertools import product
from statistics import median

import pandas as pd

ROUNDS, SENTENCES = 3, 3000
METRICS = "metrics/groundgram/1.parquet"


def speed(out, threads, is_busy):
    changes = [f"--set=training.threads={threads}", f"--set=training.max_sentences={SENTENCES}"]
    command = ["run", "--out", out, "--experiments", "groundgram", *changes, "--", "-f", METRICS]
    with subprocess.Popen([sys.executable, "-c", f"while {is_busy}: pass"]) as other:
        try:
            subprocess.run([sys.executable, "-m", "pipeline_pkg", *command], check=True)
        finally:
            other.kill()
    # The first step loads the charts.
    first, last = pd.read_parquet(f"{out}/{METRICS}").iloc[[0, -1]].itertuples()
    return (last.sentences - first.sentences) / (last.seconds - first.seconds)


if __name__ == "__main__":
    speeds = defaultdict(list)
    for _, is_busy, threads in product(range(ROUNDS), [False, True], [1, 2, "auto"]):
        speeds[is_busy, threads].append(speed(sys.argv[1], threads, is_busy))
    for (is_busy, threads), own in speeds.items():
        print("busy" if is_busy else "idle", threads, round(median(own)), list(map(round, own)))
