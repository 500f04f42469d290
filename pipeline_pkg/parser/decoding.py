"""From the parser's scores to a tree, with tags, relations and names for its phrases."""

from collections import defaultdict
from collections.abc import Sequence
from math import exp

import numpy as np
import torch

from pipeline_pkg.base.settings import Decoder
from pipeline_pkg.charts import decoders
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.doc import RELATIONS, ROOT, TAGS, UNLABELLED, Sentence, Tree, with_tree
from pipeline_pkg.doc.universal import NOMINALS

# The brackets of a longer sentence always fit its heads, which takes only cubic time.
_FREE_BRACKETS = 25
_PHRASES = dict.fromkeys(NOMINALS, "NP") | {
    "VERB": "VP",
    "AUX": "VP",
    "ADJ": "ADJP",
    "ADV": "ADVP",
    "ADP": "PP",
    "INTJ": "INTJ",
}
# A head's dependents that change what its phrase is. The first that it has decides.
_BY_DEPENDENT = {"mark": "SBAR", "nsubj": "S", "csubj": "S", "cop": "VP", "case": "PP"}


def posteriors_of(sentences: Sequence[Sentence]) -> Posteriors:
    """Take the parser's probabilities for posteriors, for sentences of one length."""
    arcs, spans = (
        torch.from_numpy(np.stack([getattr(s.scores, name) for s in sentences])).float()
        for name in ("arcs", "spans")
    )
    arcs, spans = arcs.exp(), spans.sigmoid().triu(1)
    spans[:, 0, -1] = 1
    return Posteriors(arcs.diagonal(0, 1, 2), spans, (arcs.triu(1) + arcs.tril(-1)).mT)


def decode(batch: Sequence[Sentence], decoder: Decoder, may_cross: bool = False) -> list[Tree]:
    """Find the trees of sentences of one length. Crossing arcs pay only after examples."""
    length = len(batch[0].words)
    if length < 2 or not batch[0].scores:
        return [Tree.flat(length)] * len(batch)
    marginals = posteriors_of(batch)
    if decoder == "viterbi":
        root, span, arc = marginals
        trees = decoders.heads_first(
            Posteriors(root.log(), span.logit(1e-6), arc.clamp(1e-20).log())
        )
        return [
            Tree([n._replace(probability=None) for n in t.constituents], t.heads) for t in trees
        ]
    is_free = decoder == "mbr" and length <= _FREE_BRACKETS
    trees = (decoders.minimum_risk if is_free else decoders.heads_first)(marginals)
    return decoders.crossing(trees, marginals) if may_cross and decoder == "mbr" else trees


def labelled(sentence: Sentence, tree: Tree) -> Sentence:
    """Give a sentence a tree, with the tags and relations of its scores and a name for each phrase.

    Without scores, the labels only say that nothing is known. A grammar's own symbols stay.
    """
    scores, words = sentence.scores, list(enumerate(tree.heads))
    sentence = sentence._replace(scores=None, encoding=None)
    if scores is None:
        relations = ["root" if head == ROOT else "dep" for head in tree.heads]
        return with_tree(sentence, tree, upos=["X"] * len(words), deprel=relations)
    tags = [TAGS[tag] for tag in scores.tags]
    relations = ["root" if h == ROOT else RELATIONS[scores.relations[word, h]] for word, h in words]
    nodes = []
    for index, node in enumerate(tree.constituents):
        head = tree.head_of(node.start, node.end)
        below = {relations[word] for word, h in words[node.start : node.end] if h == head}
        kinds = (label for relation, label in _BY_DEPENDENT.items() if relation in below)
        # A sentence of one word has a phrase above that word's tag.
        is_word = index > 0 and node.end - node.start == 1
        label = tags[head] if is_word else next(kinds, _PHRASES.get(tags[head], "XP"))
        nodes.append(node._replace(label=label) if node.label == UNLABELLED else node)
    reachable, marks = _reachable(tree.heads), []
    for gap, row in zip(scores.gaps.tolist(), scores.marks, strict=True):
        head = max(sorted(reachable[gap]), key=row.__getitem__)
        marks.append((head, exp(row[head])))
    return with_tree(
        sentence, tree._replace(constituents=nodes), marks, upos=tags, deprel=relations
    )


def _reachable(heads: Sequence[int]) -> dict[int, set[int]]:
    """For the gap before each word, and after the last, the words that no arc cuts off from it."""
    starts, ends = list(range(len(heads))), list(range(1, len(heads) + 1))
    for word, head in enumerate(heads):
        while head != ROOT:
            starts[head], ends[head] = min(starts[head], word), max(ends[head], word + 1)
            head = heads[head]
    found = defaultdict(set)
    for word, head in enumerate(heads):
        for gap in (word, word + 1):
            found[gap].add(word)
        if head != ROOT:
            found[starts[word] if word < head else ends[word]].add(head)
    return found
