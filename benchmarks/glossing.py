"""Score drafted glosses on held-out ones, beside each word's commonest gloss.

python benchmarks/glossing.py FILE ...

Each file is a glossed text, in any format. Each fifth of it is glossed from the rest, as in a run.
"""

import json
import sys
from pathlib import Path

from pipeline_pkg.io.reading import read_split
from pipeline_pkg.io.records import Request
from pipeline_pkg.morphology.glossing import held_out_scores
from pipeline_pkg.morphology.stages import FOLDS


def main(*files):
    for file in files:
        counts = held_out_scores(
            [s for s in read_split(Request(Path(file))) if any(s.glosses)], FOLDS
        )
        shares = {n: round(100 * counts[n] / counts["words"], 1) for n in ("drafted", "commonest")}
        print(json.dumps({"file": file, "words": counts["words"]} | shares), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
