"""YAML in which a date is text, and a repeated key is an error."""

from pathlib import Path
from typing import Any

import yaml

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.io.text import UTF_8, read_lines

# With its aliases written out
MAX_VALUES = 1_000_000


class _Loader(yaml.SafeLoader):
    pass


_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def read_yaml(path: Path, literal: bool = False) -> Any:
    """Read a file. With `literal`, every value is text, so that `no` and `on` stay words."""
    return load_yaml("".join(read_lines(path, encoding=UTF_8)), str(path), literal)


def load_yaml(text: str, name: str, literal: bool = False) -> Any:
    try:
        loader = (yaml.BaseLoader if literal else _Loader)(text)
        top = loader.get_single_node()
        return top and _size(top, name, {}) and loader.construct_document(top)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = f"this is not valid YAML ({error.problem}). Correct it."
        raise InputError.at(name, line, problem) from error
    except (yaml.YAMLError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{name} is not valid YAML ({cause}). Correct it.") from error
    except RecursionError as error:
        raise InputError(f"{name} is nested too deeply, or within itself. Flatten it.") from error


def _size(node: yaml.Node, name: str, known: dict[int, int]) -> int:
    """Count the values under a node, and check its keys."""
    if isinstance(node, yaml.ScalarNode):
        return 1
    if id(node) not in known:
        lines: dict[str, int] = {}
        is_mapping = isinstance(node, yaml.MappingNode)
        for key, _ in node.value if is_mapping else ():
            line, text = key.start_mark.line + 1, str(key.value)
            if text in lines and text != "<<":
                problem = f"the key {text} is also on line {lines[text]}. Join the two."
                raise InputError.at(name, line, problem)
            lines[text] = line
        below = (pair[1] for pair in node.value) if is_mapping else node.value
        known[id(node)] = 1 + sum(_size(child, name, known) for child in below)
    if known[id(node)] > MAX_VALUES:
        raise InputError(f"{name} has over {MAX_VALUES:,} values, counting aliases. Use fewer.")
    return known[id(node)]
