"""Sentences that a lexicalised grammar generates, each with its derivation."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.settings import MAX_WORDS
from pipeline_pkg.doc.tree import ROOT, Constituent, Tree, symbol_labels
from pipeline_pkg.grammar.lpcfg.network import Network

_ATTEMPTS = 200
_REMEMBERED_WORDS = 1000


class _TooLongError(Exception):
    pass


def samples(network: Network, seed: int) -> Iterator[tuple[list[int], Tree]]:
    """Yield word ids and their tree. A derivation that passes MAX_WORDS is drawn again."""
    random, fixed, failures = np.random.default_rng(seed), None, 0
    while failures < _ATTEMPTS:
        z = torch.from_numpy(random.standard_normal(network.latent, np.float32))
        generator = fixed or _Generator(network, z, random)
        fixed = None if network.latent else generator
        try:
            yield generator.sentence()
            failures = 0
        except _TooLongError:
            failures += 1
    raise InputError(
        f"{_ATTEMPTS} derivations in a row had over {MAX_WORDS} words. Train the model for longer."
    )


class _Generator:
    """The grammar for one value of z, as running sums of probabilities."""

    def __init__(self, network: Network, z: Tensor, random: np.random.Generator) -> None:
        self._network, self._random = network, random
        self._labels = symbol_labels(network.nonterminals, network.symbols)
        self._roots, self._words = map(_running_sums, network.lexicon(z))
        self._rules = lru_cache(_REMEMBERED_WORDS)(
            lambda word: _running_sums(network.rules_of(word, z).flatten(1))
        )

    def sentence(self) -> tuple[list[int], Tree]:
        words: list[int] = []
        heads: list[int] = []
        nodes: list[Constituent] = []
        symbols, nonterminals = self._network.symbols, self._network.nonterminals

        def expand(symbol: int, word: int, waiting: int) -> int:
            """Return the head's position. At least `waiting` words will follow this node."""
            start, place = len(words), len(nodes)
            if start + waiting >= MAX_WORDS:
                raise _TooLongError
            nodes.append(Constituent(start, start))
            if symbol >= nonterminals:
                head = start
                words.append(word)
                heads.append(ROOT)
            else:
                is_after, pair = divmod(self._draw(self._rules(word)[symbol]), symbols**2)
                child, other = divmod(pair, symbols)
                children = [(other, self._draw(self._words[other])), (child, word)]
                first, second = children[::-1] if is_after else children
                left, right = expand(*first, waiting + 1), expand(*second, waiting)
                head, dependent = (left, right) if is_after else (right, left)
                heads[dependent] = head
            nodes[place] = Constituent(start, len(words), self._labels[symbol])
            return head

        top = self._draw(self._roots)
        expand(top, self._draw(self._words[top]), 0)
        return words, Tree(nodes, heads)

    def _draw(self, sums: NDArray[np.float64]) -> int:
        return int(sums.searchsorted(self._random.random() * sums[-1]))


def _running_sums(log_probabilities: Tensor) -> NDArray[np.float64]:
    return log_probabilities.double().exp().cumsum(-1).cpu().numpy()
