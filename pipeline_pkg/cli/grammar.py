"""`groundgram grammar`: the rules and symbols of a lexicalised grammar."""

import sys
from argparse import Namespace
from itertools import islice

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.hardware import use_threads
from pipeline_pkg.base.settings import MAX_WORDS
from pipeline_pkg.cli.reading import read_chunks
from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.doc.usage import Usage
from pipeline_pkg.doc.words import normalise
from pipeline_pkg.grammar.lpcfg.parser import LexicalisedPCFG
from pipeline_pkg.io.grammar import listing, pcfg, word_listing
from pipeline_pkg.models.pipeline import Pipeline

_GENERATED = 500


def main(arguments: Namespace) -> int:
    use_threads(arguments.threads)
    model = Pipeline(arguments.model)
    parser = model.lexicalised()
    if arguments.word is not None and arguments.format == "nltk":
        raise InputError("The grammar for NLTK has no head words. Leave out --word or --format.")
    number = sys.maxsize if arguments.number == "all" else arguments.number
    usage, origin = _usage(arguments, model, parser)
    title = f"Expected counts over {sum(usage.roots.values()):,.0f} sentences {origin}."
    if arguments.format == "nltk":
        print(f"# Unlexicalised, and so an approximation. {title}", *pcfg(usage), sep="\n")
    elif arguments.word is not None:
        word = normalise(arguments.word)
        shares = parser.rules_headed_by(word, usage)
        print(title, *word_listing(word, shares, number), sep="\n")
    else:
        print(title, *listing(usage, number), sep="\n")
    return 0


def _usage(arguments: Namespace, model: Pipeline, parser: LexicalisedPCFG) -> tuple[Usage, str]:
    """Return the counts, and what they were counted in."""
    if arguments.file:
        found = (sentence for chunk in read_chunks(arguments) for sentence in chunk)
        given = [model.prepare(sentence, tokenized=arguments.tokenized) for sentence in found]
        fitting = [sentence for sentence in given if 2 <= len(sentence.words) <= MAX_WORDS]
        if not fitting:
            raise InputError(
                f"{arguments.file} has no sentence of 2 to {MAX_WORDS} words. Add some."
            )
        others = sum(bool(sentence.words) for sentence in given) - len(fitting)
        note = f", without {others:,} of one word or over {MAX_WORDS}" * bool(others)
        return parser.count(fitting), f"that were given{note}"
    if parser.usage:
        return parser.usage, "drawn from the model's corpus"
    drawn = islice(parser.samples(seed=1), _GENERATED)
    usage = parser.count([Sentence(words=words) for words, _ in drawn])
    return usage, "that the grammar generated, as this model keeps no counts. Name a FILE of text"
