"""Time `groundgram run` on a glossed and translated text, from the command to corpus.conllu.

python benchmarks/glossed.py FIELD/LANGUAGE OUT

The text is the language's dev and test files, without their tags and trees.
"""

import sys
from pathlib import Path

from text import timed

from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.io.conllu_writer import write_conllu
from pipeline_pkg.studies.treebanks import blanked


def main(folder, out):
    gold = [s for name in ("dev", "test") for s in read_treebank(Path(folder, f"{name}.conllu.gz"))]
    Path(out).mkdir(parents=True)
    text = Path(out, "text.conllu")
    write_conllu(text, blanked(gold, "glosses"))
    timed(text, out, sum(len(sentence.tokens) for sentence in gold))


if __name__ == "__main__":
    main(*sys.argv[1:])
