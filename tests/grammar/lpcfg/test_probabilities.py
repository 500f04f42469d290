"""A tiny grammar, against an enumeration of its derivations from the top down."""

from collections import Counter, defaultdict
from functools import cache
from itertools import islice, product
from math import exp, log

import pytest
import torch

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.usage import Rule
from pipeline_pkg.doc.words import Vocabulary
from pipeline_pkg.grammar.lpcfg.parser import LexicalisedPCFG
from tests.learning import small
from tests.making import rated

WORDS, LABELS = ["<unk>", "a"], ["N0", "N1", "T0", "T1"]


def tiny(latent=0, lean=1.0):
    """`lean` favours preterminals, and so short sentences."""
    torch.manual_seed(3)
    sizes = "nonterminals=2 preterminals=2 dimensions=4", f"latent_dimensions={latent}"
    settings = small("lpcfg", *(f"model.{key}" for key in " ".join(sizes).split()))
    model = LexicalisedPCFG(settings, Vocabulary(WORDS), 1).eval()
    for layer in (model.grammar.head_child[-1], model.grammar.dependent_from_word):
        layer.bias.data.view(-1, 4)[:, 2:] += lean
    return model


def derivations(model, length):
    """Yield each one's words, its probability, and the rules and headed symbols that it uses."""
    grammar, _ = model.grammar(torch.tensor([[0, 1]]))
    root, emission, rules = (
        table[0].detach().exp().tolist()
        for table in (grammar.root, grammar.emission, grammar.rule_tensor())
    )

    @cache
    def below(symbol, word, n):
        node = (LABELS[symbol], WORDS[word])
        if symbol >= 2:
            return [((WORDS[word],), 1.0, (node,))] * (n == 1)
        return [
            (
                headed + other if side else other + headed,
                rules[word][symbol][side][b][c] * emission[d][c] * p * q,
                (node, rule, *uses, *more),
            )
            for side, b, c, d, size in product((0, 1), range(4), range(4), (0, 1), range(1, n))
            for rule in [Rule(LABELS[symbol], ("before", "after")[side], LABELS[b], LABELS[c])]
            for (headed, p, uses), (other, q, more) in product(
                below(b, word, size), below(c, d, n - size)
            )
        ]

    for a, word in product((0, 1), (0, 1)):
        for words, probability, uses in below(a, word, length):
            yield words, root[word][a] * probability, (LABELS[a], *uses)


def strings_of(model, lengths):
    totals = defaultdict(float)
    for length in lengths:
        for words, probability, _ in derivations(model, length):
            totals[words] += probability
    return totals


def test_the_probabilities_of_all_short_strings_sum_as_their_derivations_do():
    model = tiny()
    expected = strings_of(model, range(1, 5))
    strings = [words for n in (2, 3, 4) for words in product(WORDS, repeat=n)]
    found = [exp(value) for value in model.score([rated(words, ()) for words in strings])]
    assert found == pytest.approx([expected[words] for words in strings], rel=1e-3)
    assert sum(found) == pytest.approx(sum(expected.values()), rel=1e-3)
    assert 0.5 < sum(found) < 1
    assert model.score([rated(["a"] * n, ()) for n in (0, 1, 65)]) == [None] * 3


def test_expected_counts_are_those_of_the_derivations():
    model, expected = tiny(), Counter()
    strings = [("a", "<unk>"), ("a", "a", "<unk>"), ("<unk>", "a", "a"), ("a", "<unk>", "a", "a")]
    totals = strings_of(model, (2, 3, 4))
    for words, probability, uses in (entry for n in (2, 3, 4) for entry in derivations(model, n)):
        for use in uses if words in strings else ():
            expected[use] += probability / totals[words]
    usage = model.count([rated(words, ()) for words in strings])
    heads = {(symbol, w): n for symbol, entry in usage.words.items() for w, n in entry.items()}
    found = usage.roots | usage.rules | heads
    assert found == pytest.approx({k: n for k, n in expected.items() if n >= 0.01}, abs=2e-3)


def test_samples_follow_the_grammar_and_their_trees_are_whole():
    model, size = tiny(), 6000
    drawn = list(islice(model.samples(seed=1), size))
    seen = Counter(tuple(words) for words, _ in drawn)
    for words, probability in strings_of(model, (2, 3)).items():
        assert seen[words] / size == pytest.approx(probability, abs=4 * (probability / size) ** 0.5)
    for words, tree in drawn:
        assert len(tree.constituents) == 2 * len(words) - 1
        for start, end, label, _ in tree.constituents:
            assert sum(not start <= head < end for head in tree.heads[start:end]) == 1
            assert label[0] == ("T" if end - start == 1 else "N")


def test_a_grammar_that_never_stops_says_so():
    with pytest.raises(InputError, match="over 64 words"):
        next(tiny(lean=-20).samples(seed=1))


def test_with_a_latent_z_the_score_is_repeatable_and_under_the_true_probability():
    model, sentence = tiny(latent=2), rated(("a", "a"), ())
    model.grammar.encoder.moments.bias.data[:2] += 1
    [alone] = model.score([sentence])
    assert model.score([rated(("a", "x"), ()), sentence])[1] == pytest.approx(alone, abs=1e-3)
    drawn = [tuple(words) for words, _ in islice(model.samples(seed=1), 1500)]
    assert alone < log(drawn.count(sentence.words) / len(drawn))
    assert alone != pytest.approx(model.log_probabilities([sentence]).item(), abs=1e-3)
