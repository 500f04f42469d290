"""DAS of the parser, without the encoder, as the text grows.

    python benchmarks/text_size.py TREEBANKS

The text is the first words of each target, less its test file. The smallest text is the one scored.
"""

import sys
from pathlib import Path

from text import first_sentences

from pipeline_pkg.base.hardware import use_threads
from pipeline_pkg.config.loading import load_preset
from pipeline_pkg.doc import Sentence
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.io.treebanks import TARGET, list_treebanks
from pipeline_pkg.parser.adaptation import adapt
from pipeline_pkg.parser.ensemble import Ensemble
from pipeline_pkg.parser.statistics.counting import count
from pipeline_pkg.store.networks import BUNDLED

SIZES = [1000, 2500, 5000, 10_000, 20_000]


def das(parser, gold):
    """A gold sentence may have its encoding."""
    text = [Sentence.of(sentence.forms, encoding=sentence.encoding) for sentence in gold]
    return Protocol("ud").score(gold, parser.annotate(text, "mbr", True))["das"]


def adapted(gold):
    text = [Sentence.of(sentence.forms, encoding=sentence.encoding) for sentence in gold]
    tables, rounds = count([s.forms for s in text]), load_preset("text")["transfer"]["rounds"]
    return adapt(Ensemble.load(BUNDLED), tables, text, "content", rounds)


def main(folder):
    use_threads(1)
    print("tokens", *SIZES, sep="\t")
    for name, treebank in list_treebanks(Path(folder)).items():
        if treebank.role == TARGET:
            files = [file for file in treebank.files if not file.name.startswith("test")]
            texts = [list(map(Sentence().with_tokens, first_sentences(files, n))) for n in SIZES]
            pairs = zip(SIZES, texts, strict=True)
            whole = (text for size, text in pairs if sum(len(s.tokens) for s in text) >= size)
            print(
                name,
                *(f"{das(adapted(text), texts[0]):.1f}" for text in whole),
                sep="\t",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
