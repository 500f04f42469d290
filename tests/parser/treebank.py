"""The demo's generated trees, with universal labels and content heads."""

from pipeline_pkg.doc import Sentence
from pipeline_pkg.parser.adaptation import adapt
from pipeline_pkg.parser.ensemble import Ensemble
from pipeline_pkg.parser.pretrain.trees import Node
from pipeline_pkg.parser.statistics.counting import count
from pipeline_pkg.store.networks import BUNDLED
from pipeline_pkg.text.demo.corpus import split_lines

_TAGS = {"DT": "DET", "JJ": "ADJ", "NN": "NOUN", "IN": "ADP", "VBG": "VERB", "VBZ": "VERB"}
_RELATIONS = {"dobj": "obj", "partmod": "acl", "prep": "case"}


def demo_trees(split):
    trees = []
    for block in "\n".join(split_lines(split)["dependencies"][1:]).strip().split("\n\n"):
        cells = [line.split("\t") for line in block.split("\n")]
        heads, tree = [int(row[6]) - 1 for row in cells], []
        for index, (_, word, _, tag, _, _, _, relation, *_) in enumerate(cells):
            head = heads[index]
            if relation == "prep":
                head = heads.index(index)
            elif relation == "pobj":
                head = heads[head]
                relation = "nmod" if cells[head][3] == "NN" else "obl"
            tag = "AUX" if relation == "aux" else _TAGS[tag]
            tree.append(Node(word, tag, head, _RELATIONS.get(relation, relation)))
        trees.append([*tree, Node(".", "PUNCT", heads.index(-1), "punct")])
    return trees


def as_conllu(trees):
    return "".join(
        "".join(
            f"{i}\t{n.word}\t_\t{n.tag}\t_\t_\t{n.head + 1}\t{n.relation}\t_\t_\n"
            for i, n in enumerate(tree, 1)
        )
        + "\n"
        for tree in trees
    )


def adapted(text, rounds=1, heads="content", encoder=None, **options):
    """The bundled networks, fitted to some lists of tokens."""
    vectors = encoder.encode(text) if encoder else [None] * len(text)
    sentences = [Sentence.of(line, encoding=v) for line, v in zip(text, vectors, strict=True)]
    return adapt(Ensemble.load(BUNDLED), count(text), sentences, heads, rounds, **options)
