import torch

from pipeline_pkg.core.hardware import multiply_with_onednn


@torch.inference_mode()
def test_onednn_changes_no_result():
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(8, 5), torch.nn.GELU(), torch.nn.Linear(5, 3))
    inputs = torch.randn(4, 6, 8)[:, ::2]
    expected = model(inputs)
    multiply_with_onednn(model)
    torch.testing.assert_close(model(inputs), expected)
