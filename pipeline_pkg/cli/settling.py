"""From the arguments of `groundgram run` to its checked config."""

import sys
from argparse import Namespace
from functools import reduce
from pathlib import Path
from typing import Any

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.settings import SETTLED_CONFIG
from pipeline_pkg.config.inputs import AUTO, FLAGS, FOLDER, anchored, config_key
from pipeline_pkg.config.loading import (
    Values,
    assigned,
    layered,
    load_preset,
    merge,
    nested,
    read_layer,
    typed,
    value_at,
)
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.config.schema import SPLITS, Config
from pipeline_pkg.config.unused import refuse_unused

# The config keys that each flag sets. It does nothing else.
KEYS = {
    **{key: [key] for key in ("preset", "experiments", "seeds", "language", "heads", "code")},
    **{key: [f"evaluation.{key}"] for key in ("protocol", "max_words")},
    **{key: [f"data.{key}"] for key in ("text", "tokenized", "split_sentences", "encoding")},
    **{
        key: [f"data.{key}"]
        for key in ("examples", "images", "features", "ratings_scale", "scores")
    },
    **{
        key: [f"data.{key}"]
        for key in ("translations", "glosses", "dictionary", "tag_map", "tiers", "letters")
    },
    **{flag[2:].replace("-", "_"): [config_key(name)] for name, flag in FLAGS.items()},
    "data": ["data.folder"],
    "input_format": ["data.format"],
    "frames": [f"data.{split}.frames" for split in SPLITS],
    "inventory": ["vision.inventory"],
    "minimalist": ["minimalist.from_text"],
    "encoder": ["encoder.model"],
}
# What suits the machine, and so outlasts a change of preset
_OF_THE_MACHINE = ("encoder.model", "device", "gpus", "gpu_partition")


def settle(arguments: Namespace) -> Config:
    if arguments.text and arguments.captions:
        raise InputError("--text and --captions both name the training sentences. Give one.")
    layers = [*map(read_layer, arguments.config), _flags(arguments)]
    base = _base(
        reduce(merge, layers), arguments.out.expanduser() / SETTLED_CONFIG, arguments.fresh
    )
    values = layered(base, *layers)
    plan = Plan(values | {"out": "."})
    if values["out"] not in (".", "results") and _absolute(values["out"]) != _absolute(
        arguments.out
    ):
        raise InputError(
            "The key `out` is for bare snakemake. Remove it, as --out sets the folder."
        )
    refuse_unused(
        plan, base, [assignment.partition("=")[0].strip() for assignment in arguments.set]
    )
    return anchored(plan.config)


def _base(changes: Values, saved: Path, is_fresh: bool) -> Values:
    """Return what the changes are laid over: the folder's saved settings, or else a preset."""
    named, captions = changes.get("preset"), value_at(changes, "data.train.captions")
    is_custom = captions not in (None, AUTO) and not str(captions).startswith(FOLDER)
    preset = named or (
        "text" if value_at(changes, "data.text") else "custom" if is_custom else None
    )
    if is_fresh or not saved.is_file():
        return load_preset(preset or "demo")
    before = layered(load_preset("demo"), read_layer(saved))
    is_demo = before["preset"] in ("demo", None) and all(
        value_at(before, key) == value_at(load_preset("demo"), key)
        for key in ("data.train.captions", "data.folder", "data.source", "data.text", "families")
    )
    is_same_kind = (
        not named and not is_demo and bool(value_at(before, "data.text")) == (preset == "text")
    )
    if preset in (None, before["preset"]) or is_same_kind:
        return before
    if not (named or is_demo):
        raise InputError(
            f"{saved} is of a run on {'captions' if preset == 'text' else 'text'}. To drop its "
            "settings, give --fresh, or choose another --out."
        )
    print(
        f"This starts from the preset {preset}, and drops the inputs and settings in {saved}.",
        file=sys.stderr,
    )
    return reduce(
        merge,
        (nested(key, value_at(before, key)) for key in _OF_THE_MACHINE),
        load_preset(str(preset)),
    )


def _flags(arguments: Namespace) -> Values:
    given = {flag: value for flag in KEYS if (value := getattr(arguments, flag)) is not None}
    layers = [
        *map(assigned, arguments.set),
        *(nested(key, given[flag]) for flag in given for key in KEYS[flag]),
    ]
    return reduce(merge, layers, _sweep(arguments.sweep) if arguments.sweep else {})


def _absolute(path: Any) -> Path:
    return Path(str(path)).expanduser().resolve()


def _sweep(assignments: list[str]) -> Values:
    if len(assignments) > 1:
        raise InputError("A run sweeps one key. Give --sweep once, and --set for the others.")
    key, _, text = assignments[0].partition("=")
    values = [typed(value) for value in text.split(",") if value.strip()]
    return {"sweep": {"key": key.strip(), "values": values}}
