import torch
from torch.testing import assert_close

from pipeline_pkg.grammar.base import Materials
from pipeline_pkg.grammar.layers.blocks import Residual
from pipeline_pkg.grammar.layers.matching import MARGIN, Matcher
from pipeline_pkg.grammar.layers.softmax import emissions, normalise_and_look_up, sample_words
from tests.making import rated


def test_the_matching_loss_follows_its_definition():
    torch.manual_seed(0)
    vectors, spans, owners = torch.randn(2, 3), torch.randn(3, 2, 4), [0, 1, 0]
    matcher = Matcher(Materials(None, None, None, None, {"0": 0, "1": 1}, vectors, None), 4)
    abstract, concrete = matcher([rated([], [], (), str(owner)) for owner in owners], spans)
    images = torch.nn.functional.normalize(matcher.projection(vectors))[owners]
    for i, step in [(0, 0), (1, 1), (2, 0)]:
        matched, others = (
            spans[i, step] @ images[i],
            [j for j in range(3) if owners[j] != owners[i]],
        )
        rivals = torch.stack([images[others] @ spans[i, step], spans[others, step] @ images[i]])
        for found, sign in ((abstract, 1), (concrete, -1)):
            expected = (sign * (MARGIN + rivals - matched)).relu().mean(1).sum()
            torch.testing.assert_close(found[i, step], expected)


def test_sampled_words_give_the_normaliser_on_average():
    torch.manual_seed(0)
    states, words, bias = torch.randn(1, 2, 4) / 2, torch.randn(200, 4), -torch.arange(1, 201).log()
    ids = torch.tensor([[150, 3, 150], [199, 0, 77]])
    exact = (states[0] @ words.T + bias).log_softmax(-1).T[ids]
    assert_close(emissions(states, words, bias, ids), exact)
    draws = torch.stack([emissions(states, words, bias, ids, 40) for _ in range(500)])
    assert draws.std(0).min() > 0.01 and (draws < 0).all()
    assert_close((exact - draws).exp().mean(0), torch.ones(2, 3, 2), atol=0.02, rtol=0)
    assert 35 <= len(sample_words(200, 40, ids[:0])[0]) <= 41


def test_the_emission_normaliser_equals_logsumexp():
    torch.manual_seed(0)
    states, words, bias = (torch.randn(s, dtype=torch.float64) for s in [(3, 4), (7, 4), (7,)])
    places = torch.tensor([5, 0, 5])
    expected = (states @ words.T + bias).logsumexp(1), words[places]
    assert_close(normalise_and_look_up(states, words, bias, places), expected)
    tables = [table.requires_grad_() for table in (states, words, bias)]
    assert torch.autograd.gradcheck(normalise_and_look_up, [*tables, places])


def test_a_block_of_sums_equals_the_block_of_each_sum():
    torch.manual_seed(0)
    block, rows, columns = Residual(4), torch.randn(3, 4), torch.randn(2, 4)
    assert_close(block.of_sums(rows, columns), block(rows[:, None] + columns))
