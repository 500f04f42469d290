import pytest
import torch
from torch.testing import assert_close

from pipeline_pkg.grammar.lpcfg.network import Network
from tests.learning import small


@pytest.mark.parametrize("latent", [0, 4])
def test_the_network_gives_probability_distributions(latent):
    torch.manual_seed(0)
    grammar, kl = Network(small("lpcfg", f"model.latent_dimensions={latent}").model, 5)(
        torch.arange(5)[None]
    )
    for total in (
        grammar.emission.exp().sum(1),
        grammar.root.exp().sum((1, 2)),
        grammar.rule_tensor().exp().sum((-3, -2, -1)),
    ):
        assert_close(total, torch.ones_like(total))
    assert (kl > 0).item() == bool(latent)
