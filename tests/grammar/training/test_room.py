from copy import deepcopy

import pytest
import torch
from torch.testing import assert_close

from pipeline_pkg.base import room
from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import Sentence
from pipeline_pkg.grammar.training.loop import Trainer
from tests.gpu.demo import batches, experiment, new_parser


def failing_above(parser, most):
    """Have it run out of memory late, when the parts before have left their gradients."""
    scores, sizes = parser.scores, []

    def limited(sentences, *arguments):
        sizes.append(len(sentences))
        if len(sentences) > most or len(sizes) == 4:
            raise torch.OutOfMemoryError
        return scores(sentences, *arguments)

    parser.scores = limited
    return sizes


def test_a_batch_that_does_not_fit_is_halved_and_gives_the_same_gradients():
    whole = new_parser(experiment("groundgram"))
    cut, batch = deepcopy(whole), next(found for found in batches(16) if len(found) == 16)
    sizes = failing_above(cut, 4)
    for parser in (whole, cut):
        Trainer(parser).step(batch, 0.5)
    assert sizes == [16, 8, 4, 4] + [2] * 8
    assert_close(*([p.grad for p in m.parameters()] for m in (cut, whole)), atol=1e-4, rtol=1e-3)
    assert [tree.heads for tree in cut.parse(batch)] == [tree.heads for tree in whole.parse(batch)]
    assert max(sizes[4:]) == 2


def test_a_sentence_that_does_not_fit_is_refused():
    parser = new_parser(experiment("groundgram"))
    failing_above(parser, 0)
    with pytest.raises(InputError, match=r"Lower training\.max_length"):
        parser.parse([Sentence.of("abc")])


def test_long_sentences_go_few_at_a_time_on_a_small_gpu(monkeypatch):
    monkeypatch.setattr(room, "memory_of", lambda device: 8 * 10**9)
    parser = new_parser(experiment("groundgram"))
    sizes = {
        n: parser.in_parts(lambda parts: len(parts[0]), [Sentence.of("a" * n)] * 16)
        for n in (20, 64)
    }
    # A sentence of 64 words takes 0.64 GB.
    assert sizes[20] == 16 and 4 <= sizes[64] <= 8
