"""Name the parts of a parse: tags and relations from the cues, and phrases from their heads."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import exp

from pipeline_pkg.core.parse import ROOT, UNLABELLED, Parse
from pipeline_pkg.core.sentence import Cues
from pipeline_pkg.core.universal import NOMINALS, RELATIONS, TAGS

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


def labelled(parse: Parse, cues: Cues | None) -> Parse:
    """Without cues, the labels only say that nothing is known. A grammar's own symbols stay."""
    if cues is None:
        relations = ["root" if head == ROOT else "dep" for head in parse.heads]
        return replace(parse, tags=["X"] * len(relations), relations=relations)
    tags = [TAGS[tag] for tag in cues.tags]
    relations = [
        "root" if head == ROOT else RELATIONS[cues.relations[word, head]]
        for word, head in enumerate(parse.heads)
    ]
    nodes = []
    for index, node in enumerate(parse.constituents):
        head = parse.head_of(node.start, node.end)
        own = {relations[word] for word in range(node.start, node.end) if parse.heads[word] == head}
        kinds = (label for relation, label in _BY_DEPENDENT.items() if relation in own)
        # A sentence of one word has a phrase above that word's tag.
        is_word = index > 0 and node.end - node.start == 1
        label = tags[head] if is_word else next(kinds, _PHRASES.get(tags[head], "XP"))
        nodes.append(node._replace(label=label) if node.label == UNLABELLED else node)
    reachable = _reachable(parse.heads)
    marks = [
        max(sorted(reachable[gap]), key=scores.__getitem__)
        for gap, scores in zip(cues.gaps.tolist(), cues.marks, strict=True)
    ]
    certainty = [exp(scores[head]) for scores, head in zip(cues.marks, marks, strict=True)]
    return Parse(nodes, parse.heads, parse.head_probabilities, tags, relations, marks, certainty)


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
