"""One system's tokens a second, once it is loaded, on a file with a sentence a line.

    python benchmarks/rate.py SYSTEM TEXT [ARGUMENT]

A system is a function below. The figure is the median of up to three rounds, or of fewer if they
take ten seconds. speed.py runs this for every system.
"""

import json
import sys
import time
from pathlib import Path
from statistics import fmean, median

ENCODER, BATCH_PIECES = "FacebookAI/xlm-roberta-base", 1024
# Sentences that are parsed again, each alone
ALONE = 100


def model(folder=None):
    import groundgram

    return groundgram.load(folder).parse


def encoder(library="torch"):
    """All twelve layers in float32, on sorted batches. On AMD's cores, onednn is the faster."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    from pipeline_pkg.base.hardware import Linear
    from pipeline_pkg.base.streaming import parts

    tokeniser = AutoTokenizer.from_pretrained(ENCODER)
    network = AutoModel.from_pretrained(ENCODER, add_pooling_layer=False).eval()
    for layer in network.modules() if library == "onednn" else ():
        if isinstance(layer, torch.nn.Linear):
            layer.__class__ = Linear

    @torch.inference_mode()
    def run(lines):
        rows = sorted(tokeniser(lines, truncation=True).input_ids, key=len)
        for batch in parts(rows, BATCH_PIECES, len):
            network(**tokeniser.pad({"input_ids": batch}, return_tensors="pt"))

    return run


def en_core_web_sm():
    """Its parser alone."""
    from spacy import load

    nlp = load("en_core_web_sm", exclude=["tagger", "attribute_ruler", "lemmatizer", "ner"])
    return lambda lines: list(nlp.pipe(lines))


def udpipe(treebank):
    from pipeline_pkg.io.conllu_writer import conllu
    from pipeline_pkg.studies import peers

    parse = peers.udpipe(examples_in(treebank))
    return lambda lines: parse("".join(map(conllu, split(lines))))


def spacy(treebank):
    from pipeline_pkg.studies import peers

    parse = peers.spacy_parser(examples_in(treebank))
    return lambda lines: parse(split(lines))


def examples_in(treebank):
    from pipeline_pkg.io.conllu import read_treebank
    from pipeline_pkg.studies.treebanks import EXAMPLES

    return list(read_treebank(Path(treebank)))[:EXAMPLES]


def split(lines):
    from pipeline_pkg.doc import Sentence

    return [Sentence.of(line.split()) for line in lines]


def main(system, text, *arguments):
    run, lines, times = globals()[system](*arguments), Path(text).read_text().splitlines(), []
    run(lines[:20])
    while len(times) < 3 and sum(times) < 10:
        start = time.perf_counter()
        parses = run(lines)
        times.append(time.perf_counter() - start)
    found = {"tokens a second": round(len(" ".join(lines).split()) / median(times))}
    if system == "model":
        pairs = (
            (parse, run([line])[0]) for parse, line in zip(parses, lines[:ALONE], strict=False)
        )
        same = (a == b for one, other in pairs for a, b in zip(one.heads, other.heads, strict=True))
        found["heads that are the same alone"] = fmean(same)
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
