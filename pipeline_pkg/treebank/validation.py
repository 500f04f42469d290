"""What the official validator of Universal Dependencies still asks of some files."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

_LEVELS = {
    4: "Document the language's features and subtypes, and register them with UD",
    5: "Register the language's auxiliaries and copulas with UD",
}
_NAMED = 5


def remaining(files: Sequence[Path], code: str) -> Iterator[str]:
    """Yield lines that list its errors by level, with each message once."""
    from udtools.incident import IncidentType
    from udtools.validator import Validator

    state = Validator(code, 5, output=None).validate_files(list(map(str, files)))
    found: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for error in (e for e in state.error_tracker if e.get_type() == IncidentType.ERROR):
        # A feature is asked for once, whatever words have it.
        message = re.sub(r"\('.*', (\S+=\S+)\)", r"(\1)", " ".join(error.message.split()))
        found[max(error.level, 3)][message].append(str(error.sentid))
    for level, remedy in (
        {3: "Correct these in corpus.conllu, and export again"} | _LEVELS
    ).items():
        title, count = "Levels 1 to 3" if level == 3 else f"Level {level}", len(found[level])
        yield f"{title}: {count:,} to do. {remedy}." if count else f"{title}: passed."
        for message, places in sorted(found[level].items()):
            names = list(dict.fromkeys(places))
            more = " and more" * bool(names[_NAMED:])
            yield f"  {message} (in {', '.join(names[:_NAMED])}{more})"
