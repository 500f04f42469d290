"""The encoder's speed on one core, and the parser's DAS, at each precision.

    python benchmarks/encoder.py TREEBANK.conllu [TOKENS]

The int8 weights are torch's dynamic quantisation of the linear layers, with a scale for each row.
"""

import sys
import time

import torch
from text import first_sentences
from text_size import adapted, das
from torch.ao import quantization

from pipeline_pkg.base.hardware import has_bfloat16, use_threads
from pipeline_pkg.config.loading import load_preset
from pipeline_pkg.doc import Sentence
from pipeline_pkg.parser.encoder import TextEncoder


def encoder_at(precision):
    name = load_preset("text")["encoder"]["model"]
    encoder = TextEncoder(
        name, torch.device("cpu"), "auto" if precision == "bfloat16" else "float32"
    )
    if precision == "int8":
        for layer in encoder._model.modules():
            layer._forward_pre_hooks.clear()
            layer._forward_hooks.clear()
        scheme = {torch.nn.Linear: quantization.per_channel_dynamic_qconfig}
        quantization.quantize_dynamic(encoder._model, scheme, inplace=True)
    return encoder


def main(file, tokens=5000):
    use_threads(1)
    gold = list(map(Sentence().with_tokens, first_sentences([file], int(tokens))))
    for precision in ["float32", *["bfloat16"] * has_bfloat16(), "int8"]:
        encoder, start = encoder_at(precision), time.process_time()
        vectors = encoder.encode([sentence.forms for sentence in gold])
        speed = sum(map(len, vectors)) / (time.process_time() - start)
        encoded = [s._replace(encoding=v) for s, v in zip(gold, vectors, strict=True)]
        print(f"{precision}: {speed:.0f} tokens a second, {das(adapted(encoded), encoded):.1f} DAS")


if __name__ == "__main__":
    main(*sys.argv[1:])
