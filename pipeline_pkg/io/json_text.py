"""JSON in which a repeated key is an error, as it would hide the first value."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.io.text import read_lines

# JSON is read whole, and is often one line.
MAX_JSON = 1_000_000_000


def read_whole(path: Path) -> str:
    return "".join(read_lines(path, MAX_JSON))


def load_json(text: str, name: Path | str) -> Any:
    def checked(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
            raise InputError(f"{name}: the key {key!r} is repeated. Join its values in one list.")
        return found

    try:
        return json.loads(text, object_pairs_hook=checked)
    except (ValueError, RecursionError) as error:
        line, cause = getattr(error, "lineno", 1), getattr(error, "msg", "too deep or too long")
        raise InputError.at(name, line, f"this is not valid JSON ({cause}). Correct it.") from error
