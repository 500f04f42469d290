"""The light model's DAS and size, on the target treebanks.

    python benchmarks/light.py seen|unseen TREEBANKS OUT [NAME ...]

With `seen`, the test file's words are in the text that it learns from. With `unseen`, they are not.
"""

import json
import sys
from pathlib import Path

from targets import scores, targets

MODEL = "models/light/1"
TEXTS = {"seen": ("test", "dev", "train"), "unseen": ("dev", "train")}


def main(part, folder, out, *names):
    for name, files in targets(folder, names).items():
        run = Path(out, name + "-unseen" * (part == "unseen")).resolve()
        found = scores(run, files, "light", text=TEXTS[part], targets=[MODEL])
        size = sum(path.stat().st_size for path in (run / MODEL).rglob("*"))
        print(json.dumps({"treebank": name, "MB": round(size / 1e6, 2)} | found), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
