"""The speed of runs and of parsing, beside an older checkout, the bare encoder, spaCy and UDPipe.

    python benchmarks/speed.py OLDER_CHECKOUT TREEBANKS OUT

Run it on two idle cores, with a new folder as OUT. TREEBANKS has the folders it_partut and en_ewt,
and the large text is the words of all its folders. It needs `pip install ".[published]"`, the older
checkout's packages, and spaCy's en_core_web_sm. Each figure is a line of JSON in OUT/figures.jsonl.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from itertools import product
from pathlib import Path
from statistics import median

from text import timed, write_text

HERE = Path(__file__).absolute().parents[1]
SIZES, PARSED, STARTS, SMALL_RUNS = [50_000, 500_000, 5_000_000], 20_000, 7, 3
# What oneDNN may use: all that the CPU has, no bfloat16, and no AVX-512 at all
INSTRUCTIONS = ["ALL", "AVX512_CORE_VNNI", "AVX2"]


def within(checkout, **variables):
    paths = os.pathsep.join([str(checkout), os.getenv("PYTHONPATH", "")])
    return {"cwd": checkout, "env": os.environ | {"PYTHONPATH": paths} | variables}


def first_parse(checkout, model):
    command = [sys.executable, "-m", "pipeline_pkg", "parse", "--model", model]
    start, line = time.perf_counter(), b"Il cane dorme."
    subprocess.run(command, input=line, check=True, capture_output=True, **within(checkout))
    return time.perf_counter() - start


def rate(checkout, *arguments, instructions="ALL"):
    command = [sys.executable, HERE / "benchmarks/rate.py", *arguments]
    place = within(checkout, ONEDNN_MAX_CPU_ISA=instructions)
    return json.loads(subprocess.check_output(command, **place).splitlines()[-1])


def figures(older, treebanks, out):
    checkouts = {"ours": HERE, "older": older}
    italian, english = (
        sorted((treebanks / n).glob("*.conllu*"))[::-1] for n in ("it_partut", "en_ewt")
    )
    for name, files, tokens in [
        ("short", italian, 500),
        ("it", italian, PARSED),
        ("en", english, 3 * PARSED),
    ]:
        write_text(out / f"{name}.txt", files, tokens)
    for name, checkout in checkouts.items():
        # This compiles the charts, and is not counted.
        timed(out / "short.txt", out / f"{name}-short", 500, **within(checkout))
    for size in SIZES:
        files = italian if size == SIZES[0] else sorted(treebanks.glob("*/*.conllu*"))
        tokens = write_text(text := out / f"{size}.txt", files, size)
        names = ["ours"] if size == SIZES[1] else checkouts
        # The two take turns, as a shared machine's speed drifts.
        for _, name in product(range(SMALL_RUNS if size == SIZES[0] else 1), names):
            shutil.rmtree(folder := out / f"{name}-{size}", ignore_errors=True)
            seconds, peak = timed(text, folder, tokens, **within(checkouts[name]))
            yield {"run": name, "tokens": tokens, "seconds": seconds, "gigabytes": peak}
    models = {name: out / f"{name}-{SIZES[0]}/models/transfer/1" for name in checkouts}
    starts = [{n: first_parse(checkouts[n], models[n]) for n in checkouts} for _ in range(STARTS)]
    for name, checkout in checkouts.items():
        model, light = models[name], out / f"{name}-{SIZES[-1]}/models/light/1"
        yield {"first parse": name, "seconds": median(start[name] for start in starts)}
        for instructions in INSTRUCTIONS if name == "ours" else INSTRUCTIONS[:1]:
            found = rate(checkout, "model", out / "it.txt", model, instructions=instructions)
            yield {"transfer": name, "instructions": instructions} | found
        yield {"light": name} | rate(checkout, "model", out / "en.txt", light)
    for peer, *arguments in [
        ("encoder", out / "it.txt"),
        ("encoder", out / "it.txt", "onednn"),
        ("en_core_web_sm", out / "en.txt"),
        ("udpipe", out / "it.txt", italian[0]),
        ("spacy", out / "it.txt", italian[0]),
    ]:
        yield {"peer": peer, "with": list(map(str, arguments[1:]))} | rate(HERE, peer, *arguments)


def main(older, treebanks, out):
    out.mkdir(parents=True)
    with (out / "figures.jsonl").open("w") as file:
        for figure in figures(older, treebanks, out):
            print(json.dumps(figure), file=file, flush=True)


if __name__ == "__main__":
    main(*(Path(argument).absolute() for argument in sys.argv[1:]))
