"""`groundgram sample`: sentences that a grammar generates."""

from argparse import Namespace
from itertools import islice

from pipeline_pkg.base.hardware import use_threads
from pipeline_pkg.doc import Sentence, with_tree
from pipeline_pkg.io.writers import record
from pipeline_pkg.models.pipeline import Pipeline


def main(arguments: Namespace) -> int:
    use_threads(1)
    drawn = islice(
        Pipeline(arguments.model).lexicalised().samples(arguments.seed), arguments.number
    )
    for number, (words, tree) in enumerate(drawn, 1):
        sentence = Sentence.of(words, words=words).with_comment("sent_id", number)
        print(record(arguments.format, with_tree(sentence, tree)), end="")
    return 0
