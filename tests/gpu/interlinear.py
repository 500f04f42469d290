"""A translated and glossed text, parsed on a device, with no pretrained encoder to download."""

from time import perf_counter
from zlib import crc32

import numpy as np

from pipeline_pkg.alignment.affinity import count_pieces
from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.doc.evidence import GLOSS, TRANSLATION
from pipeline_pkg.parser.adaptation import adapt
from pipeline_pkg.parser.correction import correct
from pipeline_pkg.parser.dataset import mean_encoding
from pipeline_pkg.parser.distillation import distil
from pipeline_pkg.parser.ensemble import Ensemble
from pipeline_pkg.parser.interlinear.aligner import Aligner, translation_of
from pipeline_pkg.parser.statistics.counting import count
from pipeline_pkg.store.networks import BUNDLED
from tests.gpu.demo import experiment
from tests.parser.small_language import GLOSSES, GOLD, TRANSLATIONS

EXAMPLES = 10


class RandomEncoder:
    """Each word has a vector of its own."""

    segment = list

    def encode(self, lines, threads=1):
        def vector(word):
            return np.random.default_rng(crc32(word.encode())).normal(0, 0.3, 768)

        return [np.array(list(map(vector, line)), np.float16) for line in lines]


def heads_on(device):
    """Return the heads before some examples, after them and once distilled, and the seconds."""
    start, encoder, ensemble = perf_counter(), RandomEncoder(), Ensemble.load(BUNDLED).to(device)
    text = [
        Sentence(encoding=encoder.encode([gold.forms])[0])
        .with_tokens([Token(w).noting(GLOSS, g) for w, g in zip(gold.forms, row, strict=True)])
        .with_comment(TRANSLATION, translation)
        for gold, row, translation in zip(GOLD, GLOSSES, TRANSLATIONS, strict=True)
    ]
    tables = count([sentence.forms for sentence in text])
    aligner = Aligner(count_pieces((s.forms, translation_of(s, encoder)) for s in text))
    encoded = aligner.encode(text, encoder)
    aligner.centre_on(encoded, ensemble.translator)
    text = aligner.align(text, encoded, ensemble.translator, tables, mean_encoding(text))
    parser = adapt(ensemble, tables, text, "content", 1)
    before = parser.annotate(text, "mbr", True)
    examples = [s._replace(tokens=g.tokens) for s, g in zip(text, GOLD[:EXAMPLES], strict=False)]
    correct(parser, examples, text[EXAMPLES:])
    after = parser.annotate(text, "mbr", True)
    light = distil(parser, parser.score(text), experiment("light").training, 1, "light")
    found = before, after, light.annotate(text, "mbr", True)
    heads = (np.concatenate([s.heads for s in parses]) for parses in found)
    return *heads, perf_counter() - start


def compare_interlinear(device):
    before, after, distilled, seconds = heads_on(device)
    gold = np.concatenate([sentence.heads for sentence in GOLD])
    assert (after == gold).mean() > (before == gold).mean()
    assert (distilled == after).mean() > 0.9
    print(f"Correcting and distilling: both learn, in {seconds:.1f} s")
    if device.type == "cuda":
        expected, *_, on_cpu = heads_on("cpu")
        assert (before == expected).mean() > 0.95
        print(f"Translations and glosses: the same on the CPU, which took {on_cpu:.1f} s")
