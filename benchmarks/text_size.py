"""DAS of the learnt cues, without the encoder or the grammar, as the text grows.

    python benchmarks/text_size.py TREEBANKS

The text is the first words of each target, less its test file. The smallest text is the one scored.
"""

import sys
from pathlib import Path
from statistics import fmean

import numpy as np
from text import first_sentences

from pipeline_pkg.store.networks import BUNDLED
from pipeline_pkg.charts.eisner import best_heads
from pipeline_pkg.config.loading import load_preset
from pipeline_pkg.base.hardware import use_threads
from pipeline_pkg.doc.tree import ROOT
from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.io.treebanks import TARGET, list_treebanks
from pipeline_pkg.parser.adaptation import adapt
from pipeline_pkg.parser.committee import Committee
from pipeline_pkg.parser.statistics.counting import count

SIZES = [1000, 2500, 5000, 10_000, 20_000]


def das(reader, gold, encodings=()):
    places = [[i for i, token in enumerate(own) if token.tag != "PUNCT"] for own in gold]
    sentences = [
        Sentence([own[i].word for i in kept], (), tokens=[token.word for token in own])
        for own, kept in zip(gold, places, strict=True)
    ]
    hits = []
    for own, kept, cues in zip(gold, places, reader.read(sentences, encodings), strict=True):
        if len(kept) > 1:
            arcs = np.exp(cues.arcs.astype(np.float32))
            heads = [ROOT if h == ROOT else kept[h] for h in best_heads(arcs.diagonal(), arcs.T)]
            hits += [own[i].head == head for i, head in zip(kept, heads, strict=True)]
    return 100 * fmean(hits)


def main(folder):
    use_threads(1)
    committee, rounds = Committee.load(BUNDLED), load_preset("text")["transfer"]["rounds"]
    print("tokens", *SIZES, sep="\t")
    for name, treebank in list_treebanks(Path(folder)).items():
        if treebank.role == TARGET:
            files, scores = [f for f in treebank.files if not f.name.startswith("test")], []
            gold = first_sentences(files, SIZES[0])
            for size in SIZES:
                text = [[token.word for token in own] for own in first_sentences(files, size)]
                if sum(map(len, text)) >= size:
                    reader = adapt(committee, count(text), text, [], None, "content", rounds)
                    scores.append(f"{das(reader, gold):.1f}")
            print(name, *scores, sep="\t", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
