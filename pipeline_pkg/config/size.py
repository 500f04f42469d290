"""Judge how many tokens a file has from its start, so that the jobs are known before it is read."""

import re
import zlib
from functools import cache
from pathlib import Path

from pipeline_pkg.io.text import unpacked

_START = 2**18
# A word of CoNLL-U
_ROW = re.compile(rb"(?:^|[\r\n])\d+(?:\t[^\t\r\n]*){7}")
_PIECES = re.compile(rb"[^\s!-/:-@]+|[!-/:-@]")
# XML or Toolbox, in which a word is written on about this many tiers
_INTERLINEAR, _TIERS = re.compile(rb"[\x80-\xff\s]{0,99}(<\?xml|\\\w)"), 6
_MARKUP = re.compile(rb"<[^<>]*>")
# A longer run of bytes is a script without spaces, in which a word has about this many.
_LONGEST_WORD, _WORD_BYTES = 40, 5


def estimated_tokens(path: Path) -> float:
    return _estimate(path, path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else 0


@cache
def _estimate(path: Path, size: int, _changed: int) -> float:
    with unpacked(path) as stream:
        start = stream.read(_START)
    # UTF-16 has a zero beside each letter of ASCII.
    plain = start.replace(b"\0", b"")
    tokens = len(_ROW.findall(plain))
    if 2 * tokens <= len(plain.splitlines()):
        is_interlinear = bool(_INTERLINEAR.match(plain))
        sizes = map(len, _PIECES.findall(_MARKUP.sub(b" ", plain) if is_interlinear else plain))
        tokens = sum(1 if piece <= _LONGEST_WORD else piece // _WORD_BYTES for piece in sizes)
        tokens //= _TIERS if is_interlinear else 1
    if len(start) < _START:
        return tokens
    is_packed = path.suffix.lower() in (".gz", ".zip")
    return tokens * size / len(zlib.compress(start) if is_packed else start)
