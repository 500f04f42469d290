"""Time the two Minimalist Grammar parsers against sentence length.

    python benchmarks/mg_parse.py OUT

OUT is a run of the preset `minimalist`.
"""

import sys
import time
from pathlib import Path
from statistics import median

import numpy as np

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.lexicon import Item, Lexicon
from pipeline_pkg.io.lexicon import read_lexicon
from pipeline_pkg.minimalist.automata import Automata
from pipeline_pkg.minimalist.chart import Parser
from pipeline_pkg.minimalist.treebank import trees_of
from pipeline_pkg.store.sentences import read_sentences

LENGTHS = (10, 20, 40, 80)
# Any string, twice: its two halves grow as separate movers.
COPY = [("", "x -p -q"), ("", "=x +p +q c")]
COPY += [item for w in "ab" for item in [(w, f"=x +p {w} -p"), (w, f"={w} +q x -q")]]


def milliseconds(parse, words):
    start = time.process_time()
    try:
        parse(words)
    except InputError:
        return float("nan")
    return 1000 * (time.process_time() - start)


def attachments(length):
    """Return a clause and phrases of three words, with some of two to make up the length."""
    words = ["someone", "rests"]
    while (length - len(words)) % 3:
        words += ["behind", "someone"]
    return words + ["behind", "a", "kite"] * ((length - len(words)) // 3)


def main(out):
    recursive, treebank = (
        read_lexicon(Path(out, f"minimalist/{n}.mg")) for n in ("recovery", "np")
    )
    copy = Lexicon([Item(word, tuple(text.split())) for word, text in COPY], np.ones(len(COPY)))
    fast = Automata(treebank.items, treebank.log_probabilities(), treebank.start)
    trees = trees_of(read_sentences(Path(out, "artifacts/treebank/train.parquet")))
    tags = [tag for tree in trees for tag in tree.tags]
    cases = {
        "chart, attachment ambiguity": (Parser(recursive).parse, attachments),
        "chart, copy language": (Parser(copy).parse, lambda n: 2 * list("abbab" * (n // 10))),
        "fast, NP lexicon": (fast.best, lambda n: tags[:n]),
    }
    print("CPU milliseconds, the median of 3, at lengths", *LENGTHS, "(nan: past the limit)")
    for name, (parse, sentence) in cases.items():
        times = [median(milliseconds(parse, sentence(n)) for _ in range(3)) for n in LENGTHS]
        print(f"{name:<30}", *(f"{value:8.1f}" for value in times))


if __name__ == "__main__":
    main(*sys.argv[1:])
