"""Each prior against its definition, applied to every tree in turn."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from pipeline_pkg.base.settings import Prior
from pipeline_pkg.charts.lexicalised import batched, native, reference
from pipeline_pkg.charts.lexicalised.viterbi import viterbi
from pipeline_pkg.doc.sentence import RewardedSpan, Scores, Sentence
from pipeline_pkg.grammar.priors.catalogue import CUES, PAUSE_CUES, TERMS
from pipeline_pkg.grammar.priors.evidence import Evidence
from pipeline_pkg.grammar.priors.pauses import PAUSE, SHAPES, Pauses
from pipeline_pkg.grammar.priors.potentials import potentials
from pipeline_pkg.grammar.priors.statistics import Statistics, Traits
from tests.brute_force import Enumeration, all_trees, convert, potential_score, random_scores
from tests.making import rated

N, WEIGHT = 4, 1.7
IDS = np.array([[2, 0, 3, 1]])
C = [0.3, 0.9, 0.62, 0.8]
REWARDED = [RewardedSpan(0, 4, 3, True), RewardedSpan(1, 3, 1, True), RewardedSpan(0, 2, 0, False)]
random = np.random.default_rng(0)
TRAITS = Traits(*random.uniform(size=(len(Traits._fields), 5)))
TEACHER = [random.uniform(size=shape) for shape in [(1, N), (1, N, N), (1, N, N)]]
ARCS, SPANS = random.normal(size=(2, N, N)).astype(np.float16).astype(float)
LEARNT = Scores(ARCS, SPANS, *[None] * 4)
OUTSIDE = SimpleNamespace(of=lambda words, kind: {"arcs": ARCS, "spans": SPANS}[kind])
COUNTS = random.uniform(size=(7, 4)) ** 4 * np.array([1, 9, 30, 900, 9000, 9000, 9000])[:, None]
PAIRS = random.uniform(size=(4, 4)) ** 4 * 100
PAUSES = Pauses([PAUSE, *"abcd", *SHAPES], COUNTS, PAIRS, True, True)


def evidence(head_initial=True):
    order = slice(None, None, 1 if head_initial else -1)
    statistics = Statistics(head_initial, TRAITS)
    sentence = rated("abcd", C[order], REWARDED, scores=LEARNT)
    sentence = sentence._replace(tokens=Sentence.of("ab,cd").tokens)
    return Evidence(
        [sentence], IDS[:, order], statistics, TEACHER, OUTSIDE, PAUSES.pausing([sentence])
    )


text = evidence().reading
end, conjunction = text.word.end[0], text.word.conjunction[0]
linker, preposition, verb = text.linker[0], text.preposition[0], text.verb[0]
predicate, adverbial = text.predicate[0], text.word.adverbial[0]
pausing, CUTS = evidence().pausing, {0, 2, 4}
opens, closes, cohesion = pausing.opens[0], pausing.closes[0], pausing.cohesion[0]


def each_rule(score):
    """Sum score(node, its head, its dependent) over a tree's branching rules."""
    return lambda tree: sum(score(node, node.head, node.dependent) for node in tree.branches())


def rewarded(node, by_predicate):
    return (node.first, node.last + 1, node.head, by_predicate) in REWARDED


def single_word(node):
    return node.first == node.last


def opens_phrase(word):
    return max(linker[word], text.auxiliary[0, word], conjunction[word], conjunction[word - 1])


def first_verb(word):
    degrees = [*np.maximum(verb, text.auxiliary[0]) * text.after_noun[0], 0]
    return degrees[word] * np.prod([1 - degree for degree in degrees[:word]])


def punctuation(start, end):
    if any(start < cut < end for cut in CUTS):
        return -len({start, end} - CUTS)
    return ({start, end} <= CUTS) / 2


def chunk_end(word):
    return 1 if word + 1 in CUTS else 1 / (1 + np.exp(-2 * (closes[word] + 0.3)))


DEFINITIONS = {
    ("punctuation", "rule"): each_rule(lambda node, h, d: punctuation(node.first, node.last + 1)),
    ("branching", "rule"): each_rule(lambda node, h, d: node.last + 1 in CUTS),
    ("closing", "rule"): each_rule(lambda node, h, d: min(closes[node.last], 0)),
    ("opening", "rule"): each_rule(lambda n, h, d: min(opens[n.first], -2 * opens[n.first])),
    ("cohesion", "rule"): each_rule(lambda n, h, d: -cohesion[n.first] - cohesion[n.last + 1]),
    ("chunk", "rule"): each_rule(
        lambda node, h, d: (
            np.prod([1 - 0.85 * chunk_end(word) for word in range(node.first, node.last)])
            * chunk_end(node.last)
        )
    ),
    ("content", "rule"): lambda tree: (
        -pausing.function[0, tree.head] - each_rule(lambda n, h, d: pausing.function[0, h])(tree)
    ),
    ("leading", "rule"): each_rule(
        lambda n, h, d: (d.head < h) * (pausing.function[0, d.head] - 1)
    ),
    ("concreteness", "rule"): each_rule(lambda node, h, d: C[h]),
    ("concreteness", "root"): lambda tree: C[tree.head],
    ("coupling", "rule"): each_rule(lambda node, h, d: rewarded(node, True)),
    ("coupling", "root"): lambda tree: rewarded(tree, True),
    ("argument_coupling", "rule"): each_rule(lambda node, h, d: rewarded(node, False)),
    ("previous_word", "rule"): each_rule(lambda node, h, d: d.head == h + 1),
    ("next_word", "rule"): each_rule(lambda node, h, d: d.head == h - 1),
    ("teacher", "rule"): lambda tree: (
        TEACHER[0][0, tree.head]
        + each_rule(lambda n, h, d: TEACHER[1][0, n.first, n.last] + TEACHER[2][0, h, d.head])(tree)
    ),
    ("learnt_arcs", "rule"): lambda tree: (
        ARCS[tree.head, tree.head] + each_rule(lambda node, h, d: ARCS[d.head, h])(tree)
    ),
    ("learnt_spans", "rule"): each_rule(lambda node, h, d: SPANS[node.first, node.last]),
    ("outside_arcs", "rule"): lambda tree: (
        ARCS[tree.head, tree.head] + each_rule(lambda node, h, d: ARCS[h, d.head])(tree)
    ),
    ("outside_spans", "rule"): each_rule(lambda node, h, d: SPANS[node.first, node.last]),
    ("end", "rule"): each_rule(
        lambda node, h, d: (end[node.last] - 1) * (1 - conjunction[node.last])
    ),
    ("branch", "rule"): each_rule(
        lambda node, h, d: (predicate[h] - 1) * (not single_word(d) and d.head < h)
    ),
    ("late", "rule"): each_rule(
        lambda node, h, d: (predicate[h] - 1) * (single_word(d) and d.head < h < node.last)
    ),
    ("complement", "rule"): each_rule(lambda node, h, d: linker[h] * (d.first == h + 1)),
    ("single", "rule"): each_rule(lambda node, h, d: -preposition[h] * (d.first > h + 1)),
    ("adjunct", "rule"): each_rule(
        lambda node, h, d: verb[h] * preposition[d.head] * adverbial[d.head] * (h < d.head)
    ),
    ("linked", "rule"): each_rule(
        lambda node, h, d: (linker[h] - 1) * (1 - opens_phrase(d.first)) if h < d.head else 0
    ),
    ("nearest", "rule"): each_rule(
        lambda node, h, d: (
            preposition[d.first]
            * (
                2 / 3 * (1 - adverbial[d.first]) * (d.first == h + 1)
                - (1 - max(linker[h], predicate[h])) * (d.first > h + 1)
            )
        )
    ),
    ("conjunction", "rule"): each_rule(
        lambda node, h, d: (
            -conjunction[h]
            - conjunction[d.head] * (d.head < h)
            - 1.5 * conjunction[d.last] * (not single_word(d))
        )
    ),
    ("conjuncts", "rule"): each_rule(
        # The third word's ramp of concreteness is at 1 in this sentence.
        lambda node, h, d: (
            conjunction[h + 1] * (1 - end[h]) * (1 - end[h + 2])
            if (node.first, node.last) == (h, h + 2)
            else 0
        )
    ),
    ("short_conjunct", "rule"): each_rule(
        lambda node, h, d: (
            -conjunction[d.first - 1]
            * min(1, (linker * text.after_noun[0])[d.first + 1 : d.last + 1].sum())
            * (h < d.head)
        )
    ),
    ("subject", "rule"): each_rule(
        lambda node, h, d: (
            (node.first == 0) * first_verb(node.last + 1)
            + (node.last == N - 1) * first_verb(node.first) / 2
        )
    ),
    ("finite", "rule"): lambda tree: text.main_predicate[0, tree.head],
    ("auxiliary", "rule"): each_rule(
        lambda node, h, d: text.auxiliary[0, d.head] * (d.head == h - 1)
    ),
    ("objects_first", "rule"): each_rule(
        lambda node, h, d: -max(verb[h], predicate[h]) * (node.first < h < d.head)
    ),
}


@pytest.mark.parametrize(("name", "placement"), DEFINITIONS)
def test_both_charts_and_viterbi_equal_brute_force_under_a_prior(name, placement):
    grammar = convert(random_scores(5, N, batch=1)[0], lambda t: t.requires_grad_())
    prior = potentials({name: Prior(WEIGHT, placement)}, evidence(), 0)
    exact = Enumeration(grammar, 0, lambda tree: WEIGHT * float(DEFINITIONS[name, placement](tree)))
    gradients = torch.autograd.grad(exact.log_partition, grammar[:-1])
    close = {"atol": 1e-5, "rtol": 1e-5}

    for chart in (native, batched, reference):
        scores = grammar, convert(prior, torch.Tensor.double)
        (total,) = chart.log_partition(*scores)
        assert_close(total, exact.log_partition, **close)
        assert_close(torch.autograd.grad(total, grammar[:-1]), gradients, **close)
        marginals = chart.part_marginals(*scores).posteriors()
        assert_close([part[0] for part in marginals], list(exact.marginals()), **close)
    (best,) = viterbi(convert(grammar, torch.Tensor.float), prior)
    assert exact.score_of(best) == pytest.approx(exact.best_score())


@pytest.mark.parametrize("name", TERMS)
def test_each_prior_is_defined_above_and_tells_trees_apart(name):
    assert (name, "rule") in DEFINITIONS
    prior = potentials({name: Prior()}, evidence(), 0)
    scores = torch.stack([potential_score(tree, prior, 0) for tree in all_trees(0, N - 1)])
    assert scores.max() - scores.min() > 1e-3


def mirror(node):
    below = [mirror(child) for child in (node.child, node.dependent) if child]
    return type(node)(N - 1 - node.last, N - 1 - node.first, N - 1 - node.head, *below)


def test_a_head_final_language_gives_the_mirrored_tree_the_same_score():
    priors = {cue.__name__: Prior(index + 1) for index, cue in enumerate(CUES)}
    initial, final = (potentials(priors, evidence(direction), 0) for direction in (True, False))
    for tree in all_trees(0, N - 1):
        assert_close(potential_score(mirror(tree), final, 0), potential_score(tree, initial, 0))


def test_a_text_read_backwards_has_the_mirrored_pauses():
    # Only pairs that leave each state as often as they enter it are those of a text.
    pairs = PAIRS + PAIRS.T + 50 * np.roll(np.eye(4), 1, 1)
    priors = {cue.__name__: Prior(index + 1) for index, cue in enumerate(PAUSE_CUES)}
    initial, final = (
        potentials(priors, Evidence([], IDS, pausing=model.pausing([Sentence.of(tokens)])), 0)
        for tokens, model in [
            ("a,bcd", replace(PAUSES, pairs=pairs)),
            ("dcb,a", replace(PAUSES, pairs=pairs.T, head_initial=False)),
        ]
    )
    for tree in all_trees(0, N - 1):
        assert_close(potential_score(mirror(tree), final, 0), potential_score(tree, initial, 0))


def test_a_weight_fades_on_its_schedule():
    prior = Prior(4, "root", fade_from=0.2, fade_until=0.6, fade_to=0.5)
    assert [prior.weight_at(p) for p in (0, 0.2, 0.5, 0.6, 1)] == pytest.approx([4, 4, 2.5, 2, 2])
    assert potentials({"concreteness": prior}, evidence(), 0.4).root[0].tolist() == pytest.approx(
        [3 * c for c in C]
    )
    assert Prior(4).weight_at(1) == 4
