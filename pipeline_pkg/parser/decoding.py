"""From the parser's scores to a tree, with tags, relations and names for its phrases."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from math import exp

import numpy as np
import torch

from pipeline_pkg.base.settings import Decoder
from pipeline_pkg.charts import decoders
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.doc import (
    RELATIONS,
    ROOT,
    TAGS,
    UNLABELLED,
    Sentence,
    Token,
    Tree,
    with_tree,
)
from pipeline_pkg.doc.conforming import Odds, conformed, odds_of
from pipeline_pkg.doc.dictionary import with_tags
from pipeline_pkg.doc.tree import constituent
from pipeline_pkg.doc.universal import NOMINALS
from pipeline_pkg.doc.words import is_punctuation

# The brackets of a longer sentence always fit its heads, which takes only cubic time.
_FREE_BRACKETS = 25
# How many of its likeliest heads a word may move to
_OTHER_HEADS = 4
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
    return decoders.crossing(trees, marginals) if may_cross else trees


def labelled(
    sentence: Sentence,
    tree: Tree,
    is_strict: bool,
    may_move: bool = False,
    may_cross: bool = False,
) -> Sentence:
    """Give a sentence a tree, with the tags and relations of its scores and a name for each phrase.

    Without scores, the labels only say that nothing is known. A grammar's own symbols stay.
    `may_move` lets a word take another head, where the guidelines ask for a change.
    """
    scores, words = sentence.scores, list(enumerate(tree.heads))
    bare = sentence._replace(scores=None, label_scores=None, encoding=None)
    if scores is None:
        relations = ["root" if head == ROOT else "dep" for head in tree.heads]
        return with_tree(bare, tree, upos=["X"] * len(words), deprel=relations)
    relations = ["root" if h == ROOT else RELATIONS[scores.relations.item(w, h)] for w, h in words]
    best = enumerate(scores.marks.argmax(1).tolist())
    marks = [(word, exp(scores.marks.item(mark, word))) for mark, word in best]
    tags = [TAGS[tag] for tag in scores.tags]
    found = with_tree(bare, tree, marks, upos=tags, deprel=relations)
    positions = sentence.positions

    def odds(token: int) -> Odds:
        before, guess = bisect_left(positions, token), found.tokens[token]
        is_word, plain = token in positions, odds_of(guess)
        row = scores.arcs[before] if is_word else scores.marks[token - before]
        likeliest = np.argsort(-row)[: _OTHER_HEADS * may_move if is_word else None]
        places = [*likeliest.tolist(), bisect_left(positions, guess.head or 0)]
        plain = plain._replace(heads={positions[at]: float(row[at]) for at in places})
        if not (labels := sentence.label_scores):
            return plain
        by_head = dict(zip(labels.heads[token].tolist(), labels.relations[token], strict=True))
        return Odds(plain.heads, labels.tags[token], by_head)

    # The tags that a dictionary or the file allows
    known = sentence.evidence.tags if sentence.evidence else ()
    pairs = zip(found.forms, known, strict=False)
    given = [with_tags(Token(form), () if is_punctuation(form) else tags) for form, tags in pairs]
    return _named(conformed(found, given, odds, is_strict, may_cross), positions)


def _named(sentence: Sentence, positions: Sequence[int]) -> Sentence:
    """Name each phrase from its head."""
    heads, tags, relations, nodes = sentence.heads, sentence.tags, sentence.relations, []
    # Each word's dependents that decide a name, with the one that counts most first
    deciding, is_word, order = defaultdict(list), set(positions), list(_BY_DEPENDENT)
    found = [word for word in positions if relations[word] in _BY_DEPENDENT]
    for word in sorted(found, key=lambda word: order.index(relations[word])):
        deciding[heads[word]].append(word)
    for index, (start, end, label, probability) in enumerate(sentence.constituents):
        # A sentence of one word has a phrase above that word's tag.
        if label == UNLABELLED and index and end - start == 1:
            label = tags[start]
        elif label == UNLABELLED:
            head = start
            while start <= heads[head] < end or head not in is_word:
                head += 1
            label = _PHRASES.get(tags[head], "XP")
            for word in deciding.get(head, ()):
                if start <= word < end:
                    label = _BY_DEPENDENT[relations[word]]
                    break
        nodes.append(constituent((start, end, label, probability)))
    return sentence._replace(constituents=nodes)
