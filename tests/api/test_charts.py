"""What every public chart owes its callers, against enumeration."""

from collections import Counter
from itertools import product

import pytest
import torch
from scipy.stats import chisquare
from torch.testing import assert_close

from groundgram import InputError, charts
from pipeline_pkg.charts.lexicalised.scores import Grammar
from tests.brute_force import all_trees, labelling_scores, projective_trees, randn

LENGTHS, N, A, T = [4, 2, 3], 4, 2, 1
K = A + T


def eisner_tables():
    return {"root": randn(3, N), "arc": randn(3, N, N)}


def dmv_tables():
    return eisner_tables() | {"decision": randn(3, N, 2, 2, 2)}


def pcfg_tables():
    return {"root": randn(3, A), "rules": randn(3, A, K, K), "emission": randn(3, N, T)}


def shared_pcfg_tables():
    return {"root": randn(A), "rules": randn(A, A + 2, A + 2), "emission": randn(3, N, 2)}


def lexicalised_tables():
    return {
        **{"root": randn(3, N, A), "emission": randn(3, N, K), "arc": randn(3, N, N)},
        **{"head_child": randn(3, N, A, 2, K), "word_logits": randn(3, N, 2, K, K)},
        **{"parent_logits": randn(A, 2, K, K), "span": randn(3, N, N, N)},
    }


def dependency_trees(tables, row, n):
    """Yield each tree's score, its heads, its nodes and its parts."""
    decision = tables.get("decision", torch.zeros(3, N, 2, 2, 2))[row]
    for heads in projective_trees(n):
        parts = [("root", d) if h == -1 else ("arc", h, d) for d, h in enumerate(heads)]
        score = sum(tables[name][(row, *index)] for name, *index in parts)
        for head, side in product(range(n), range(2)):
            count = (heads[head + 1 :] if side else heads[:head]).count(head)
            score = score + sum(decision[head, side, min(k, 1), 1] for k in range(count))
            score = score + decision[head, side, min(count, 1), 0]
        yield score, heads, None, parts


def pcfg_trees(tables, row, n):
    root, rules = tables["root"], tables["rules"]
    root, rules = (root, rules) if root.dim() == 1 else (root[row], rules[row])

    def below(first, last):
        for tag, score in enumerate(tables["emission"][row, first] if first == last else ()):
            yield score, ((first, last, A + tag),)
        for split in range(first, last):
            for (x, left), (y, right), a in product(
                below(first, split), below(split + 1, last), range(A)
            ):
                yield x + y + rules[a, left[0][2], right[0][2]], ((first, last, a), *left, *right)

    for score, nodes in below(0, n - 1):
        parts = [("span", *node) for node in nodes if node[0] < node[1]]
        yield score + root[nodes[0][2]], None, nodes, parts


def lexicalised_trees(tables, row, n):
    own = [tables[name][row] for name in ("head_child", "word_logits")]
    grammar = Grammar(
        tables["root"],
        tables["emission"],
        *own,
        tables["parent_logits"],
        torch.arange(N).expand(3, -1),
    )

    def preorder(node):
        children = sorted([node.child, node.dependent]) if node.child else []
        return [node, *(below for child in children for below in preorder(child))]

    for tree in all_trees(0, n - 1):
        parts = [("arc", node.head, node.dependent.head) for node in tree.branches()]
        parts += [("span", *node[:3]) for node in tree.branches()]
        scores = labelling_scores(tree, grammar, row)
        scores = scores + sum(tables[name][(row, *index)] for name, *index in parts)
        for labels in product(*map(range, scores.shape)):
            nodes = tuple(
                (node.first, node.last, label + A * (node.child is None))
                for node, label in zip(preorder(tree), labels, strict=True)
            )
            top = ("root", tree.head, labels[0])
            yield scores[labels], tuple(tree.heads()), nodes, [top, *parts]


KINDS = {
    "eisner": (charts.Eisner, eisner_tables, dependency_trees),
    "dmv": (charts.DMV, dmv_tables, dependency_trees),
    "pcfg": (charts.PCFG, pcfg_tables, pcfg_trees),
    "shared pcfg": (charts.PCFG, shared_pcfg_tables, pcfg_trees),
    "lexicalised": (charts.Lexicalised, lexicalised_tables, lexicalised_trees),
}


class Case:
    def __init__(self, kind, scores):
        torch.manual_seed(0)
        self.chart, draw, trees = KINDS[kind]
        self.tables = {
            name: table * (40 if scores == "sharp" else 1) for name, table in draw().items()
        }
        if scores == "forbidden":
            for name in self.tables.keys() & {"arc", "rules", "head_child"}:
                self.tables[name].view(-1)[1::5] = -torch.inf
        self.leaves = {name: table.clone().requires_grad_() for name, table in self.tables.items()}
        self.trees = [
            [tree for tree in trees(self.leaves, row, n) if tree[0] > -torch.inf]
            for row, n in enumerate(LENGTHS)
        ]
        self.scores = [torch.stack([tree[0] for tree in trees]) for trees in self.trees]

    def distribution(self, tables=None):
        return self.chart(**tables or self.tables, lengths=LENGTHS)

    def gradients(self, values):
        weighted = (values * torch.tensor([1, -2, 3])).sum()
        return torch.autograd.grad(weighted, list(self.leaves.values()), retain_graph=True)

    def score_of(self, row):
        return {tree[1:3]: tree[0].item() for tree in self.trees[row]}


@pytest.fixture(
    scope="module", params=product(KINDS, ["plain", "sharp", "forbidden"]), ids="-".join
)
def case(request):
    return Case(*request.param)


def key(tree):
    return tuple(part and tuple(part) for part in tree[1:])


def test_the_log_partition_and_its_gradients(case):
    expected = torch.stack([scores.logsumexp(0) for scores in case.scores])
    found = case.distribution(case.leaves).log_partition
    assert_close(found, expected)
    assert_close(case.gradients(found), case.gradients(expected))


@pytest.mark.parametrize("differentiable", [False, True])
def test_the_marginals(case, differentiable):
    found = case.distribution(case.leaves if differentiable else None).marginals._asdict()
    expected = {name: torch.zeros_like(part) for name, part in found.items() if part is not None}
    for row, trees in enumerate(case.trees):
        for chance, (*_, parts) in zip(case.scores[row].detach().softmax(0), trees, strict=True):
            for name, *index in parts:
                expected[name][(row, *index)] += chance
    assert_close({name: found[name] for name in expected}, expected)
    assert all(found[name].requires_grad == differentiable for name in expected)


def test_the_entropy_and_its_gradients(case):
    expected = torch.stack([-(s.softmax(0) * s.log_softmax(0)).sum() for s in case.scores])
    assert_close(case.distribution().entropy, expected.detach())
    found = case.distribution(case.leaves).entropy
    assert_close(case.gradients(found), case.gradients(expected), atol=1e-6, rtol=1e-6)


def test_the_best_trees_come_in_order_and_each_once(case):
    trees = case.distribution()
    for row, (best, top) in enumerate(zip(trees.best, trees.top(10**6), strict=True)):
        known = case.score_of(row)
        assert Counter(map(key, top)) == Counter(known.keys())
        assert [tree.score for tree in top] == pytest.approx(sorted(known.values(), reverse=True))
        assert all(tree.score == pytest.approx(known[key(tree)]) for tree in [best, *top])
        assert best.score == pytest.approx(top[0].score)
    assert [len(top) for top in trees.top(1)] == [1, 1, 1]


def test_samples_follow_the_distribution(case):
    for row, drawn in enumerate(case.distribution().sample(600, seed=1)):
        known, counts = case.score_of(row), Counter(map(key, drawn))
        assert all(tree.score == pytest.approx(known[key(tree)]) for tree in drawn)
        expected = len(drawn) * case.scores[row].detach().softmax(0)
        # The trees are dealt into bins, as most are too rare to be tested alone.
        bins = (expected.cumsum(0) - expected / 2).div(100).long().unique(return_inverse=True)[1]
        observed = torch.tensor([counts[tree] for tree in known], dtype=torch.float64)
        sums = [bins.bincount(values) for values in (observed, expected)]
        is_likely = sums[1] > 1e-3
        assert not sums[0][~is_likely].any()
        sums = [part[is_likely] for part in sums]
        assert len(sums[0]) == 1 or chisquare(*sums, sum_check=False).pvalue > 1e-3


@pytest.mark.parametrize("kind", KINDS)
def test_padding_single_precision_and_inference_mode_change_nothing(kind):
    case = Case(kind, "plain")
    expected, tables = case.distribution(), {name: t.float() for name, t in case.tables.items()}
    tables["emission" if "emission" in tables else "arc"][1, 2:] = torch.nan
    with torch.inference_mode():
        found = case.distribution({name: table.clone() for name, table in tables.items()})
        values = found.log_partition, found.entropy, *found.marginals
    right = expected.log_partition, expected.entropy, *expected.marginals
    assert_close(
        values,
        tuple(None if part is None else part.float() for part in right),
        atol=1e-4,
        rtol=1e-4,
    )
    assert list(map(key, found.best)) == list(map(key, expected.best))


@pytest.mark.parametrize("kind", KINDS)
def test_a_sentence_with_no_tree(kind):
    case = Case(kind, "plain")
    case.tables["emission" if "emission" in case.tables else "root"][1] = -torch.inf
    trees = case.distribution()
    assert trees.log_partition.isinf().tolist() == [False, True, False]
    assert trees.best[1] == (-torch.inf, None, None) and not trees.top(3)[1] + trees.sample()[1]
    assert not any(part[1].any() for part in trees.marginals if part is not None)


def test_a_seed_repeats_the_samples():
    trees = Case("dmv", "plain").distribution()
    assert trees.sample(5, seed=3) == trees.sample(5, seed=3) != trees.sample(5, seed=4)


def test_the_longest_sentence_neither_overflows_nor_underflows():
    from math import comb, log

    trees = charts.Eisner(torch.zeros(1, 250).double(), torch.zeros(1, 250, 250).double())
    assert trees.log_partition.item() == pytest.approx(log(comb(748, 249) // 250))


@pytest.mark.parametrize(
    ("arc", "lengths", "cause"),
    [
        (
            torch.zeros(1, 3, 4),
            None,
            r"arc has the shape \[1, 3, 4\]. Give \[batch=1, head=3, word=3",
        ),
        (torch.zeros(1, 3, 3).long(), None, "float32 or float64"),
        (torch.full((1, 3, 3), torch.nan), None, "NaN"),
        (torch.zeros(1, 3, 3), [4], "from 1 to 3"),
        (torch.zeros(1, 3, 3), [2, 2], "a length each"),
    ],
)
def test_a_wrong_table_is_named(arc, lengths, cause):
    with pytest.raises(InputError, match=cause):
        charts.Eisner(torch.zeros(1, 3), arc, lengths)
