import os
import subprocess
import sys

import pytest
import torch

from pipeline_pkg.parser.quantised import QuantisedLinear, _largest_weight, can_quantise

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
    share = 0.025 * 127 / _largest_weight()
    assert ((found - expected).norm(dim=1) < share * expected.norm(dim=1)).all()
    assert torch.equal(QuantisedLinear(layer)(values[4:5]), found[4:5])


def test_a_width_that_fills_no_whole_lanes_is_left_alone():
    assert not can_quantise(torch.nn.Linear(24, 16))


def test_the_same_holds_on_a_cpu_that_adds_products_in_16_bits():
    command = [sys.executable, "-m", "pytest", __file__, "-k", "huge or spike"]
    subprocess.run(command, env=os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}, check=True)


@torch.no_grad()
def test_a_spike_in_both_factors_overflows_nothing():
    layer, values = torch.nn.Linear(768, 2, bias=True), torch.zeros(3, 768)
    layer.weight.zero_()[:, :2] = values[:, :2] = 1
    torch.testing.assert_close(QuantisedLinear(layer)(values), layer(values), rtol=0.01, atol=0.01)
