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
from pipeline_pkg.parser.ensemble import Ensemble
from pipeline_pkg.parser.interlinear.aligner import Aligner, translation_of
from pipeline_pkg.parser.statistics.counting import count
from pipeline_pkg.store.networks import BUNDLED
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
    """Return each word's head before and after some examples, and the seconds that both took."""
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
    heads = (np.concatenate([s.heads for s in parses]) for parses in (before, after))
    return *heads, perf_counter() - start


def compare_interlinear(device):
    (expected, _, on_cpu), (before, after, seconds) = heads_on("cpu"), heads_on(device)
    gold = np.concatenate([sentence.heads for sentence in GOLD])
    assert (before == expected).mean() > 0.95
    assert (after == gold).mean() > (before == gold).mean()
    print(f"Translations and glosses: the same on both, in {seconds:.1f} s against {on_cpu:.1f} s")
