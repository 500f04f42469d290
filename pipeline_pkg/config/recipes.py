"""From recipes, which list only what they change, to each experiment's full settings."""

from dataclasses import asdict
from typing import Any, NamedTuple

from pipeline_pkg.base.errors import InputError, unknown
from pipeline_pkg.base.settings import Experiment
from pipeline_pkg.base.user_code import is_users
from pipeline_pkg.base.validation import validate
from pipeline_pkg.config.loading import merge
from pipeline_pkg.config.schema import Config, Members, Transfer
from pipeline_pkg.grammar.kinds import (
    ENSEMBLE,
    LEXICALISED,
    LIGHT,
    MODULES,
    ORACLE,
    TRANSFER,
    WITH_PRIORS,
)
from pipeline_pkg.grammar.priors.catalogue import GUIDED, TERMS


class System(NamedTuple):
    """An experiment with all its settings."""

    settings: Experiment
    ensemble: Members | None
    teacher: str | None
    control: str  # the ungrounded model that it is compared with
    also_without_priors: bool
    transfer: Transfer

    @property
    def kind(self) -> str:
        return self.settings.model.kind

    def is_trained(self) -> bool:
        return self.settings.model.grammar and not self.ensemble and self.kind != ORACLE

    def size(self) -> int:
        """Return how many models are trained for it."""
        return self.ensemble.size if self.ensemble else int(self.is_trained())

    def has_parser(self) -> bool:
        """Say whether it has the neural parser, to parse with or as a prior."""
        return self.kind == TRANSFER or bool(GUIDED & self.settings.priors.keys())

    def users_names(self) -> list[str]:
        """Return its kind and its priors, where they are from the user's own files."""
        return list(filter(is_users, [self.kind, *self.settings.priors]))

    def sources(self) -> list[str]:
        """Return the experiments whose models this one is built from."""
        names = [self.teacher, self.ensemble.of if self.ensemble else None]
        return [name for name in names if name]


def resolve(config: Config) -> dict[str, System]:
    systems = {name: _system(config, name) for name in config.recipes}
    for name in systems:
        _check_sources(systems, [name])
    return systems


def _layers(config: Config, chain: list[str]) -> dict[str, Any]:
    name = chain[-1]
    if name not in config.recipes:
        raise unknown("experiment", name, config.recipes)
    if name in chain[:-1]:
        raise InputError(f"Recipes extend each other: {' > '.join(chain)}. Break the circle.")
    changes = config.recipes[name].model_dump(exclude_defaults=True)
    if "extends" in changes:
        return merge(_layers(config, [*chain, changes.pop("extends")]), changes)
    sections = {key: asdict(getattr(config, key)) for key in ("model", "training", "parsing")}
    return merge(sections | {"transfer": config.transfer.model_dump()}, changes)


def _system(config: Config, name: str) -> System:
    values = _layers(config, [name])
    transfer = validate(Transfer, values.pop("transfer"), "recipes", name, "transfer")
    ensemble, teacher = values.pop("ensemble", None), values.pop("teacher", None)
    control, also = values.pop("control", "lpcfg"), values.pop("also_without_priors", False)
    priors = {key: prior for key, prior in values.pop("priors", {}).items() if prior is not None}
    if values["model"]["kind"] == TRANSFER and not priors.keys() <= GUIDED:
        # Only a chart can weigh other priors against the parser.
        values["model"]["kind"] = LEXICALISED
    values["model"] |= {"grammar": False} if values["model"]["kind"] == LIGHT else {}
    settings = validate(Experiment, values | {"priors": priors}, "recipes", name)
    kind, kinds = (
        settings.model.kind,
        [*(kind for kind in MODULES if kind != ENSEMBLE), LIGHT, ORACLE],
    )
    if kind not in kinds and not is_users(kind):
        raise unknown(f"model.kind, in recipes.{name},", kind, kinds)
    if kind not in WITH_PRIORS and priors and not is_users(kind):
        raise InputError(
            f"recipes.{name} has priors, which only the kind lpcfg takes. Remove them."
        )
    if control not in config.recipes:
        raise unknown(f"control, in recipes.{name},", control, config.recipes)
    for key, prior in settings.priors.items():
        where = f"recipes.{name}.priors.{key}"
        if key not in TERMS and not is_users(key):
            raise unknown(f"prior, in recipes.{name},", key, TERMS)
        if prior.placement == "root" and key in TERMS and not TERMS[key].placeable:
            raise InputError(f"{where}.placement cannot be root for this prior. Remove the key.")
        if prior.fade_from > prior.fade_until:
            raise InputError(f"{where}.fade_from is after its fade_until. Swap them.")
    if kind == LIGHT and teacher is None:
        raise InputError(f"recipes.{name} is light. Give it a teacher.")
    if kind != LIGHT and (teacher is None) == ("teacher" in settings.priors):
        raise InputError(f"recipes.{name} needs both `teacher` and `priors.teacher`, or neither.")
    return System(settings, ensemble and Members(**ensemble), teacher, control, also, transfer)


def _check_sources(systems: dict[str, System], chain: list[str]) -> None:
    for source in systems[chain[-1]].sources():
        if source not in systems:
            raise unknown("experiment", source, systems)
        if systems[source].kind == ORACLE:
            raise InputError(f"{source} is read off the gold. Build {chain[-1]} from another.")
        if systems[source].kind == LIGHT:
            raise InputError(f"{source} is light. Build {chain[-1]} from its teacher.")
        if source in chain:
            circle = " > ".join([*chain, source])
            raise InputError(f"Experiments are built from each other: {circle}. Break the circle.")
        _check_sources(systems, [*chain, source])
