"""Time the rerun after a round of corrections, on two cores, from the command to the report.

    python benchmarks/rerun.py FIELD/LANGUAGE OUT

The text is 10,000 words of the language's dev, test and more files, with their translations. The
round brings the examples from 50 trees to 100. As `lines`, the text is raw, so a round may divide
its words anew. As `words`, it is CoNLL-U with any glosses.
"""

import json
import subprocess
import sys
from itertools import accumulate
from pathlib import Path
from time import perf_counter

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.io.conllu_writer import write_conllu
from pipeline_pkg.studies.treebanks import blanked

WORDS = 10_000


def main(folder, out):
    files = (Path(folder, f"{name}.conllu.gz") for name in ("dev", "test", "more"))
    gold, out = [sentence for file in files for sentence in read_treebank(file)], Path(out)
    sizes = accumulate((len(sentence.tokens) for sentence in gold), initial=0)
    gold = [sentence for sentence, before in zip(gold, sizes, strict=False) if before < WORDS]
    write_conllu(out / "words.conllu", blanked(gold, "glosses"))
    write_lines(out / "lines.txt", [sentence.text for sentence in gold])
    write_lines(out / "other.txt", [sentence.comment("translation") or "" for sentence in gold])
    texts = {
        "lines": [out / "lines.txt", "--translations", out / "other.txt"],
        "words": [out / "words.conllu"],
    }
    for name, text in texts.items():
        command = [sys.executable, "-m", "pipeline_pkg", "run", "--text", *text, "--cores", "2"]
        command += ["--examples", out / "examples.conllu", "--out", out / name]
        row = {"text": name, "words": sum(len(sentence.tokens) for sentence in gold)}
        for run, trees in [("first run", 50), ("rerun", 100)]:
            write_conllu(out / "examples.conllu", gold[:trees])
            start = perf_counter()
            subprocess.run(command, check=True, stdout=sys.stderr)
            row[run] = round(perf_counter() - start, 1)
        print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
