"""Sentences for tests."""

from pipeline_pkg.doc import Sentence, with_tree


def rated(words, concreteness, rewarded=(), image_id="", **fields):
    """A sentence in which every token is a word."""
    given = {"concreteness": concreteness, "rewarded": rewarded, "image_id": image_id}
    return Sentence.of(words, words=words, **given, **fields)


def parsed(sentence, tree):
    return with_tree(Sentence.of(sentence.forms, words=sentence.words), tree)


def parses_by(parser, sentences):
    """Parse as the experiment does."""
    return parser.annotate(sentences, **vars(parser.experiment.parsing))
