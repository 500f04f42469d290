"""Judge how many tokens a file has from its start, so that the jobs are known before it is read."""

import re
import zlib
from functools import cache
from pathlib import Path

import webencodings

from pipeline_pkg.formats.text import UTF_8, unpacked
from pipeline_pkg.formats.trees import conll

_START = 2**18
_PIECES = re.compile(rb"[^\s!-/:-@]+|[!-/:-@]")
# A longer run of bytes is a script without spaces, in which a word has about this many.
_LONGEST_WORD, _WORD_BYTES = 40, 5


def estimated_tokens(path: Path) -> float:
    return _estimate(path, path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else 0


@cache
def _estimate(path: Path, size: int, _changed: int) -> float:
    with unpacked(path) as stream:
        start = stream.read(_START)
    text = webencodings.decode(start, UTF_8)[0]
    plain = text.encode()
    if conll.fits(filter(None, map(str.strip, text.splitlines()))):
        tokens = len(re.findall(rb"(?:^|[\r\n])\d+\s", plain))
    else:
        sizes = map(len, _PIECES.findall(plain))
        tokens = sum(1 if own <= _LONGEST_WORD else own // _WORD_BYTES for own in sizes)
    if len(start) < _START:
        return tokens
    is_packed = path.suffix.lower() in (".gz", ".zip")
    return tokens * size / len(zlib.compress(start) if is_packed else start)
