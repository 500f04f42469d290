"""The demo's generated trees, with universal labels and content heads."""

from pipeline_pkg.demo.corpus import split_lines
from pipeline_pkg.transfer.sources.trees import Node

_TAGS = {"DT": "DET", "JJ": "ADJ", "NN": "NOUN", "IN": "ADP", "VBG": "VERB", "VBZ": "VERB"}
_RELATIONS = {"dobj": "obj", "partmod": "acl", "prep": "case"}


def demo_trees(split):
    trees = []
    for block in "\n".join(split_lines(split)["dependencies"][1:]).strip().split("\n\n"):
        cells = [line.split("\t") for line in block.split("\n")]
        heads, tree = [int(own[6]) - 1 for own in cells], []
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
