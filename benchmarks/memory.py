"""The peak memory of `groundgram parse` on many long lines.

    python benchmarks/memory.py TREEBANK.conllu LINES TOKENS [OPTION ...]

Each line is the next TOKENS words of the treebank, which is repeated as need be.
"""

import resource
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.io.conllu import read_treebank


def main(treebank, lines, tokens, *options):
    words = cycle([form for sentence in read_treebank(Path(treebank)) for form in sentence.forms])
    with TemporaryDirectory() as folder:
        text, start = Path(folder, "text"), time.time()
        write_lines(text, (" ".join(islice(words, int(tokens))) for _ in range(int(lines))))
        command = [sys.executable, "-m", "pipeline_pkg", "parse", text, "--format", "conllu"]
        subprocess.run([*command, *options], check=True, stdout=subprocess.DEVNULL)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
    print(f"{peak / 1e9:.2f} GB, in {time.time() - start:.0f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
