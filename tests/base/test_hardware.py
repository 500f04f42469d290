from contextlib import suppress

import torch

from pipeline_pkg.base.hardware import (
    Linear,
    borrowed_threads,
    flushing_denormals,
)


@torch.inference_mode()
def test_onednn_changes_no_result():
    torch.manual_seed(0)
    layer, inputs = Linear(400, 192), torch.randn(20, 40, 400)[:, ::2]
    torch.testing.assert_close(layer(inputs), inputs @ layer.weight.T + layer.bias)


def test_denormals_are_flushed_only_for_a_while():
    tiny = torch.tensor(1e-30)
    with flushing_denormals():
        with flushing_denormals():
            pass
        assert tiny * 1e-10 == 0
    assert tiny * 1e-10 > 0


def test_borrowed_threads_are_given_back_after_an_error():
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    with suppress(KeyError), borrowed_threads() as count:
        inside = torch.get_num_threads()
        raise KeyError
    after = torch.get_num_threads()
    torch.set_num_threads(before)
    assert (count, inside, after) == (3, 1, 3)
