"""Training speed by `training.threads`, on an idle machine and beside one busy process.

    python benchmarks/threads.py OUT

OUT is a finished run of `groundgram` and `lpcfg`. The settings take turns, a few batches at a time,
so that each meets the same machine. The figures are sentences a second.
"""

import subprocess
import sys
from collections import Counter
from itertools import islice, product
from pathlib import Path
from time import perf_counter

from pipeline_pkg.base.startup import set_up_process

BATCHES, TURN = 240, 8


def speeds(out, name):
    from pipeline_pkg.base.hardware import use_threads
    from pipeline_pkg.grammar.storage import load_parser
    from pipeline_pkg.grammar.training.batches import TrainingBatches
    from pipeline_pkg.grammar.training.loop import Trainer
    from pipeline_pkg.grammar.training.pacing import Pacer
    from pipeline_pkg.store.corpus import Corpus

    trainer, pacer = Trainer(load_parser(out / "models" / name / "1")), Pacer(2)
    files = [
        out / f"artifacts/{part}/train.parquet" for part in ("tokens", "concreteness", "spans")
    ]
    batches = [
        part for _, part in islice(TrainingBatches(Corpus(files), trainer.settings, 1), BATCHES)
    ]
    # At the end of training the learning rate is 0, so every setting has the same weights.
    trainer.step(batches[0], 1.0)
    seconds = Counter()
    for first, threads in product(range(0, len(batches), TURN), [1, 2, "auto"]):
        use_threads(1 if threads == "auto" else threads)
        start = perf_counter()
        for batch in batches[first : first + TURN]:
            trainer.paced_step(pacer, batch, 1.0) if threads == "auto" else trainer.step(batch, 1.0)
        seconds[threads] += perf_counter() - start
    return {threads: round(sum(map(len, batches)) / total) for threads, total in seconds.items()}


if __name__ == "__main__":
    set_up_process()
    for is_busy, name in product([False, True], ["groundgram", "lpcfg"]):
        with subprocess.Popen([sys.executable, "-c", f"while {is_busy}: pass"]) as other:
            try:
                print("busy" if is_busy else "idle", name, speeds(Path(sys.argv[1]), name))
            finally:
                other.kill()
