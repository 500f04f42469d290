import torch

from pipeline_pkg.base.hardware import flushing_denormals, multiply_with_onednn


@torch.inference_mode()
def test_onednn_changes_no_result():
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(8, 5), torch.nn.GELU(), torch.nn.Linear(5, 3))
    inputs = torch.randn(4, 6, 8)[:, ::2]
    expected = model(inputs)
    multiply_with_onednn(model)
    torch.testing.assert_close(model(inputs), expected)


def test_denormals_are_flushed_only_for_a_while():
    tiny = torch.tensor(1e-30)
    with flushing_denormals():
        with flushing_denormals():
            pass
        assert tiny * 1e-10 == 0
    assert tiny * 1e-10 > 0
