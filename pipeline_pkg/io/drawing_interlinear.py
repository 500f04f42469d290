"""A sentence as SVG, with its tree above, and its glosses and linked translation below."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from pipeline_pkg.doc import ROOT, Sentence
from pipeline_pkg.io.drawing import ACCENT, picture, svg_text, text_width

_GAP, _LINE, _ARC, _LINKS = 14, 17, 14, 60
_LINK_INK = "#1a5fb3"


def interlinear_svg(
    parse: Sentence,
    glosses: Sequence[str],
    translation: Sequence[str],
    links: Iterable[tuple[int, int, float]],
) -> str:
    """A link is a token, a word of the translation and its weight, which sets how dark it is."""
    rows = {
        f'fill="{ACCENT}" font-size="11"': parse.relations,
        'font-weight="bold"': parse.forms,
        'fill="#345" font-size="11"': parse.tags,
    } | ({'font-size="12"': glosses} if any(glosses) else {})
    places, width = _row(
        [max(map(text_width, cells)) for cells in zip(*rows.values(), strict=True)]
    )
    below, other_width = _row(list(map(text_width, translation)))
    width = max(width, other_width)
    below = [x * width / other_width for x in below]
    reach = [0 if head == ROOT else abs(head - word) for word, head in enumerate(parse.heads)]
    top = round(_ARC * (max(reach) ** 0.8 + 1.5))
    marks = []
    for word, (x, head) in enumerate(zip(places, parse.heads, strict=True)):
        start, high = (
            places[head] + (6 if head < word else -6),
            top - 1.3 * _ARC * (reach[word] ** 0.8 + 0.5),
        )
        line = f"M{start:.0f} {top}C{start:.0f} {high:.0f} {x:.0f} {high:.0f} {x:.0f} {top}"
        line = f"M{x:.0f} 2V{top}" if head == ROOT else line
        marks.append(f'<path d="{line}m-3 -6l3 6l3 -6" fill="none" stroke="{ACCENT}"/>')
    for level, (ink, cells) in enumerate(rows.items(), 1):
        marks += (
            svg_text(cell, x, top + level * _LINE - 4, ink)
            for cell, x in zip(cells, places, strict=True)
        )
    upper = top + len(rows) * _LINE + 2
    lower = upper + _LINKS * bool(translation)
    for token, word, weight in links:
        line = f"M{places[token]:.0f} {upper}L{below[word]:.0f} {lower - _LINE}"
        marks.append(f'<path d="{line}" stroke="{_LINK_INK}" stroke-opacity="{weight:.2f}"/>')
    marks += (
        svg_text(word, x, lower, 'font-style="italic"')
        for word, x in zip(translation, below, strict=True)
    )
    return picture(marks, round(width), lower + 8)


def _row(widths: Sequence[float]) -> tuple[list[float], float]:
    """Return the middle of each cell, and the width of all."""
    ends = list(accumulate((width + _GAP for width in widths), initial=0.0))
    return [end - (width + _GAP) / 2 for end, width in zip(ends[1:], widths, strict=True)], ends[-1]
