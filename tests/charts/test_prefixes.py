"""Prefix probabilities, against sums over sentences."""

from functools import cache
from itertools import product

import pytest
import torch

from pipeline_pkg.charts import pcfg
from pipeline_pkg.charts.lexicalised import native
from pipeline_pkg.charts.lexicalised.scores import Potentials
from pipeline_pkg.charts.prefixes import LexicalisedPrefixes, LexicalisedRules, pcfg_prefixes
from tests.brute_force import randn

A, K, WORDS, LONGEST = 2, 4, 2, 8
# Phrases are rare, so that next to no sentence is longer than those that are listed.
RARE = -3.5 * (torch.arange(K) < A)


def plain():
    root, emission = randn(A).log_softmax(0), randn(WORDS, K - A).log_softmax(0)
    binary = (randn(A, K, K) + RARE + RARE[:, None]).flatten(1).log_softmax(1).view(A, K, K)
    return (
        lambda ids: pcfg_prefixes(root, binary, emission[ids]),
        lambda ids: pcfg.inside(pcfg.Rules(root[None], binary.exp(), None, emission[ids][None])),
    )


def lexicalised():
    head_child = (randn(WORDS, A, 2, K) + RARE).flatten(2).log_softmax(2).view(WORDS, A, 2, K)
    tables = head_child, randn(WORDS, 2, K, K) / 2 + RARE, randn(A, 2, K, K) / 2
    rules = LexicalisedRules(randn(A).log_softmax(0), randn(K, WORDS).log_softmax(1), *tables)

    def whole(ids):
        grammar = rules.of_sentence(ids)
        return native.log_partition(grammar, Potentials.zeros(grammar.root))

    # It has a shorter sentence and a longer one beside it.
    return lambda ids: LexicalisedPrefixes(rules)([ids[:2], ids, ids.repeat(2)])[1], whole


@pytest.mark.parametrize("grammar", [plain, lexicalised])
def test_a_prefix_has_the_probability_of_all_the_sentences_that_start_with_it(grammar):
    prefixes, whole = grammar()
    lengths = range(2, LONGEST + 1)
    sentences = [words for n in lengths for words in product(range(WORDS), repeat=n)]
    chances = {words: whole(torch.tensor(words)).exp().item() for words in sentences}
    unlisted, words = 1 - sum(chances.values()), (1, 0, 0, 1)
    *found, exactly = prefixes(torch.tensor(words)).exp().tolist()
    assert exactly == pytest.approx(chances[words])
    for n, chance in enumerate(found, 1):
        listed = sum(value for other, value in chances.items() if other[:n] == words[:n])
        assert listed <= chance <= listed + unlisted < 1.2 * listed


@pytest.mark.parametrize("grammar", [plain, lexicalised])
def test_a_prefix_either_ends_or_goes_on(grammar):
    prefixes, words = grammar()[0], (0, 1, 1, 0, 1, 0)
    found = cache(lambda words: prefixes(torch.tensor(words)).exp().tolist())
    for n in range(2, len(words) + 1):
        longer = sum(found((*words[:n], word))[n] for word in range(WORDS))
        assert found(words)[n - 1] == pytest.approx(found(words[:n])[-1] + longer, rel=1e-9)
