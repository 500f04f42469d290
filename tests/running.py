"""The command as users run it."""

import re
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
SMALL_RUN = [
    *("--experiments", "groundgram,combined_non_root"),
    *("--config", Path(__file__).with_name("small.yaml")),
]


def run_command(*arguments, **options):
    command = [sys.executable, "-m", "pipeline_pkg", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def jobs_in(output):
    return Counter(re.findall(r"^(?:local)?rule (\w+):", output, re.MULTILINE))


def pip(action, *arguments):
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([sys.executable, "-m", "pip", action, *offline, *arguments], check=True)


def wait_for(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}")
        time.sleep(0.2)
    return result


def corpus_of(run, split):
    return [run / f"artifacts/{n}/{split}.parquet" for n in ("tokens", "concreteness", "spans")]
