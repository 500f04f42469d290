"""Each comparison system learns: it ends well above chance, and above its own start."""

from itertools import pairwise

import pandas as pd
import pytest

from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.grammar.storage import load_parser
from tests.learning import best_without_syntax, small
from tests.making import parses_by


@pytest.fixture
def learnt(trained):
    def build(name, sentences, seed=1):
        settings = small(name, f"training.max_sentences={sentences}")
        return load_parser(trained(f"{name}-{sentences}", settings, seed) / "model")

    return build


@pytest.mark.parametrize(
    ("name", "sentences", "seed", "measure", "gain"),
    [
        # With six tags, EM ends where its start sends it. This seed is far from the bound.
        ("dmv", 500, 3, "das", 10),
        # An untrained scorer is often lucky. With this seed, each starts at chance.
        ("vgnsl", 6000, 2, "corpus_f1", 10),
        ("kojima", 3000, 2, "corpus_f1", 5),
    ],
)
def test_a_system_learns_to_parse(learnt, dev, gold, name, sentences, seed, measure, gain):
    parsers = learnt(name, sentences, seed), learnt(name, 1, seed), learnt("random", 1)
    found, start, chance = (Protocol().score(gold, parses_by(p, dev))[measure] for p in parsers)
    assert found > max(start, chance) + gain


def test_each_round_of_em_raises_the_likelihood_of_dmv(trained):
    losses = pd.read_parquet(trained("a", small("dmv")) / "metrics").loss
    assert len(losses) == 10 and all(later < earlier for earlier, later in pairwise(losses))
    assert losses.iloc[-1] < 0.9 * losses[0]


@pytest.mark.parametrize("name", ["cpcfg", "vcpcfg"])
def test_a_compound_pcfg_learns_more_than_word_counts(learnt, dev, name):
    start, found = (learnt(name, count).log_likelihood(dev) for count in (1, 1500))
    assert start < best_without_syntax(dev) < found - 0.2
