"""Between a sentence, which has punctuation, and a tree over its words alone."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from pipeline_pkg.doc.drafts import unparsed
from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.doc.tree import FALLBACK, ROOT, UNLABELLED, Constituent, Tree, constituent
from pipeline_pkg.doc.universal import PUNCTUATION


def with_tree(
    sentence: Sentence,
    tree: Tree,
    marks: Sequence[tuple[int, float | None]] = (),
    **labels: Sequence[str],
) -> Sentence:
    """Put a model's tree of the words, and any `upos` and `deprel`, in place of the sentence's.

    A mark of punctuation joins the smallest constituent around it, and one at either end the whole
    sentence. It depends on that constituent's head, unless `marks` has a word and its probability.
    """
    positions, length = sentence.positions, len(sentence.tokens)
    others = sorted(set(range(length)) - set(positions))

    def widened(values: Sequence[Any], of_marks: Any) -> list[Any]:
        found = list(values)
        for mark in others:
            found.insert(mark, of_marks)
        return found

    heads = widened([ROOT if head == ROOT else positions[head] for head in tree.heads], 0)
    certainty = widened(tree.head_probabilities or [None] * len(positions), None)
    columns = {
        name: widened(values, PUNCTUATION if name == "upos" else "punct")
        for name, values in labels.items()
    }
    top, *below = tree.constituents or [Constituent(0, length, UNLABELLED)]
    nodes = [
        top._replace(start=0, end=length),
        *(Constituent(m, m + 1, PUNCTUATION) for m in others),
    ]
    nodes += [constituent((positions[i], positions[j - 1] + 1, name, p)) for i, j, name, p in below]
    nodes.sort(key=lambda node: node[0] * length - node[1])
    if others and positions:
        marks = marks or [(_governor(tree, bisect_left(positions, mark)), None) for mark in others]
        for mark, (head, probability) in zip(others, marks, strict=True):
            heads[mark], certainty[mark] = positions[head], probability
    elif others:
        heads[0] = ROOT
        columns.get("deprel", [None])[0] = "root"
    found = unparsed(sentence).with_columns(head=heads, head_probability=certainty, **columns)
    filled = list(dict.fromkeys([*found.filled, "head", *labels]))
    return found._replace(constituents=nodes if length else [], filled=filled)


def _governor(tree: Tree, gap: int) -> int:
    """Return the head of the smallest constituent around the gap before a word."""
    if tree.constituents and tree.constituents[0].label == FALLBACK:
        # Each word of a flat tree depends on the one before, and a mark may cross no arc.
        return max(gap - 1, 0)
    around = [node for node in tree.constituents[1:] if node.start < gap < node.end]
    return tree.head_of(*around[-1][:2]) if around else tree.heads.index(ROOT)


def restricted(sentence: Sentence, kept: Sequence[int] | None = None) -> Sentence:
    """Keep some tokens, by default the words. One that loses its head takes the next above."""
    kept = sentence.positions if kept is None else kept
    if len(kept) == len(sentence.tokens):
        return sentence
    place: dict[int | None, int | None] = {None: None, ROOT: ROOT}
    place |= {old: new for new, old in enumerate(kept)}
    tokens = []
    for token in map(sentence.tokens.__getitem__, kept):
        head = token.head
        while head is not None and head not in place:
            head = sentence.tokens[head].head
        tokens.append(token._replace(head=place[head]))
    nodes = [
        node._replace(start=bisect_left(kept, node.start), end=bisect_left(kept, node.end))
        for node in sentence.constituents
    ]
    return sentence._replace(
        tokens=tokens, multiwords=(), constituents=[n for n in nodes if n.start < n.end]
    )
