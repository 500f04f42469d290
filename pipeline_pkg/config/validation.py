"""Checks against a schema, with errors that name the key."""

from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from pipeline_pkg.core.errors import InputError

Checked = TypeVar("Checked")


def validate(schema: type[Checked], values: Any, *where: str) -> Checked:
    try:
        return TypeAdapter(schema).validate_python(values)
    except ValidationError as error:
        problems = []
        for problem in error.errors():
            key = ".".join(map(str, (*where, *problem["loc"])))
            if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
                problems.append(f"{key} is not a config key")
            elif problem["type"] == "missing":
                problems.append(f"{key} is missing")
            elif problem["type"] == "value_error":
                problems.append(f"{key}: {problem['ctx']['error']}")
            else:
                problems.append(f"{key} cannot be {problem['input']!r}: {problem['msg'].lower()}")
        raise InputError(f"{'; '.join(problems)}. See docs/configuration.md.") from error
