"""An inventory of verbs, roles and nouns: a YAML file, or a folder in imSitu's layout."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.formats.tables import read_table
from pipeline_pkg.formats.text import read_yaml

# Each noun costs a prompt, and imSitu has nearly 10,000.
MAX_NOUNS = 1000
TABLES = ("verbs.tsv", "role_nouns.tsv", "nouns.tsv")


class Verb(NamedTuple):
    scenes: list[str]  # phrases for what it looks like; none for the verb itself
    roles: dict[str, list[str]]  # the nouns that may fill each


Inventory = dict[str, Verb]


def inventory_files(path: Path) -> list[Path]:
    return [path / name for name in TABLES] if path.is_dir() else [path]


def read_inventory(path: Path) -> Inventory:
    return read_inventory_files(inventory_files(path))


def read_inventory_files(files: Sequence[Path]) -> Inventory:
    path = files[0]
    inventory = _from_yaml(path) if len(files) == 1 else _from_tables(*files)
    if not inventory:
        raise InputError(f"{path} has no verbs. See docs/photographs.md for the format.")
    for name, verb in inventory.items():
        if not verb.roles or not all(verb.roles.values()):
            raise InputError(f"In {path}, {name!r} needs roles, and nouns for each. Add them.")
    return inventory


def _from_yaml(path: Path) -> Inventory:
    values = read_yaml(path, literal=True)

    def listed(value: Any) -> list[str]:
        items = value if isinstance(value, list) else [value]
        return [item.strip() for item in items if item]

    def expand(names: Any, groups: dict[str, list[str]]) -> list[str]:
        return list(dict.fromkeys(n for name in listed(names) for n in groups.get(name, [name])))

    try:
        groups: dict[str, list[str]] = {}
        for name, members in values.get("nouns", {}).items():
            groups[name] = expand(members, groups)
        return {
            name: Verb(
                listed(verb.get("scenes")),
                {role: expand(nouns, groups) for role, nouns in verb["roles"].items()},
            )
            for name, verb in values["verbs"].items()
        }
    except (AttributeError, KeyError) as error:
        raise InputError(
            f"{path} is not an inventory. Write it as in: "
            "verbs: {eating: {roles: {agent: [girl, dog], food: [cake]}}}"
        ) from error


def _from_tables(verbs: Path, fillers: Path, nouns: Path) -> Inventory:
    glosses = {
        noun: names.split("|")[0].strip().lower()
        for _, (noun, names) in read_table(nouns, ["noun_id", "glosses"])
    }
    seen: dict[tuple[str, str], list[str]] = {}
    for line, (verb, role, ids) in read_table(fillers, ["verb", "role", "noun_ids"]):
        if absent := [noun for noun in _items(ids) if noun not in glosses]:
            raise InputError.at(fillers, line, f"{absent[0]} is not in {nouns.name}. Add it there.")
        seen[verb, role] = list(dict.fromkeys(glosses[noun] for noun in _items(ids)))
    uses = Counter(noun for names in seen.values() for noun in names)
    common = dict(uses.most_common(MAX_NOUNS))

    def candidates(names: list[str]) -> list[str]:
        ranked = sorted(names, key=lambda noun: -uses[noun])
        return [noun for noun in ranked if noun in common] or ranked[:1]

    return {
        verb: Verb([], {role: candidates(seen.get((verb, role), [])) for role in _items(roles)})
        for _, (verb, roles) in read_table(verbs, ["verb", "roles"])
    }


def _items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split("|") if item.strip()]
