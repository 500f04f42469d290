"""Time `groundgram run --text`, from the command to corpus.conllu, on a new folder.

    python benchmarks/text.py TOKENS OUT TREEBANK.conllu ... [-- OPTION ...]

The text is the treebanks' first words, a sentence a line, repeated if they are too few.
Memory is the sum over all processes.
"""

import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import psutil

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.parser.pretrain.trees import up_to


def first_sentences(files, tokens):
    return up_to((s.tokens for file in files for s in read_treebank(Path(file))), tokens)


def resident_bytes(process):
    with suppress(psutil.Error):
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
    return 0


def write_text(path, files, tokens):
    sentences = up_to(cycle(first_sentences(files, tokens)), tokens)
    write_lines(path, (" ".join(token.form for token in line) for line in sentences))
    return sum(map(len, sentences))


def main(tokens, out, *rest):
    split, text = rest.index("--") if "--" in rest else len(rest), Path(out, "text.txt")
    Path(out).mkdir(parents=True)
    timed(text, out, write_text(text, rest[:split], int(tokens)), rest[split + 1 :])


def timed(text, out, tokens, options=(), **place):
    """Return the seconds to corpus.conllu, and the peak in gigabytes. `place` is for Popen."""
    command = [sys.executable, "-m", "pipeline_pkg", "run", "--text", text, "--out", out]
    start, peak = time.time(), 0
    process = psutil.Popen([*command, "--cores", "2", *options], stderr=subprocess.STDOUT, **place)
    while process.poll() is None:
        peak = max(peak, resident_bytes(process))
        time.sleep(0.5)
    if process.returncode:
        raise SystemExit("The run failed.")
    for log in sorted(Path(out, "logs").rglob("*.log"), key=lambda path: path.stat().st_mtime):
        if log.name != "snakemake.log":
            print(log.relative_to(out), log.read_text().rpartition("Finished in")[2].strip())
    print(f"{tokens} tokens")
    seconds = Path(out, "corpus.conllu").stat().st_mtime - start
    print(f"corpus.conllu after {seconds:.1f} s")
    print(
        f"The report after {time.time() - start:.0f} s. Peak memory: {peak / 1e9:.2f} GB",
        flush=True,
    )
    return seconds, peak / 1e9


if __name__ == "__main__":
    main(*sys.argv[1:])
