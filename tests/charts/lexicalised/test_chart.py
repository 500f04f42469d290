from functools import partial
from math import comb, log

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close

from pipeline_pkg.charts.lexicalised import batched, chart, native
from pipeline_pkg.charts.lexicalised.scores import Grammar, Potentials
from tests.brute_force import Enumeration, convert, potential_score, random_scores

small_scores = st.builds(
    random_scores, st.integers(0, 10**6), st.integers(2, 4), st.integers(1, 3), st.integers(1, 3)
)
both_charts = pytest.mark.parametrize("implementation", [native, batched])


def enumerate_batch(grammar, potentials):
    return [
        Enumeration(grammar, s, partial(potential_score, potentials=potentials, sentence=s))
        for s in range(len(grammar.root))
    ]


def value_and_gradients(log_partition, grammar, potentials):
    grammar, potentials = (
        convert(scores, lambda t: t.clone().requires_grad_()) for scores in (grammar, potentials)
    )
    value = log_partition(grammar, potentials)
    weights = torch.arange(1, len(value) + 1)
    leaves = [tensor for tensor in (*grammar, *potentials) if tensor.requires_grad]
    gradients = torch.autograd.grad((value * weights).sum(), leaves)
    return [tensor.detach().double() for tensor in (value, *gradients)]


def single(scores):
    return [convert(part, torch.Tensor.float) for part in scores]


@both_charts
@given(scores=small_scores)
def test_partition_function_and_gradients_equal_brute_force(implementation, scores):
    def enumerated(grammar, potentials):
        return torch.stack([exact.log_partition for exact in enumerate_batch(grammar, potentials)])

    expected = value_and_gradients(enumerated, *scores)
    assert_close(value_and_gradients(implementation.log_partition, *scores), expected)


@both_charts
@pytest.mark.parametrize("n", [2, 3, 5])
def test_marginals_equal_brute_force(implementation, n):
    scores = random_scores(n, n)
    found = implementation.part_marginals(*scores).posteriors()
    for sentence, exact in enumerate(enumerate_batch(*scores)):
        assert_close([part[sentence] for part in found], list(exact.marginals()))


@pytest.mark.parametrize(("nonterminals", "preterminals"), [(15, 20), (16, 16), (20, 25), (33, 3)])
def test_single_precision_kernel_agrees_with_the_torch_chart(nonterminals, preterminals):
    scores = random_scores(0, 7, nonterminals, preterminals)
    found = value_and_gradients(native.log_partition, *single(scores))
    assert_close(found, value_and_gradients(batched.log_partition, *scores), atol=2e-4, rtol=1e-4)


@pytest.mark.parametrize(("n", "sharpness"), [(40, 1), (40, 5), (40, 40), (8, 15), (8, 500)])
def test_long_sentences_and_sharp_distributions_do_not_underflow(n, sharpness):
    scores = single(random_scores(1, n, 3, 3, sharpness, batch=1))
    exact = [convert(part, torch.Tensor.double) for part in scores]
    expected = value_and_gradients(batched.log_partition, *exact)
    assert_close(value_and_gradients(chart.log_partition, *scores), expected, atol=2e-3, rtol=1e-4)


@pytest.mark.parametrize("sharpness", [500, 1e7])
def test_rules_that_are_too_sharp_can_be_softened_with_a_warning(monkeypatch, caplog, sharpness):
    grammar, potentials = single(random_scores(1, 30, 3, 3, sharpness))
    expected = batched.log_partition(grammar.softened(), potentials)
    monkeypatch.setattr(batched, "log_partition", None)
    chart._warn_once.cache_clear()
    assert_close(chart.log_partition(grammar, potentials, is_exact=False), expected)
    assert chart.marginals(grammar, potentials, is_exact=False).arc.isfinite().all()
    assert caplog.text.count("training.learning_rate") == 1


def test_rare_words_and_huge_potentials_stay_on_the_fast_path():
    grammar, potentials = random_scores(2, 40, 3, 3, batch=1)
    scores = (
        grammar._replace(emission=grammar.emission - 200),
        convert(potentials, lambda t: 300 * t),
    )
    found = native.log_partition(*single(scores))
    assert_close(found.double(), batched.log_partition(*scores), atol=0, rtol=1e-5)


def test_the_kernel_refuses_what_it_cannot_hold():
    with pytest.raises(native.TooSharpError):
        native.log_partition(*single(random_scores(1, 8, 3, 3, sharpness=500)))


@both_charts
def test_a_potential_of_minus_infinity_forbids_its_part(implementation):
    grammar, potentials = random_scores(3, 5)
    potentials.span[:, 1, 3] = -torch.inf
    found = implementation.part_marginals(grammar, potentials).posteriors()
    assert found.span[:, 1, 3].tolist() == [0, 0]
    assert_close(found.span.sum((1, 2)), torch.full((2,), 4.0).double())


@both_charts
def test_uniform_scores_count_the_lexicalised_trees(implementation):
    n = 12
    grammar = convert(random_scores(0, n, 1, 1)[0], torch.zeros_like)
    # Each rule picks one of two dependent symbols, which cancels its two choices of head.
    catalan = comb(2 * n - 2, n - 1) // n
    found = implementation.log_partition(grammar, Potentials.zeros(grammar.root))
    assert found.tolist() == pytest.approx([log(catalan)] * 2)


@pytest.mark.parametrize("recompute_above", [0, batched.RECOMPUTE_ABOVE])
def test_torch_marginals_are_differentiable(monkeypatch, recompute_above):
    monkeypatch.setattr(batched, "RECOMPUTE_ABOVE", recompute_above)
    grammar, potentials = random_scores(4, 4, batch=1)

    def marginals(emission, parent_logits):
        changed = grammar._replace(emission=emission, parent_logits=parent_logits)
        return tuple(batched.part_marginals(changed, potentials).posteriors())

    inputs = (grammar.emission.requires_grad_(), grammar.parent_logits.requires_grad_())
    assert torch.autograd.gradcheck(marginals, inputs, fast_mode=True)


def test_the_torch_chart_keeps_to_the_device_of_its_input():
    grammar, potentials = (type(s)(*(t.to("meta") for t in s)) for s in random_scores(0, 4))
    assert chart.marginals(grammar, potentials).arc.device.type == "meta"


def test_the_three_word_example_of_the_docs():
    grammar = Grammar.uniform(1, 3)
    potentials = Potentials.zeros(grammar.root)
    potentials.arc[0, 1, 0], potentials.root[0, 2] = log(3), log(2)
    found = chart.marginals(grammar, potentials)
    assert chart.log_partition(grammar, potentials).exp().item() == pytest.approx(19 / 4)
    expected = [3, 6, 10, 12, 7, 12]
    weights = [*found.root[0], found.span[0, 0, 1], found.span[0, 1, 2], found.arc[0, 1, 0]]
    assert (19 * torch.stack(weights)).tolist() == pytest.approx(expected, abs=1e-4)
