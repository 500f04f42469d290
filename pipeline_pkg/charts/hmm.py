"""The forward algorithm and Viterbi for hidden Markov models."""

from math import log

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pipeline_pkg.charts.compiling import compiler


def forward(transition: Tensor, emission: Tensor) -> Tensor:
    """Return log probabilities, from a uniform start, [from, to] and [batch, word, state]."""
    moves, state = transition.exp(), emission[:, 0] - log(len(transition))
    for word in range(1, emission.shape[1]):
        top = state.detach().amax(-1, keepdim=True)
        # [batch, from] @ [from, to]
        state = ((state - top).exp() @ moves).log() + top + emission[:, word]
    return state.logsumexp(-1)


@torch.no_grad()
def best_states(transition: Tensor, emission: Tensor) -> Tensor:
    scores, pointers = emission[:, 0], []
    for word in range(1, emission.shape[1]):
        scores, pointer = (scores[:, :, None] + transition).max(1)
        scores = scores + emission[:, word]
        pointers.append(pointer)
    path = [scores.argmax(-1, keepdim=True)]
    for pointer in reversed(pointers):
        path.append(pointer.gather(1, path[-1]))
    return torch.cat(path[::-1], 1)


@compiler(fastmath=True)
def filtered(
    transition: NDArray[np.float32], emission: NDArray[np.float32], words: NDArray[np.int64]
) -> NDArray[np.float32]:
    """Return P(state | the words so far) as [word, state], for one long text with a uniform start.

    It takes probabilities, as [from, to] and [vocabulary, state]. With the first transposed and the
    words reversed, each row is in proportion to P(the words from there on | state).
    """
    size = len(transition)
    found, expected = np.empty((len(words), size), np.float32), np.ones(size, np.float32)
    for at in range(len(words)):
        total = np.float32(0)
        for state in range(size):
            found[at, state] = expected[state] * emission[words[at], state]
            total += found[at, state]
        expected[:] = 0
        for state in range(size):
            found[at, state] = share = found[at, state] / total
            for following in range(size):
                expected[following] += share * transition[state, following]
    return found
