"""Words parsed a second, and start-up, for the bundled model, `transfer`, `light` and spaCy.

    python benchmarks/parsing.py CAPTIONS.txt TRANSFER_MODEL LIGHT_MODEL

The file has a caption a line. spaCy's en_core_web_sm must be installed; conda-forge has it, as
spacy-model-en_core_web_sm. Each figure is the median of some rounds, in which systems take turns.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

ROUNDS = 5
# The encoder is slow, so `transfer` reads the first captions only.
TRANSFER_LINES = 500
SPACY = """
import sys, spacy
nlp = spacy.load("en_core_web_sm", exclude=sys.argv[2:])
for doc in nlp.pipe(line.strip() for line in open(sys.argv[1])):
    print([token.head.i for token in doc])
"""


def seconds(command):
    start = time.perf_counter()
    subprocess.run([sys.executable, *map(str, command)], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main(captions, transfer, light, folder):
    lines = Path(captions).read_text().splitlines(keepends=True)
    parse = ["-m", "pipeline_pkg", "parse"]
    systems = {
        "bundled": (lambda file: [*parse, file], lines),
        "bundled, one thread": (lambda file: [*parse, file, "--threads", 1], lines),
        "transfer": (lambda file: [*parse, file, "--model", transfer], lines[:TRANSFER_LINES]),
        "light": (lambda file: [*parse, file, "--model", light], lines),
        "en_core_web_sm": (lambda file: ["-c", SPACY, file], lines),
        "en_core_web_sm, parser alone": (
            lambda file: ["-c", SPACY, file, "tagger", "attribute_ruler", "lemmatizer", "ner"],
            lines,
        ),
    }
    first, whole = Path(folder, "first.txt"), Path(folder, "whole.txt")
    first.write_text(lines[0])
    times = {name: [] for name in systems}
    for _ in range(ROUNDS):
        for name, (command, text) in systems.items():
            whole.write_text("".join(text))
            times[name].append((seconds(command(first)), seconds(command(whole))))
    for name, (_, text) in systems.items():
        start, total = map(median, zip(*times[name], strict=True))
        rate = len("".join(text[1:]).split()) / (total - start)
        print(json.dumps({"system": name, "start_up": round(start, 2), "words": round(rate)}))


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(*sys.argv[1:], temporary)
