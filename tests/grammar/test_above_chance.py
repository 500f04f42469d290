"""The paper's systems learn from a tiny corpus, with the aids that their recipes give them."""

from dataclasses import replace

import pandas as pd
import pytest
import torch

from pipeline_pkg.config.loading import load_preset
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.grammar.storage import load_parser
from pipeline_pkg.store.results import METRICS
from tests.learning import small
from tests.making import parses_by

PAPERS = "lpcfg concrete_root concrete coupling coupling_2 combined_root combined_non_root".split()


@pytest.mark.parametrize("name", [*PAPERS, "cpcfg", "vcpcfg"])
def test_no_system_is_under_random_trees_on_every_measure(trained, dev, gold, name):
    settings = small(name, "training.max_sentences=640")

    def scores(key, each, seed=1):
        parses = parses_by(load_parser(trained(key, each, seed) / "model"), dev)
        return Protocol().score(gold, parses, settings.model.predicts)

    # Seeds differ by 30 points at this size.
    found = pd.DataFrame(scores(str(seed), settings, seed) for seed in (1, 2, 3)).mean()
    gains = (found - pd.Series(scores("chance", small("random")))).filter(["corpus_f1", "das"])
    assert gains.max() > 5, gains


@pytest.mark.parametrize("name", ["lpcfg", "cpcfg"])
def test_the_first_rules_lean_the_way_that_the_text_or_the_user_says(trained, dev, name):
    settings = small(name, "training.max_sentences=1", "training.lean=4")
    for direction, sign in [("auto", 1), ("final", -1)]:
        parser = load_parser(trained(direction, settings, direction=direction) / "model")
        [spans] = parser.marginals(dev[:1], priors=False).span
        assert sign * (spans[1, -1] - spans[0, -2]) > 0.5


@pytest.mark.parametrize("name", ["lpcfg", "cpcfg"])
def test_z_is_held_back_and_then_joins_in(trained, name):
    metrics = METRICS.table(trained("a", small(name)) / "metrics").to_pandas()
    is_early = metrics.sentences.shift(fill_value=0) < 160
    assert (metrics.kl[is_early] == 0).all() and (metrics.kl[~is_early] > 0).all()


@pytest.mark.parametrize("name", ["lpcfg", "cpcfg"])
def test_only_training_samples_the_softmax(trained, dev, name):
    settings = small(name, "training.max_sentences=1", "training.sampled_words=5")
    parser = load_parser(trained("a", settings) / "model")
    torch.manual_seed(0)
    exact = parser.log_probabilities(dev[:1])
    assert not parser.loss(dev[:1], 1.0)[0].isclose(-exact).any()
    parser.experiment = replace(settings, training=replace(settings.training, sampled_words=None))
    assert parser.loss(dev[:1], 1.0)[0].equal(-exact)


def test_the_papers_preset_has_none_of_the_aids():
    for system in Plan(load_preset("mscoco-paper")).systems.values():
        training = system.settings.training
        assert (training.lean, training.latent_from, training.sampled_words) == (0, 0, None)
