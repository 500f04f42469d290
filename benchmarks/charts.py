"""The public charts beside torch-struct and SuPar, on one thread, in CPU milliseconds a batch.

    pip install torch-struct supar
    python benchmarks/charts.py

Each peer gets the same distribution, and its log partition is checked against ours. Neither has a
DMV or a lexicalised chart. SuPar's chart of siblings holds the first, and torch-struct's PCFG the
second, with a symbol for each symbol and head word.
"""

import json
import warnings
from statistics import median
from time import process_time

import torch
import torch_struct
from supar import structs
from torch.nn.functional import pad

from groundgram import charts
from pipeline_pkg.base.hardware import use_threads

ROUNDS, ABSENT = 5, -1e4


def drawn(*shapes):
    return [torch.randn(shape) for shape in shapes]


def for_supar(root, arc):
    """Its scores are [dependent, head], with the root as word 0."""
    return pad(torch.cat([root[..., None], arc.mT], -1), (0, 0, 1, 0))


def eisner(batch, n):
    root, arc = tables = drawn((batch, n), (batch, n, n))
    with_roots = arc.diagonal_scatter(root, 0, 1, 2)
    lengths = torch.full([batch], n)
    return {
        "groundgram": (charts.Eisner, tables),
        "SuPar": (lambda s: structs.DependencyCRF(s, lengths), [for_supar(root, arc)]),
        "torch-struct": (lambda s: torch_struct.DependencyCRF(s, multiroot=False), [with_roots]),
    }


def dmv(batch, n):
    root, arc, decision = tables = drawn((batch, n), (batch, n, n), (batch, n, 2, 2, 2))
    sides = torch.ones(n, n).triu(1).long()
    by_arc = decision[:, torch.arange(n)[:, None], sides]
    first = by_arc[..., 0, 1] + by_arc[..., 1, 0] - by_arc[..., 0, 0]
    later = for_supar(0 * root, by_arc[..., 1, 1] - first)[..., None].repeat(1, 1, 1, n + 1)
    scores = for_supar(root + decision[..., 0, 0].sum((1, 2))[:, None], arc + first)
    lengths = torch.full([batch], n)
    return {
        "groundgram": (charts.DMV, tables),
        "SuPar": (lambda *s: structs.Dependency2oCRF(s, lengths), [scores, later]),
    }


def in_torch_struct(root, rules, emission):
    return torch_struct.SentCFG((emission, rules, root))


def pcfg(batch, n, count, tags):
    symbols = count + tags
    tables = drawn((batch, count), (batch, count, symbols, symbols), (batch, n, tags))
    return {"groundgram": (charts.PCFG, tables), "torch-struct": (in_torch_struct, tables)}


def lexicalised(batch, n, count, tags):
    k = count + tags
    shapes = [(batch, n, count), (batch, n, k), (batch, n, count, 2, k), (batch, n, 2, k, k)]
    root, emission, head_child, by_word, by_parent = tables = drawn(*shapes, (count, 2, k, k))
    scores = head_child[..., None] + (by_word[:, :, None] + by_parent).log_softmax(-1)
    # [batch, A, its head, left child, its head, right child, its head]
    rules = torch.full((batch, count, n, k, n, k, n), ABSENT)
    for head in range(n):
        for word in set(range(n)) - {head}:
            rule = scores[:, head, :, int(head < word)] + emission[:, word, None, None]
            if head < word:
                rules[:, :, head, :, head, :, word] = rule
            else:
                rules[:, :, head, :, word, :, head] = rule.mT
    words = (ABSENT * (1 - torch.eye(n))).repeat(batch, 1, tags)
    spelt = [root.mT.flatten(1), rules.view(batch, count * n, k * n, k * n), words]
    return {"groundgram": (charts.Lexicalised, tables), "torch-struct": (in_torch_struct, spelt)}


def total_of(trees):
    return trees.log_partition if hasattr(trees, "log_partition") else trees.partition


def learnt(tables):
    """As a network gives them. torch-struct writes to its scores, so they cannot be leaves."""
    return [table.detach().requires_grad_().clone() for table in tables]


def train(chart, tables):
    total_of(chart(*learnt(tables))).sum().backward()


def best(chart, tables):
    if chart in (charts.Eisner, charts.DMV, charts.PCFG, charts.Lexicalised):
        return chart(*tables).best
    return chart(*learnt(tables)).argmax


def milliseconds(job, *arguments):
    start = process_time()
    job(*arguments)
    return 1000 * (process_time() - start)


CASES = [
    (eisner, 32, 20),
    (eisner, 32, 60),
    (dmv, 32, 20),
    (dmv, 32, 60),
    (pcfg, 4, 20, 30, 60),
    (pcfg, 16, 40, 10, 20),
    (lexicalised, 4, 10, 5, 10),
]


def main():
    warnings.simplefilter("ignore")
    use_threads(1)
    torch.manual_seed(0)
    for case, *sizes in CASES:
        systems, row = case(*sizes), {"chart": case.__name__, "sizes": sizes}
        ours, *theirs = (
            total_of(chart(*learnt(tables))).detach() for chart, tables in systems.values()
        )
        for total in theirs:
            torch.testing.assert_close(ours, total, atol=1e-2, rtol=1e-4)
        for job in (train, best):
            rounds = [[milliseconds(job, *s) for s in systems.values()] for _ in range(ROUNDS)]
            times = list(map(median, zip(*rounds, strict=True)))
            row[job.__name__] = {name: round(t, 1) for name, t in zip(systems, times, strict=True)}
            row[job.__name__]["ratio"] = round(min(times[1:]) / times[0], 1)
        print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
