"""Which of an experiment's settings its training reads. A change to any other retrains nothing."""

from dataclasses import asdict
from typing import Any

from pipeline_pkg.base.settings import Experiment
from pipeline_pkg.base.user_code import is_users
from pipeline_pkg.config.loading import load_preset
from pipeline_pkg.grammar.kinds import LIGHT
from pipeline_pkg.grammar.priors.catalogue import RATED

_LATENT = {"latent_dimensions", "encoder_dimensions", "latent_from"}
_RULES = {"nonterminals", "lean", "sampled_words", *_LATENT}
_UNREAD_BY = {
    "dmv": {*_RULES, "learning_rate", "cooldown", "beta1", "max_gradient_norm"},
    **{kind: {*_RULES, "preterminals"} for kind in ("vgnsl", "kojima")},
}
_WITHOUT_A_GRAMMAR = {"kind", "grammar", "predicts", "ratings", "max_length"}
_DISTILLING = {"epochs", "max_sentences", "batch_size", "learning_rate", "threads"}


def unread(experiment: Experiment) -> set[str]:
    """Return keys of `model` and `training`. A user's own code may read any."""
    model, keys = experiment.model, set[str]()
    if any(map(is_users, [model.kind, *experiment.priors])):
        return keys
    if not model.grammar:
        keys = {*asdict(model), *asdict(experiment.training)} - _WITHOUT_A_GRAMMAR
    if model.kind == LIGHT:
        keys = keys - _DISTILLING | {"max_length"}
    if not model.latent_dimensions and model.kind != "vcpcfg":
        keys |= _LATENT - {"latent_dimensions"}
    if experiment.training.select == "last":
        keys.add("dev_sentences")
    if RATED.isdisjoint(experiment.priors):
        keys.add("ratings")
    return keys | _UNREAD_BY.get(model.kind, set())


def as_read(experiment: Experiment) -> dict[str, Any]:
    """Return the settings, with config.yaml's value for each that is not read."""
    values, defaults, keys = asdict(experiment), load_preset("demo"), unread(experiment)
    for section in ("model", "training"):
        values[section] |= {key: defaults[section][key] for key in keys & values[section].keys()}
    return values
