"""From what a cell holds to its captions: it may be a list, and have escapes from HTML."""

import ast
import html
import html.entities
import json
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress

from pipeline_pkg.doc.words import squeezed
from pipeline_pkg.tokenise.words import is_unsegmented

_STRING = re.compile(r"""u?(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")""")
# As Python, NumPy, JSON, R and PostgreSQL write one
_LIST = re.compile(rf"(?:\[|c?\(|\{{)\s*+(?:{_STRING.pattern}\s*+,?\s*+)++[\])}}]", re.DOTALL)
_BROKEN_LIST = re.compile(r"""\[\s*(?:\{['"]|['"].*['"],\s*(?:['"]|None|nan|null))""", re.DOTALL)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#x[\da-f]{1,6};|\w+;)", re.IGNORECASE)
_LEAST_TOKENS = 3


def captions_in(cell: str | Sequence[str]) -> list[str]:
    """Raise a ValueError for a list that cannot be read."""
    texts = _items(cell.strip()) if isinstance(cell, str) else list(cell)
    is_tokens = len(texts) >= _LEAST_TOKENS and all(len(text.split()) == 1 for text in texts)
    if is_tokens and not is_unsegmented(texts):
        texts = [" ".join(texts)]
    return [squeezed(_ENTITY.sub(_unescaped, text).replace("\0", " ")) for text in texts] or [""]


def _items(cell: str) -> list[str]:
    if cell == "[]":
        return []
    if _LIST.fullmatch(cell) and (len(items := _STRING.findall(cell)) > 1 or cell[0] == "["):
        return list(map(_literal, items))
    if _BROKEN_LIST.match(cell):
        raise ValueError(cell)
    return [cell]


def _literal(text: str) -> str:
    with suppress(ValueError):
        return json.loads(text)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text.replace("\n", " "))
    except SyntaxError as error:
        raise ValueError(text) from error


def _unescaped(match: re.Match[str]) -> str:
    is_known = match[1][0] == "#" or match[1] in html.entities.html5
    return html.unescape(f"&{match[1]}") if is_known else match[0]
