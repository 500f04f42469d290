"""`score`, `grammar` and `sample`."""

import json
import re
from math import exp, log

import nltk
import pytest

import groundgram
from pipeline_pkg.doc.usage import Rule, Usage
from pipeline_pkg.io.grammar import pcfg
from tests.running import CHECKOUT

OLD = CHECKOUT / "tests/fixtures/v1/models"
LINES = ["A man rides a horse.", "", "dog", "A wug, on 3 tables", "a " * 65]


def test_score_has_a_line_for_each_line_and_agrees_with_python(command, write):
    status, output, errors = command("score", write("a", "\n".join(LINES)))
    rows = [json.loads(line) for line in output.splitlines()]
    assert [row["words"] for row in rows] == [5, 0, 1, 5, 65] and rows[3]["unknown"] == 1
    values = [row["log_probability"] for row in rows]
    assert [value is None for value in values] == [False, True, True, False, True]
    with pytest.warns(UserWarning):
        parses = groundgram.load().parse(LINES)
    assert [parsed.log_probability for parsed in parses] == pytest.approx(values, abs=1e-3)
    assert f"Perplexity: {exp(-(values[0] + values[3]) / 10):.2f} " in errors
    assert status == 0 and "<unk>" in errors and "3 lines" in errors and "bound" not in errors


def test_surprisal_adds_up_and_does_not_see_ahead(command, write):
    lines = ["A man rides a horse.", "A man rides the the the", "dog"]
    output = command("score", "--surprisal", write("a", "\n".join(lines)))[1]
    first, second, short = map(json.loads, output.splitlines())
    words, bits = zip(*first["surprisal"], strict=True)
    assert words == ("A", "man", "rides", "a", "horse") and short["surprisal"] is None
    total = (sum(bits) + first["end_surprisal"]) * log(2)
    assert total == pytest.approx(-first["log_probability"], abs=1e-2)
    assert [pair[1] for pair in second["surprisal"][:3]] == pytest.approx(bits[:3], abs=1e-3)
    assert second["surprisal"][4][1] > bits[4]
    found = groundgram.load().parse(lines[:1])[0].surprisal
    assert found == pytest.approx([*bits, None, first["end_surprisal"]], abs=1e-3)


@pytest.mark.parametrize("name", ["combined_non_root", "cpcfg"])
def test_score_says_where_it_is_a_bound(command, write, name):
    _, output, errors = command("score", "--model", OLD / name, write("a", "a red kite"))
    assert json.loads(output)["log_probability"] < 0
    assert "at most" in errors and "lower bound" in errors


@pytest.mark.parametrize("action", ["score", "grammar", "sample"])
@pytest.mark.parametrize("name", ["dmv", "ensemble", "random"])
def test_a_model_without_such_a_grammar_is_refused(command, action, name):
    status, _, errors = command(action, "--model", OLD / name)
    assert status == 1 and "lpcfg" in errors


def test_the_listing_has_rules_words_and_phrases(command):
    output = command("grammar", "--number", "5")[1]
    counts = [float(n.replace(",", "")) for n in re.findall(r"([\d,.]+)  \S+  \w+ -> ", output)]
    assert len(counts) == 5 and counts == sorted(counts, reverse=True)
    assert "heads: " in output and re.search("phrases: .*a man", output)
    assert re.search(r"T\d+ +a \d", output)


def test_a_word_heads_rules_whose_shares_sum_to_one(command):
    output = command("grammar", "--word", "Horse", "--number", "500")[1]
    shares = re.findall(r"^(\S+)  \S+  N\d+\[horse\] -> ", output, re.MULTILINE)
    assert sum(map(float, shares)) == pytest.approx(1, abs=0.05)
    assert "does not know the word 'wug'" in command("grammar", "--word", "wug")[2]


def test_nltk_parses_with_the_exported_grammar(command):
    grammar = nltk.PCFG.fromstring(command("grammar", "--format", "nltk")[1])
    [tree] = nltk.ViterbiParser(grammar, max_time=None).parse(["a", "man", "sleeping"])
    assert ["a", "man"] in [node.leaves() for node in tree.subtrees()]


def test_awkward_words_and_dead_ends_do_not_break_the_export():
    words = ["it's", 'say"', "'\"", "a|b", "[1]", "#", "\\", "x\x07"]
    rules = {Rule("N0", "after", "T0", "T0"): 1e9, Rule("N0", "before", "T0", "N1"): 1e9}
    usage = Usage({"N0": 1}, rules, {"T0": dict.fromkeys(words, 0.01) | {"a": 1e7}}, {})
    grammar = nltk.PCFG.fromstring("\n".join(pcfg(usage)))
    grammar.check_coverage([*words[:2], *words[3:-1]])
    assert len(grammar.productions()) == 2 + len(words) + 1


def test_a_model_without_counts_counts_in_a_file_or_in_its_own_samples(command, write):
    options = ["grammar", "--model", OLD / "groundgram"]
    assert "that the grammar generated" in command(*options)[1]
    output = command(*options, write("a", "a red kite\n\nkite\nthe kite"))[1]
    assert "over 2 sentences that were given, without 1 " in output


def test_training_keeps_counts_of_its_own_corpus(command, demo_run):
    for name in ("groundgram", "combined_non_root"):
        output = command("grammar", "--model", demo_run / "models" / name / "1")[1]
        assert "over 200 sentences drawn from the model's corpus" in output


def test_a_seed_gives_the_same_sentences_with_or_without_trees(command):
    plain, other = (command("sample", "-n", 20, "--seed", seed)[1] for seed in (4, 5))
    trees = command("sample", "--number", 20, "--seed", 4, "--format", "brackets")[1]
    leaves = [" ".join(nltk.Tree.fromstring(tree).leaves()) for tree in trees.splitlines()]
    assert leaves == plain.splitlines() != other.splitlines() and len(leaves) == 20
