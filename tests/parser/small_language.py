"""A generated language that the encoder cannot know: the demo, mirrored and enciphered."""

from random import Random

from pipeline_pkg.doc import ROOT, Sentence
from pipeline_pkg.parser.pretrain.morphology import cipher
from tests.parser.treebank import demo_trees

_TREES = [tree[:-1] for tree in demo_trees("dev")[:90]]
spell = cipher("abcdefghijklmnopqrstuvwxyz", Random(0))
TRANSLATIONS = [" ".join(node.word for node in tree) + "." for tree in _TREES]


def _mirrored(tree):
    """It has no articles, and its words come last first."""
    kept = [at for at in reversed(range(len(tree))) if tree[at].tag != "DET"]
    nodes = [tree[at] for at in kept]
    return [node.word.lower() for node in nodes], Sentence.of(
        [spell(node.word.lower()) for node in nodes]
    ).with_columns(
        upos=[node.tag for node in nodes],
        head=[ROOT if node.head == ROOT else kept.index(node.head) for node in nodes],
        deprel=[node.relation for node in nodes],
    )


GLOSSES, GOLD = map(list, zip(*map(_mirrored, _TREES), strict=True))
LINES = [" ".join(sentence.forms) for sentence in GOLD]
