"""From the arguments of `groundgram run` to its checked config."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from pipeline_pkg.config.inputs import FLAGS, anchored, config_key
from pipeline_pkg.config.loading import (
    SETTLED_CONFIG,
    Values,
    load_preset,
    merge,
    nested,
    override,
    typed,
    with_file,
)
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.config.schema import SPLITS, Config
from pipeline_pkg.config.unused import refuse_unused
from pipeline_pkg.core.errors import InputError

# The config keys that each flag sets
_FLAGS = {
    **{key: [key] for key in ("experiments", "seeds", "language", "heads")},
    **{key: [f"evaluation.{key}"] for key in ("protocol", "max_words")},
    **{key: [f"data.{key}"] for key in ("text", "tokenized", "split_sentences", "encoding")},
    **{key: [f"data.{key}"] for key in ("examples", "images", "features", "ratings_scale")},
    **{flag[2:].replace("-", "_"): [config_key(name)] for name, flag in FLAGS.items()},
    "data": ["data.folder"],
    "frames": [f"data.{split}.frames" for split in SPLITS],
    "inventory": ["vision.inventory"],
    "minimalist": ["minimalist.from_text"],
    "encoder": ["encoder.model"],
}


def settle(arguments: Namespace) -> Config:
    if arguments.text and arguments.captions:
        raise InputError("--text and --captions both name the training sentences. Give one.")
    preset = arguments.preset or (
        "text" if arguments.text else "custom" if arguments.captions else "demo"
    )
    base, saved = load_preset(preset), arguments.out.expanduser() / SETTLED_CONFIG
    values = _changed(base, arguments)
    has_source = arguments.preset not in (None, "custom", "text") or _source(values) != _source(
        base
    )
    if not has_source and saved.is_file():
        before = load_preset("demo", saved)
        if _source(before) != _source(load_preset("demo")):
            print(f"No data is named, so this goes on with {saved}.", file=sys.stderr)
            base, values = before, _changed(before, arguments)
    plan = Plan(values | {"out": "."})
    if values["out"] not in (".", "results") and _absolute(values["out"]) != _absolute(
        arguments.out
    ):
        raise InputError(
            "The key `out` is for bare snakemake. Remove it, as --out sets the folder."
        )
    out = _absolute(arguments.out)
    for path in map(_absolute, plan.examples):
        if path == out / "corpus.conllu" or path.is_relative_to(out / "artifacts"):
            raise InputError(f"A run rewrites {path}. Give --examples a copy of your sentences.")
    refuse_unused(plan, base, [own.partition("=")[0].strip() for own in arguments.set])
    return anchored(plan.config)


def _absolute(path: Any) -> Path:
    return Path(str(path)).expanduser().resolve()


def _changed(values: Values, arguments: Namespace) -> Values:
    for path in arguments.config:
        values = with_file(values, path)
    values = merge(values, _implied_by(arguments, values))
    for assignment in arguments.set:
        values = override(values, assignment)
    for flag, keys in _FLAGS.items():
        for key in keys if getattr(arguments, flag) is not None else ():
            values = merge(values, nested(key, getattr(arguments, flag)))
    return merge(values, _sweep(arguments.sweep)) if arguments.sweep else values


def _source(values: Values) -> list[Any]:
    """Return what says which data a run learns from."""
    data = values["data"] if isinstance(values["data"], dict) else {}
    captions = data["train"].get("captions") if isinstance(data.get("train"), dict) else None
    return [values["families"], captions, *map(data.get, ("folder", "source", "text"))]


def _sweep(assignments: list[str]) -> dict[str, Any]:
    if len(assignments) > 1:
        raise InputError("A run sweeps one key. Give --sweep once, and --set for the others.")
    key, _, text = assignments[0].partition("=")
    values = [typed(value) for value in text.split(",") if value.strip()]
    return {"sweep": {"key": key.strip(), "values": values}}


def _implied_by(arguments: Namespace, values: dict[str, Any]) -> dict[str, Any]:
    """Score each split that a flag gives a file for, and in the convention that one asks for."""
    changes = (
        nested("data.raise_adpositions", arguments.heads == "function") if arguments.heads else {}
    )
    given = {
        split: [getattr(arguments, f"{split}_{kind}") for kind in ("captions", "trees", "deps")]
        for split in SPLITS[1:]
    }
    if any(map(any, given.values())):
        changes["splits"] = [s for s in given if any(given[s]) or s in (values["splits"] or ())]
    if any(any(gold) and not captions for captions, *gold in given.values()):
        changes["evaluation"] = {"trivial": True}
    return changes
