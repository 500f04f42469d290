import pytest
import torch

from pipeline_pkg.parser.quantised import QuantisedLinear, can_quantise

pytestmark = pytest.mark.skipif(not can_quantise(torch.nn.Linear(16, 1)), reason="it needs x86")


@pytest.mark.parametrize("width", [16, 48, 768, 3072])
@torch.no_grad()
def test_a_huge_unit_or_row_leaves_the_rest_their_precision(width):
    torch.manual_seed(0)
    layer, values = torch.nn.Linear(width, 37), torch.randn(9, width)
    values[0], values[1] = 0, 1000 * values[1]
    if width > 100:
        values[:, 5] *= 50
        layer.weight[:, 5] /= 50
        layer.weight[3, 7] *= 20
    expected, found = layer(values), QuantisedLinear(layer)(values)
    assert ((found - expected).norm(dim=1) < 0.025 * expected.norm(dim=1)).all()
    assert torch.equal(QuantisedLinear(layer)(values[4:5]), found[4:5])


def test_a_width_that_fills_no_whole_lanes_is_left_alone():
    assert not can_quantise(torch.nn.Linear(24, 16))
