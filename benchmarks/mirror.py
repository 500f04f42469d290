"""Copy an MSCOCO data folder with each sentence reversed and its letters enciphered.

    python benchmarks/mirror.py DATA_DIR NEW_DIR

A method that scores the same on the copy knows no English word and no English word order.
The norms are enciphered row by row, so inflected forms lose the ratings of their lemmas.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase

from nltk import Tree

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.doc import restricted
from pipeline_pkg.doc.tree import ROOT
from pipeline_pkg.doc.words import is_punctuation
from pipeline_pkg.io.gold import read_gold
from pipeline_pkg.io.reading import read_split
from pipeline_pkg.io.records import Request
from pipeline_pkg.io.tables import read_table
from pipeline_pkg.io.text import read_lines
from pipeline_pkg.tokenise.words import make_tokeniser

NORMS = "concreteness/Concreteness_ratings_Brysbaert_et_al_BRM.txt"
SHIFTED = ascii_lowercase[7:] + ascii_lowercase[:7]
CIPHER = str.maketrans(ascii_lowercase + ascii_lowercase.upper(), SHIFTED + SHIFTED.upper())


def captions(path: Path) -> Iterator[str]:
    tokenise = make_tokeniser("en")
    yield "image_id\tcaption"
    for caption in read_split(Request(path, has_captions=True)):
        image, text = caption.image_id, caption.text
        words = [token for token in tokenise(text) if not is_punctuation(token)]
        yield f"{image}\t{' '.join(reversed(words)).translate(CIPHER) or text}"


def brackets(node: Tree | str) -> str:
    if isinstance(node, str):
        return node.translate(CIPHER)
    return f"({node.label()} {' '.join(map(brackets, reversed(node)))})"


def dependencies(trees: Path, conll: Path) -> Iterator[str]:
    for sentence in map(restricted, read_gold(trees, conll)):
        pairs = list(zip(sentence.words, sentence.heads, strict=True))
        for index, (word, head) in enumerate(reversed(pairs), 1):
            governor = 0 if head == ROOT else len(pairs) - head
            yield f"{index}\t{word.translate(CIPHER)}\t_\t_\t_\t_\t{governor}\tdep\t_\t_"
        yield ""


def main(source: Path, target: Path) -> None:
    rows = read_table(source / NORMS, ["Word", "Conc.M"])
    write_lines(
        target / NORMS, ["Word\tConc.M", *(f"{w.translate(CIPHER)}\t{r}" for _, (w, r) in rows)]
    )
    for split, suffix in [("train", ".tsv.gz"), ("dev", ".tsv"), ("test", ".tsv")]:
        name = f"mscoco/{split}_captions{suffix}"
        write_lines(target / name, captions(source / name))
        write_lines(target / f"mscoco/{split}_frames{suffix}", ["image_id\tframe"])
    for split in ("dev", "test"):
        trees, conll = f"mscoco/{split}_trees.txt", f"mscoco/{split}_deps.conllx"
        write_lines(
            target / trees, (brackets(Tree.fromstring(t)) for t in read_lines(source / trees))
        )
        write_lines(target / conll, dependencies(source / trees, source / conll))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
