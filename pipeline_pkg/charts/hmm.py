"""The forward algorithm and Viterbi for a hidden Markov model with a uniform start."""

from math import log

import torch
from torch import Tensor


def forward(transition: Tensor, emission: Tensor) -> Tensor:
    """Return log probabilities, from log scores [from, to] and [batch, word, state]."""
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
