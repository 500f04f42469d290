"""How often a grammar expects each rule and word to be used in some sentences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from pipeline_pkg.charts.lexicalised import chart
from pipeline_pkg.charts.lexicalised.scores import Grammar, Potentials
from pipeline_pkg.doc.usage import SIDES, Rule, Usage

# A use that is expected less often than this is not kept.
LEAST_COUNT = 0.01


class Counts(NamedTuple):
    root: Tensor  # [A]
    rule: Tensor  # [A, side, B, C]
    word: Tensor  # [symbol, word]: how often the word heads the symbol


@torch.enable_grad()
def expected_counts(grammar: Grammar, ids: Tensor, vocabulary_size: int) -> Counts:
    """Sum over a batch. The gradient of the log partition for a log score is its expected count."""
    *tables, rows = grammar
    grammar = Grammar._make([*(table.detach().requires_grad_() for table in tables), rows])
    total = chart.log_partition(grammar, Potentials.zeros(grammar.root)).sum()
    root, emission, head_child, _, by_parent = torch.autograd.grad(total, grammar[:-1])
    # The logits' gradient is the count, less what their softmax would predict. Add that back.
    _, _, _, word_logits, parent_logits = (table.detach() for table in tables)
    predicted = [
        (head_child[:, a, ..., None] * (word_logits + logits).softmax(-1)).sum(0)
        for a, logits in enumerate(parent_logits)
    ]
    # A node is the root, a dependent, or its parent's head child.
    emission[..., : root.shape[-1]] += root
    word_of_row = ids.new_zeros(len(head_child)).index_copy_(0, rows.flatten(), ids.flatten())
    word = root.new_zeros(vocabulary_size, emission.shape[-1])
    word.index_add_(0, ids.flatten(), emission.flatten(0, 1))
    word.index_add_(0, word_of_row, head_child.sum((1, 2)))
    return Counts(root.sum((0, 1)), by_parent + torch.stack(predicted), word.T)


def named(counts: Counts, labels: Sequence[str], words: Sequence[str]) -> Usage:
    """Give the counts their symbols' and words' names."""
    heads: dict[str, dict[str, float]] = defaultdict(dict)
    for (symbol, word), count in _kept(counts.word):
        heads[labels[symbol]][words[word]] = count
    return Usage(
        {labels[a]: count for (a,), count in _kept(counts.root)},
        {
            Rule(labels[a], SIDES[side], labels[b], labels[c]): count
            for (a, side, b, c), count in _kept(counts.rule)
        },
        heads,
        {},
    )


def _kept(counts: Tensor) -> Iterator[tuple[list[int], float]]:
    is_kept = counts >= LEAST_COUNT
    values = (round(count, 3) for count in counts[is_kept].tolist())
    return zip(is_kept.nonzero().tolist(), values, strict=True)
