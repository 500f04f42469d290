from functools import partial

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from pipeline_pkg.charts import decoders
from pipeline_pkg.charts.lexicalised import chart
from pipeline_pkg.charts.lexicalised.viterbi import viterbi
from pipeline_pkg.doc.tree import ROOT
from tests.brute_force import (
    Enumeration,
    all_trees,
    convert,
    potential_score,
    random_scores,
    tree_of,
)

seeds = st.integers(0, 10**6)


def expected_spans(spans, marginals):
    return sum(marginals.span[0, start, end - 1].item() for start, end in spans)


def arc_posteriors(heads, marginals):
    return [
        (marginals.root[0, word] if head == ROOT else marginals.arc[0, head, word]).item()
        for word, head in enumerate(heads)
    ]


def random_marginals(seed, n):
    scores = random_scores(seed, n, batch=1)
    single = (convert(part, torch.Tensor.float) for part in scores)
    return chart.part_marginals(*single).posteriors()


@given(seeds, st.integers(2, 5), st.sampled_from([1, 200]))
def test_viterbi_equals_brute_force(seed, n, sharpness):
    grammar, potentials = random_scores(seed, n, sharpness=sharpness)
    parses = viterbi(*(convert(s, torch.Tensor.float) for s in (grammar, potentials)))
    for sentence, parse in enumerate(parses):
        extra = partial(potential_score, potentials=potentials, sentence=sentence)
        exact = Enumeration(grammar, sentence, extra)
        assert exact.score_of(parse) == pytest.approx(exact.best_score())


@given(seeds, st.integers(2, 5))
def test_the_authors_viterbi_scores_only_a_heads_largest_phrase(seed, n):
    grammar, potentials = random_scores(seed, n, batch=1)
    [parse] = viterbi(*(convert(s, torch.Tensor.float) for s in (grammar, potentials)), True)

    def extra(tree):
        largest = [tree, *(node.dependent for node in tree.branches())]
        spans = (potentials.span[0, t.first, t.last, t.head] for t in largest if t.first < t.last)
        return potential_score(tree, potentials._replace(span=0 * potentials.span), 0) + sum(spans)

    exact = Enumeration(grammar, 0, extra)
    assert exact.score_of(parse) == pytest.approx(exact.best_score())


def test_viterbi_with_more_symbols_than_lanes():
    grammar, potentials = random_scores(0, 3, 20, 7, batch=1)
    (parse,) = viterbi(*(convert(s, torch.Tensor.float) for s in (grammar, potentials)))
    exact = Enumeration(grammar, 0, partial(potential_score, potentials=potentials, sentence=0))
    assert exact.score_of(parse) == pytest.approx(exact.best_score())


@given(seeds, st.integers(2, 6))
def test_minimum_risk_has_the_most_expected_spans_and_the_most_expected_arcs(seed, n):
    marginals, trees = random_marginals(seed, n), all_trees(0, n - 1)
    (parse,) = decoders.minimum_risk(marginals)
    most_spans = max(expected_spans(tree.spans(), marginals) for tree in trees)
    most_arcs = max(sum(arc_posteriors(tree.heads(), marginals)) for tree in trees)
    assert expected_spans(parse.spans(), marginals) == pytest.approx(most_spans)
    assert sum(arc_posteriors(parse.heads, marginals)) == pytest.approx(most_arcs)


@given(seeds, st.integers(2, 6))
def test_joint_decoding_gives_the_one_tree_with_the_most_expected_parts(seed, n):
    marginals = random_marginals(seed, n)

    def gain(tree):
        return expected_spans(tree.spans(), marginals) + sum(
            arc_posteriors(tree.heads(), marginals)
        )

    (parse,) = decoders.joint(marginals)
    assert gain(tree_of(parse)) == pytest.approx(max(map(gain, all_trees(0, n - 1))))
    assert parse.head_probabilities == pytest.approx(arc_posteriors(parse.heads, marginals))
    for start, end, _, probability in parse.constituents:
        expected = marginals.span[0, start, end - 1].item() if end - start > 1 else 1
        assert probability == pytest.approx(expected)
