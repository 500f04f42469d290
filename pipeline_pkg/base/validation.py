"""Checks against a schema, with errors that name the key."""

from functools import cache
from typing import Any, TypeVar

from pipeline_pkg.base.errors import InputError

Checked = TypeVar("Checked")


def validate(
    schema: type[Checked], values: Any, *where: str, error: type[Exception] = InputError
) -> Checked:
    """Return the values as the schema's type. `where` has the keys that lead to them."""
    # A machine that only trains on a GPU may lack it.
    from pydantic import ValidationError

    try:
        return _adapter(schema).validate_python(values)  # type: ignore[arg-type]
    except ValidationError as failure:
        problems = []
        for problem in failure.errors():
            key = ".".join(map(str, (*where, *problem["loc"])))
            if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
                problems.append(f"{key} is not a config key")
            elif problem["type"] == "missing":
                problems.append(f"{key} is missing")
            elif problem["type"] == "value_error":
                problems.append(f"{key}: {problem['ctx']['error']}")
            else:
                problems.append(f"{key} cannot be {problem['input']!r}: {problem['msg'].lower()}")
        remedy = ". See docs/reference/configuration.md." * (error is InputError)
        raise error("; ".join(problems) + remedy) from failure


@cache
def _adapter(schema: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(schema)
