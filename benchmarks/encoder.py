"""The encoder's speed on one core, at each precision.

python benchmarks/encoder.py TREEBANK.conllu [TOKENS]
"""

import sys
import time

import torch
from text import first_sentences

from pipeline_pkg.base.hardware import has_bfloat16, use_threads
from pipeline_pkg.config.loading import load_preset
from pipeline_pkg.parser.encoder import TextEncoder


def main(file, tokens=5000):
    use_threads(1)
    text = [[token.form for token in line] for line in first_sentences([file], int(tokens))]
    name = load_preset("text")["encoder"]["model"]
    for precision in ["float32", *["auto"] * has_bfloat16()]:
        encoder = TextEncoder(name, torch.device("cpu"), precision)
        start = time.process_time()
        speed = sum(map(len, encoder.encode(text))) / (time.process_time() - start)
        print(f"{precision}: {speed:.0f} tokens a second")


if __name__ == "__main__":
    main(*sys.argv[1:])
