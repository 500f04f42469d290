"""An inventory of verbs, roles and nouns: a YAML file, or imSitu's JSON or tables."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.io.json_text import load_json, read_whole
from pipeline_pkg.io.tables import read_table
from pipeline_pkg.io.yaml_text import read_yaml

DEFAULT_INVENTORY = Path(__file__).with_name("everyday.yaml")
# Each noun costs a prompt, and imSitu has nearly 10,000.
MAX_NOUNS = 1000
TABLES = ("verbs.tsv", "role_nouns.tsv", "nouns.tsv")
_SPACE, _ANNOTATIONS = "imsitu_space.json", "train.json"


class Verb(NamedTuple):
    scenes: list[str]  # phrases for what it looks like; none for the verb itself
    roles: dict[str, list[str]]  # the nouns that may fill each


Inventory = dict[str, Verb]


def inventory_files(path: Path) -> list[Path]:
    if path.is_dir() and ((path / TABLES[0]).exists() or not (path / _SPACE).exists()):
        return [path / name for name in TABLES]
    path = path / _SPACE if path.is_dir() else path
    has_annotations = path.suffix.lower() == ".json" and path.with_name(_ANNOTATIONS).is_file()
    return [path, path.with_name(_ANNOTATIONS)] if has_annotations else [path]


def read_inventory(path: Path) -> Inventory:
    return read_inventory_files(inventory_files(path))


def read_inventory_files(files: Sequence[Path]) -> Inventory:
    path = files[0]
    if len(files) == len(TABLES):
        inventory = _from_tables(*files)
    elif path.suffix.lower() == ".json":
        values = load_json(read_whole(path), path)
        inventory = _from_space(values, *files) if _is_space(values) else _from_own(values, path)
    else:
        inventory = _from_own(read_yaml(path, literal=True), path)
    if not inventory:
        raise InputError(f"{path} has no verbs. See docs/guides/photographs.md for the format.")
    for name, verb in inventory.items():
        if not verb.roles or not all(verb.roles.values()):
            raise InputError(f"In {path}, {name!r} needs roles, and nouns for each. Add them.")
    return inventory


def _from_own(values: Any, path: Path) -> Inventory:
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
    rows = read_table(verbs, ["verb", "roles"])
    return _ranked({verb: _items(roles) for _, (verb, roles) in rows}, seen)


def _is_space(values: Any) -> bool:
    nouns = values.get("nouns") if isinstance(values, dict) else None
    return isinstance(nouns, dict) and any(isinstance(noun, dict) for noun in nouns.values())


def _from_space(values: Any, path: Path, annotations: Path | None = None) -> Inventory:
    """The space does not say which nouns fill a role. imSitu's annotations do."""
    seen: dict[tuple[str, str], list[str]] = defaultdict(list)
    try:
        glosses = {
            noun: entry["gloss"][0].strip().lower() for noun, entry in values["nouns"].items()
        }
        roles = {
            verb: entry.get("order") or [*entry["roles"]] for verb, entry in values["verbs"].items()
        }
        images = load_json(read_whole(annotations), annotations) if annotations else {}
        for image in images.values():
            for role, noun in (item for frame in image["frames"] for item in frame.items()):
                seen[image["verb"], role] += [glosses[noun]] if noun else []
    except (AttributeError, LookupError, TypeError) as error:
        files = " and ".join(map(str, filter(None, [path, annotations])))
        raise InputError(f"{files} must be as imSitu publishes it. Fetch it again.") from error
    nouns = sorted(set(glosses.values()))
    everyday: dict[str, list[str]] = defaultdict(list)
    for verb in read_inventory(DEFAULT_INVENTORY).values() if len(nouns) > MAX_NOUNS else ():
        for role, names in verb.roles.items():
            everyday[role] += names
    anywhere = [name for names in everyday.values() for name in names] or nouns
    for verb, role in ((verb, role) for verb, verb_roles in roles.items() for role in verb_roles):
        seen[verb, role] = list(dict.fromkeys(seen[verb, role] or everyday.get(role) or anywhere))
    return _ranked(roles, seen)


def _ranked(roles: Mapping[str, list[str]], seen: Mapping[tuple[str, str], list[str]]) -> Inventory:
    uses = Counter(noun for names in seen.values() for noun in names)
    common = dict(uses.most_common(MAX_NOUNS))

    def candidates(names: list[str]) -> list[str]:
        ranked = sorted(names, key=lambda noun: -uses[noun])
        return [noun for noun in ranked if noun in common] or ranked[:1]

    return {
        verb: Verb([], {role: candidates(seen.get((verb, role), [])) for role in verb_roles})
        for verb, verb_roles in roles.items()
    }


def _items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split("|") if item.strip()]
