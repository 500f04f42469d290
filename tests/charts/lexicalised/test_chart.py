from functools import partial
from math import comb, log
from operator import getitem

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close

from pipeline_pkg.charts.lexicalised import batched, chart, native, reference
from pipeline_pkg.charts.lexicalised.scores import Grammar, Potentials
from tests.brute_force import Enumeration, convert, potential_score, random_scores
from tests.gpu.operations import Operations

small_scores = st.builds(
    random_scores, st.integers(0, 10**6), st.integers(2, 4), st.integers(1, 3), st.integers(1, 3)
)
every_chart = pytest.mark.parametrize("implementation", [native, batched, reference])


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


@every_chart
@given(scores=small_scores)
def test_partition_function_and_gradients_equal_brute_force(implementation, scores):
    def enumerated(grammar, potentials):
        return torch.stack([exact.log_partition for exact in enumerate_batch(grammar, potentials)])

    expected = value_and_gradients(enumerated, *scores)
    assert_close(value_and_gradients(implementation.log_partition, *scores), expected)


@every_chart
@pytest.mark.parametrize("n", [2, 3, 5])
def test_marginals_equal_brute_force(implementation, n):
    scores = random_scores(n, n)
    found = implementation.part_marginals(*scores).posteriors()
    for sentence, exact in enumerate(enumerate_batch(*scores)):
        assert_close([part[sentence] for part in found], list(exact.marginals()))


@pytest.mark.parametrize("implementation", [native, batched])
@pytest.mark.parametrize(("nonterminals", "preterminals"), [(15, 20), (16, 16), (20, 25), (33, 3)])
def test_single_precision_agrees_with_the_reference(implementation, nonterminals, preterminals):
    scores = random_scores(0, 7, nonterminals, preterminals)
    found = value_and_gradients(implementation.log_partition, *single(scores))
    assert_close(found, value_and_gradients(reference.log_partition, *scores), atol=2e-4, rtol=1e-4)


@pytest.mark.parametrize(
    ("n", "sharpness", "charts"),
    [(40, 1, [chart, batched]), (40, 4, [chart, batched]), (40, 15, [chart]), (8, 15, [chart])],
)
def test_long_sentences_and_sharp_distributions_do_not_underflow(n, sharpness, charts):
    scores = single(random_scores(1, n, 3, 3, sharpness, batch=1))
    exact = [convert(part, torch.Tensor.double) for part in scores]
    expected = value_and_gradients(reference.log_partition, *exact)
    for candidate in charts:
        assert_close(
            value_and_gradients(candidate.log_partition, *scores), expected, atol=2e-3, rtol=1e-4
        )


@pytest.mark.parametrize("sharpness", [15, 40, 500, 1e7])
def test_the_batched_chart_stays_finite_under_any_rules(sharpness):
    scores = single(random_scores(1, 12, 3, 3, sharpness))
    assert all(
        values.isfinite().all() for values in value_and_gradients(batched.log_partition, *scores)
    )


@pytest.mark.parametrize(("n", "sharpness"), [(40, 40), (30, 500), (30, 1e7)])
def test_rules_that_are_too_sharp_can_be_softened_with_a_warning(caplog, n, sharpness):
    grammar, potentials = single(random_scores(1, n, 3, 3, sharpness))
    expected = reference.log_partition(grammar.softened(), potentials)
    chart._warn_once.cache_clear()
    assert_close(chart.log_partition(grammar, potentials), expected)
    assert chart.part_marginals(grammar, potentials).arc.isfinite().all()
    assert caplog.text.count("training.learning_rate") == 1


@pytest.mark.parametrize("implementation", [native, batched])
def test_rare_words_and_huge_potentials_stay_on_the_fast_path(implementation):
    grammar, potentials = random_scores(2, 40, 3, 3, batch=1)
    scores = (
        grammar._replace(emission=grammar.emission - 200),
        convert(potentials, lambda t: 300 * t),
    )
    found = implementation.log_partition(*single(scores))
    assert_close(found.double(), reference.log_partition(*scores), atol=0, rtol=1e-5)


def test_the_kernel_refuses_what_it_cannot_hold():
    with pytest.raises(native.TooSharpError):
        native.log_partition(*single(random_scores(1, 8, 3, 3, sharpness=500)))


@every_chart
def test_a_potential_of_minus_infinity_forbids_its_part(implementation):
    grammar, potentials = random_scores(3, 5)
    potentials.span[:, 1, 3] = -torch.inf
    found = implementation.part_marginals(grammar, potentials).posteriors()
    assert found.span[:, 1, 3].tolist() == [0, 0]
    assert_close(found.span.sum((1, 2)), torch.full((2,), 4.0).double())


@every_chart
def test_uniform_scores_count_the_lexicalised_trees(implementation):
    n = 12
    grammar = convert(random_scores(0, n, 1, 1)[0], torch.zeros_like)
    # Each rule picks one of two dependent symbols, which cancels its two choices of head.
    catalan = comb(2 * n - 2, n - 1) // n
    found = implementation.log_partition(grammar, Potentials.zeros(grammar.root))
    assert found.tolist() == pytest.approx([log(catalan)] * 2)


@pytest.mark.parametrize("implementation", [batched, reference])
def test_torch_marginals_are_differentiable(monkeypatch, implementation):
    monkeypatch.setattr(reference, "RECOMPUTE_ABOVE", 0)
    grammar, potentials = random_scores(4, 5, batch=1)

    def marginals(*tables):
        changed = Grammar(*tables, grammar.rows)
        return tuple(implementation.part_marginals(changed, potentials).posteriors())

    inputs = [table.requires_grad_() for table in grammar[:-1]]
    assert torch.autograd.gradcheck(marginals, inputs, fast_mode=True)


def test_sentences_of_mixed_lengths_share_a_batch():
    (grammar, potentials), lengths = random_scores(5, 6, batch=3), [6, 2, 4]
    totals = batched.log_partition(grammar, potentials, torch.tensor(lengths))
    found = batched.part_marginals(grammar, potentials, torch.tensor(lengths))
    for s, n in enumerate(lengths):
        words = {key: getattr(grammar, key)[[s], :n] for key in ("root", "emission", "rows")}
        cuts = [([s], *[slice(n)] * min(part.dim() - 1, 3)) for part in potentials]
        alone = grammar._replace(**words), Potentials(*map(getitem, potentials, cuts))
        assert_close(totals[[s]], reference.log_partition(*alone))
        assert_close(list(map(getitem, found, cuts)), list(reference.part_marginals(*alone)))
        assert_close(found.arc[s].sum().item(), n - 1.0)


def operations_of(n, nonterminals, preterminals):
    """Return the size of each result of a forward and a backward pass, on a device with no data."""
    scores = random_scores(0, n, nonterminals, preterminals)
    grammar, potentials = (type(s)(*(t.to("meta") for t in s)) for s in scores)
    grammar = convert(grammar, torch.Tensor.requires_grad_)
    chart.log_partition(grammar, potentials)
    with Operations() as operations:
        chart.log_partition(grammar, potentials).sum().backward()
    return operations.sizes, grammar.rule_tensor().numel()


def test_the_batched_chart_takes_as_many_operations_for_each_further_word():
    few, more, most = (len(operations_of(n, 2, 3)[0]) for n in (6, 9, 12))
    assert most - more == more - few > 0


def test_the_batched_chart_builds_nothing_as_large_as_the_rule_tensor():
    sizes, rule_tensor = operations_of(10, 15, 20)
    assert max(sizes) < rule_tensor / 5


def test_the_three_word_example_of_the_docs():
    grammar = Grammar.uniform(1, 3)
    potentials = Potentials.zeros(grammar.root)
    potentials.arc[0, 1, 0], potentials.root[0, 2] = log(3), log(2)
    found = chart.part_marginals(grammar, potentials).posteriors()
    assert chart.log_partition(grammar, potentials).exp().item() == pytest.approx(19 / 4)
    expected = [3, 6, 10, 12, 7, 12]
    weights = [*found.root[0], found.span[0, 0, 1], found.span[0, 1, 2], found.arc[0, 1, 0]]
    assert (19 * torch.stack(weights)).tolist() == pytest.approx(expected, abs=1e-4)
