"""Nothing that a release made public may go. public_surface.txt lists it, a name a line."""

import argparse
import inspect
import re
from dataclasses import fields

import groundgram
from pipeline_pkg.cli.main import _parser
from pipeline_pkg.config.bundle import PRESETS
from pipeline_pkg.config.loading import load_preset
from pipeline_pkg.config.schema import Recipe
from pipeline_pkg.core.settings import Prior
from pipeline_pkg.models.kinds import MODULES
from pipeline_pkg.priors.catalogue import TERMS
from tests.running import CHECKOUT


def commands(parser, name):
    yield name
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, below in action.choices.items():
                yield from commands(below, f"{name} {word}")
        elif action.dest != "help":
            for flag in action.option_strings or [action.dest]:
                yield from (f"{name} {flag} {value}".strip() for value in action.choices or [""])


def keys(section, name):
    for key, value in section.items():
        is_section = isinstance(value, dict) and key not in ("recipes", "files")
        yield from keys(value, f"{name}{key}.") if is_section else [f"{name}{key}"]


def python_names():
    model = groundgram.load(CHECKOUT / "tests/fixtures/v1/models/groundgram")
    [parsed] = model.parse([["a", "kite"]])
    grammar = groundgram.mg.load("inversion")
    found = grammar.parse("who can sleep")
    for value in (grammar, found, found.derivations[0]):
        yield from (f"mg.{type(value).__name__}.{name}" for name in dir(value) if name[0] != "_")
    yield from (f"mg.{name}" for name in groundgram.mg.__all__)
    for value in (model, parsed, parsed.marginals):
        own = set(dir(value)) - set(dir(()))
        yield from (f"{type(value).__name__}.{name}" for name in own if name[0] != "_")
    yield from groundgram.__all__
    functions = groundgram.load, groundgram.train, groundgram.evaluate
    functions += groundgram.mg.load, groundgram.mg.loads, type(grammar).parse
    functions += type(grammar).sample, type(grammar).train, type(grammar).save
    for function in (*functions, groundgram.Model.parse, groundgram.Marginals):
        for index, parameter in enumerate(inspect.signature(function).parameters.values()):
            place = "*" if parameter.kind is parameter.KEYWORD_ONLY else index
            default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
            yield f"{function.__qualname__}({place}: {parameter.name}{default})"


def surface():
    rules = "".join(path.read_text() for path in CHECKOUT.glob("workflow/rules/*.smk"))
    groups = {
        "key": keys(load_preset("demo"), ""),
        "recipe key": [*Recipe.model_fields, *(f"priors.NAME.{f.name}" for f in fields(Prior))],
        "preset": PRESETS,
        "profile": (path.name for path in (CHECKOUT / "workflow/profiles").iterdir()),
        "experiment": (name for preset in PRESETS for name in load_preset(preset)["recipes"]),
        "kind": MODULES,
        "prior": TERMS,
        "rule": re.findall(r"^rule (\w+):", rules, re.MULTILINE),
        "python": python_names(),
    }
    named = {f"{group} {name}" for group, names in groups.items() for name in names}
    return named | set(commands(_parser(), "groundgram"))


def test_the_public_surface_is_the_listed_one():
    listed = set((CHECKOUT / "tests/public_surface.txt").read_text().splitlines())
    found = surface()
    assert not listed - found, "released names are gone"
    assert not found - listed, "add the new names to the list"
