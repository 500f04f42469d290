"""`groundgram sample`: sentences that a grammar generates."""

from argparse import Namespace
from itertools import islice

from pipeline_pkg.core.hardware import use_threads
from pipeline_pkg.core.sentence import Utterance
from pipeline_pkg.formats.trees.writers import record
from pipeline_pkg.models.lpcfg.parser import lexicalised
from pipeline_pkg.models.storage import load_parser


def main(arguments: Namespace) -> int:
    use_threads(1)
    parser = lexicalised(load_parser(arguments.model), arguments.model)
    drawn = islice(parser.samples(arguments.seed), arguments.number)
    for number, (words, tree) in enumerate(drawn, 1):
        print(record(arguments.format, Utterance(number, words), tree), end="")
    return 0
