"""Where the encoder's time goes on one core, and what int8 weights would gain and lose.

    python benchmarks/encoder.py TREEBANK.conllu [TOKENS]

The int8 weights are torch's dynamic quantisation of the linear layers, with a scale for each row.
"""

import sys
import time

import numpy as np
import torch
from text import first_sentences
from text_size import das
from torch.ao import quantization

from pipeline_pkg.store.networks import BUNDLED
from pipeline_pkg.config.loading import load_preset
from pipeline_pkg.base.hardware import use_threads
from pipeline_pkg.parser.adaptation import adapt
from pipeline_pkg.parser.committee import Committee
from pipeline_pkg.parser.encoder import TextEncoder
from pipeline_pkg.parser.statistics.counting import count


def main(file, tokens=5000):
    use_threads(1)
    settings, gold = load_preset("text"), first_sentences([file], int(tokens))
    encoder = TextEncoder(settings["encoder"]["model"], torch.device("cpu"))
    text = [[token.word for token in own] for own in gold]
    with torch.profiler.profile() as profile:
        encoder._run([window for own in text[:30] for window in encoder._windows(own)])
    times = sorted((e.self_cpu_time_total, e.key) for e in profile.key_averages())
    for spent, name in times[:-5:-1]:
        print(f"{name}: {100 * spent / sum(own for own, _ in times):.0f}% of the time")

    committee, tables = Committee.load(BUNDLED), count(text)
    for precision in ("float32", "float32 without oneDNN", "int8"):
        if precision != "float32":
            for layer in encoder._model.modules():
                if isinstance(layer, torch.nn.Linear):
                    layer._forward_pre_hooks.clear()
                    layer._forward_hooks.clear()
        if precision == "int8":
            scheme = {torch.nn.Linear: quantization.per_channel_dynamic_qconfig}
            quantization.quantize_dynamic(encoder._model, scheme, inplace=True)
        start = time.process_time()
        vectors = encoder.encode(text)
        speed = len(np.concatenate(vectors)) / (time.process_time() - start)
        rounds = settings["transfer"]["rounds"]
        reader = adapt(committee, tables, text, vectors, encoder.name, "content", rounds)
        print(f"{precision}: {speed:.0f} tokens a second, {das(reader, gold, vectors):.1f} DAS")


if __name__ == "__main__":
    main(*sys.argv[1:])
