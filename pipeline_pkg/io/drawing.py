"""Trees and dependency arcs as SVG on one line, and trees as text for a terminal."""

import unicodedata
from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

from pipeline_pkg.base.settings import MAX_TOKENS
from pipeline_pkg.doc import ROOT, UNLABELLED, Constituent, Sentence, Tree
from pipeline_pkg.doc.words import printable

_LETTER, _GAP, _ROW, _ARC, _LINE = 8.0, 14, 34, 11, 15
ACCENT, _MOVEMENT = "#b3401a", "#1a5fb3"


class Node(NamedTuple):
    label: str
    children: "Sequence[Node]" = ()
    is_head: bool = False  # of its parent
    # The numbers of the arrows of movement that leave it, and of those that land on it
    leaves: tuple[int, ...] = ()
    lands: tuple[int, ...] = ()


class _Spot(NamedTuple):
    """Where a node's label is, the edges of all that is under it, and the label's width."""

    x: float
    y: float
    left: float
    right: float
    width: float


def tree_of(sentence: Sentence, with_heads: bool = True) -> Node:
    """Label each phrase with its head word."""
    tokens, parse = sentence.forms, Tree(sentence.constituents, sentence.heads)
    built: list[tuple[int, int, Node]] = []
    # A gold tree may have words without a node of their own.
    bare = {(word, word + 1) for word in range(len(tokens))} - parse.spans()
    nodes = [*parse.constituents, *(Constituent(*span) for span in bare)]
    nodes.sort(key=lambda node: (node.start, -node.end))
    for start, end, label, _ in reversed(nodes):
        head = parse.head_of(start, end)
        children = []
        while built and built[-1][0] < end:
            first, last, child = built.pop()
            children.append(child._replace(is_head=with_heads and first <= head < last))
        name = "" if label == UNLABELLED else label
        if children:
            node = Node(f"{name}[{tokens[head]}]" if with_heads else name or "•", children)
        else:
            node = Node(name, [Node(tokens[start])]) if name else Node(tokens[start])
        built.append((start, end, node))
    return built[0][2] if built else Node("")


def draw(tree: Node, heads: Sequence[int] = (), relations: Sequence[str] = ()) -> str:
    """Draw a tree with its leaves in a row. Under each is its relation and an arc from its head."""
    marks: list[str] = []
    leaves: list[float] = []
    baseline, edge = 20 + _ROW * _height(tree), 0.0
    starts: dict[int, _Spot] = {}
    ends: dict[int, _Spot] = {}

    def place(node: Node, room: float) -> tuple[float, float]:
        nonlocal edge
        room, start = max(room, text_width(node.label) + _GAP), edge
        if node.children:
            below = [place(child, room / len(node.children)) for child in node.children]
            x = (below[0][0] + below[-1][0]) / 2
            x = min(max(x, start + room / 2), edge - room / 2)
            y = min(level for _, level in below) - _ROW
            for child, (to_x, to_y) in zip(node.children, below, strict=True):
                pen = f'stroke="{ACCENT}" stroke-width="2.2"' if child.is_head else 'stroke="#555"'
                # A straight edge to a much lower child would cross its sisters.
                line = f"M{x:.0f} {y + 5:.0f}L{to_x:.0f} {y + _ROW - 14:.0f}V{to_y - 14:.0f}"
                marks.append(f'<path d="{line}" fill="none" {pen}/>')
        else:
            if relations:
                room = max(room, text_width(relations[len(leaves)]))
            x, y, edge = edge + room / 2, baseline, edge + room
            leaves.append(x)
        ink = 'fill="#345" font-size="12"' if node.children else 'font-weight="bold"'
        marks.append(svg_text(node.label, x, y, ink))
        spot = _Spot(x, y, start, edge, text_width(node.label))
        starts.update(dict.fromkeys(node.leaves, spot))
        ends.update(dict.fromkeys(node.lands, spot))
        return x, y

    place(tree, 0)
    depth = max((abs(head - word) for word, head in enumerate(heads) if head != ROOT), default=0)
    for x, relation in zip(leaves, relations, strict=False):
        marks.append(svg_text(relation, x, baseline + _LINE, f'fill="{ACCENT}" font-size="11"'))
    top = baseline + 8 + (_LINE if relations else 0)
    bottom = top + 22 + _ARC * depth**0.8
    for word, head in enumerate(heads):
        x = leaves[word]
        if head == ROOT:
            line = f"M{x:.0f} {bottom:.0f}V{top}"
        else:
            start = leaves[head] + (6 if head < word else -6)
            low = top + 14 + 1.3 * _ARC * abs(head - word) ** 0.8
            line = f"M{start:.0f} {top}C{start:.0f} {low:.0f} {x:.0f} {low:.0f} {x:.0f} {top}"
        marks.append(f'<path d="{line}m-3 6l3 -6l3 6" fill="none" stroke="{ACCENT}"/>')
    arrows = [_arrow(starts[number], ends[number], top) for number in sorted(ends)]
    marks += [mark for mark, _ in arrows]
    lowest = max([bottom + 4 if heads else top, *(low for _, low in arrows)])
    width, height = round(edge + _ROW * bool(arrows)), round(lowest)
    return picture(marks, width, height)


def picture(marks: Sequence[str], width: int, height: int) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" '
        'text-anchor="middle"><rect width="100%" height="100%" fill="white"/>'
        f"{''.join(marks)}</svg>"
    )


def _arrow(start: _Spot, end: _Spot, top: float) -> tuple[str, float]:
    """Return an arrow of movement, and how far down it reaches."""
    if end.left <= start.x <= end.right:
        # In a derivation, it rises to the step that moves the phrase.
        x, to_x, y, to_y = start.x + start.width / 2, end.x + end.width / 2, start.y - 4, end.y - 4
        bend, low = max(x, to_x) + _ROW, top
        line = f"M{x:.0f} {y:.0f}C{bend:.0f} {y:.0f} {bend:.0f} {to_y:.0f} {to_x:.0f} {to_y:.0f}"
        tip = f"M{to_x:.0f} {to_y:.0f}m6 -3l-6 3l6 3"
    else:
        to_x = (end.left + end.right) / 2
        low = top + 14 + 2 * abs(start.x - to_x) ** 0.5
        line = f"M{start.x:.0f} {top}C{start.x:.0f} {low:.0f} {to_x:.0f} {low:.0f} {to_x:.0f} {top}"
        tip = f"M{to_x:.0f} {top}m-3 6l3 -6l3 6"
    paths = f'<path d="{line}" stroke-dasharray="4 3"/><path d="{tip}"/>'
    return f'<g class="arrow" fill="none" stroke="{_MOVEMENT}">{paths}</g>', low


def svg_text(label: str, x: float, y: float, ink: str) -> str:
    text = escape(printable(label))
    return f'<text x="{x:.0f}" y="{y:.0f}" {ink}>{text}</text>'


def _height(node: Node) -> int:
    return 1 + max(map(_height, node.children), default=-1)


def text_width(text: str) -> float:
    return _LETTER * sum(1.8 if _is_wide(sign) else 1 for sign in text)


def _is_wide(sign: str) -> bool:
    return unicodedata.east_asian_width(sign) in "WF"


def svg(sentence: Sentence) -> str:
    relations = sentence.relations if sentence.has("deprel") else ()
    return draw(tree_of(sentence), sentence.heads, relations)


def text_drawing(sentence: Sentence) -> str:
    from nltk.tree import Tree, TreePrettyPrinter

    tokens = sentence.forms
    leaves: list[str] = []

    def converted(node: Node) -> Any:
        # NLTK takes each sign for one column, so a wide one gets a filler until it is drawn.
        label = "".join(sign + "\0" * _is_wide(sign) for sign in printable(node.label))
        if node.children:
            return Tree(label, list(map(converted, node.children)))
        # NLTK would number the words out of order where a phrase has both words and phrases.
        leaves.append(label)
        return len(leaves) - 1

    if not 0 < len(tokens) <= MAX_TOKENS:
        # NLTK's time grows faster than the square of the length.
        return printable(" ".join(tokens)) + "\n" * bool(tokens)
    tree = converted(tree_of(sentence))
    drawn = TreePrettyPrinter(tree, leaves).text(unicodelines=True, abbreviate=None, maxwidth=None)
    return "".join(f"{line.rstrip()}\n" for line in drawn.replace("\0", "").split("\n")[:-1])
