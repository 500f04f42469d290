import json

import numpy as np
import pytest
from scipy.stats import kstest

from pipeline_pkg.evaluate.bootstrap import differences

GOLD = "(S (NP (D a) (N b)) (VP (V c) (N d)))\n"
LEFT = "(X (X (X (X a) (X b)) (X c)) (X d))\n"


def rows(*words):
    lines = (f"{n}\t{w}\t_\tNOUN\t_\t_\t{h}\t{r}\t_\t_\n" for n, (w, h, r) in enumerate(words, 1))
    return "".join(lines) + "\n"


def compared(command, *arguments):
    status, output, errors = command("compare", "--json", *arguments)
    assert (status, errors) == (0, "")
    return json.loads(output)


def test_a_difference_and_its_breakdowns_by_hand(command, write):
    gold, other = write("gold", GOLD * 20), write("other", GOLD * 10 + LEFT * 10)
    found = compared(command, "--gold-trees", gold, "--trees", gold, other)
    whole = found["measures"]["corpus_f1"]
    assert (whole["a"], whole["b"], whole["difference"]) == (100, 75, 25)
    assert 10 < whole["low"] < 25 < whole["high"] < 40 and whole["p"] < 0.01
    labels = found["by_label"]["recall"]
    assert (labels["VP"]["difference"], labels["NP"]["difference"], labels["NP"]["p"]) == (50, 0, 1)
    assert found["by_length"]["corpus_f1"] == {"2-5": {"count": 20} | whole}
    turned = compared(command, "--gold-trees", gold, "--trees", other, gold)["measures"]
    assert (turned["corpus_f1"]["low"], turned["corpus_f1"]["p"]) == (-whole["high"], whole["p"])
    assert "+25.0" in command("compare", "--gold-trees", gold, "--trees", gold, other)[1]


def test_two_sentences_prove_nothing(command, write):
    gold, other = write("gold", GOLD * 2), write("other", LEFT * 2)
    found = compared(command, "--gold-trees", gold, "--trees", gold, other)
    assert found["measures"]["corpus_f1"]["p"] == 0.5


def test_each_side_scores_as_evaluate_does_even_with_other_words(command, write):
    gold = write("g.conllu", rows(("a", 2, "det"), ("b", 0, "root"), ("c", 2, "obj")) * 3)
    first = write("a.conllu", rows(("a", 2, "det"), ("b", 0, "root"), ("c", 1, "obj")) * 3)
    second = write("b.conllu", rows(("ab", 0, "root"), ("c", 1, "obj")) * 3)
    common = ["--protocol", "ud", "--gold-deps", gold, "--deps"]
    found = compared(command, *common, first, second)
    for side, file in zip("ab", (first, second), strict=True):
        alone = json.loads(command("evaluate", "--json", *common, file)[1])
        assert {n: row[side] for n, row in found["measures"].items()}.items() <= alone.items()
    assert found["measures"].keys() == {"uas", "las", "upos", "das"}
    assert found["by_label"]["relation"]["det"]["difference"] == 100


def test_a_file_of_other_sentences_is_refused(command, write):
    gold, short = write("gold", GOLD * 3), write("short", GOLD)
    status, _, errors = command("compare", "--gold-trees", gold, "--trees", gold, short)
    assert status == 1 and f"{short} has 1 sentences, but the gold has 3" in errors


def test_p_values_are_uniform_for_two_samples_of_one_system():
    random, shape = np.random.default_rng(1), (1, 200, 400)
    sizes, skill = random.integers(3, 20, shape), random.beta(3, 2, shape)
    samples = (np.stack([random.binomial(sizes, skill), sizes], -1).astype(float) for _ in "ab")
    found = differences(*samples)
    assert kstest([each.p for each in found], "uniform").pvalue > 0.05
    assert np.mean([each.low < 0 < each.high for each in found]) == pytest.approx(0.95, abs=0.03)


def test_the_authors_two_parses(command, shared):
    folder = shared / "data/mscoco"
    files = [folder / f"reference/combined_{name}_test_trees.txt" for name in ("non_root", "root")]
    found = compared(command, "--gold-trees", folder / "test_trees.txt", "--trees", *files)
    assert round(found["measures"]["corpus_f1"]["difference"], 1) == 17.7
