"""Each protocol by hand, and against a scorer from outside the project."""

import gzip
import json
import subprocess
import sys
from random import Random

import pytest
from udtools import udeval

from pipeline_pkg.doc.trivial import random_parse
from pipeline_pkg.io.brackets import brackets, read_trees
from tests.making import parsed

GOLD = """1-2\tal\t_\t_\t_\t_\t_\t_\t_\t_
1\ta\t_\tADP\t_\t_\t3\tcase\t_\t_
2\tel\t_\tDET\t_\t_\t3\tdet\t_\t_
3\tmar\t_\tNOUN\t_\t_\t4\tobl:arg\t_\t_
4\tva\t_\tVERB\t_\t_\t0\troot\t_\t_
5\t.\t_\tPUNCT\t_\t_\t4\tpunct\t_\t_

"""


@pytest.fixture
def evaluate(command):
    def call(*options):
        status, output, errors = command("evaluate", "--json", *options)
        assert status == 0, errors
        return json.loads(output)

    return call


def test_shi_counts_the_whole_sentence_as_a_span(evaluate, write):
    gold = write("gold", "(S (NP (D a) (N dog)) (VP (V eats) (N hay)) (. .))")
    options = ["--gold-trees", gold, "--trees", write("found", "(X a (X dog (X eats hay)))")]
    found = [evaluate(*options, "--protocol", name)["corpus_f1"] for name in ("su", "shi")]
    assert found == [50, 66.67]


def outside(shared, tool, *options):
    return json.loads(
        subprocess.check_output([sys.executable, shared / "tools" / tool, *map(str, options)])
    )


def spoilt(text):
    """Change about a fifth of the heads, tags and relations. Each sentence stays a tree."""
    random, blocks = Random(0), []
    for block in text.strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n")]
        words = [cells for cells in rows if cells[0].isdecimal()]
        root = next(cells[0] for cells in words if cells[6] == "0")
        for cells in words:
            for column, wrong in ((3, "X"), (6, root), (7, "dep")):
                if random.random() < 0.2 and cells[0] != root:
                    cells[column] = wrong
        blocks.append("\n".join(map("\t".join, rows)) + "\n\n")
    return "".join(blocks)


def test_ud_counts_punctuation_and_ignores_subtypes(evaluate, write):
    found = GOLD.replace("obl:arg", "obl").replace("4\tpunct", "3\tpunct").replace("det", "amod")
    options = ["--gold-deps", write("a", GOLD), "--deps", write("b", found.replace("ADP", "X"))]
    assert evaluate("--protocol", "ud", *options) == {
        "sentences": 1,
        "uas": 80,
        "las": 60,
        "upos": 80,
        "das": 100,
    }


def test_kim_drops_tokens_without_a_letter_from_either_side(evaluate, write):
    gold = write(
        "gold", "(S (NP (D a) (N dog)) (, ,) (VP (V eats) (N $) (N nuts)) (. .))\n(S a b .)"
    )
    for tree in ("(X (X a dog ,) (X (X eats $) nuts) .)", "(X (X a dog) (X eats nuts))"):
        options = ["--gold-trees", gold, "--trees", write("found", tree)]
        assert evaluate("--protocol", "kim", *options) == {
            "sentences": 1,
            "corpus_f1": 100,
            "sentence_f1": 100,
        }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--protocol", "ud"], "line 1: the parse has 'rio' where the gold has 'mar'"),
        (["--protocol", "kim"], "does not score --deps"),
        (["--max-words", 3], "No gold sentence has 2 to 3 words"),
    ],
)
def test_what_cannot_be_scored_is_named(command, write, options, message):
    files = ["--gold-deps", write("a", GOLD), "--deps", write("b", GOLD.replace("mar", "rio"))]
    status, _, errors = command("evaluate", *files, *options)
    assert status == 1 and message in errors


def test_ud_agrees_with_the_conll_2018_scorer(evaluate, shared, write):
    gold = shared / "data/partut/en_partut-ud-test.conllu"
    found = write("found.conllu", spoilt(gold.read_text()))
    expected = udeval.evaluate(*map(udeval.load_conllu_file, (str(gold), str(found))))
    scores = evaluate("--protocol", "ud", "--gold-deps", gold, "--deps", found)
    for measure in ("uas", "las", "upos"):
        assert 50 < scores[measure] == round(100 * expected[measure.upper()].f1, 2) < 95


@pytest.mark.parametrize("heads", ["content", "function"])
def test_das_agrees_with_the_reference_scorer(evaluate, shared, write, heads):
    gold = shared / "data/treebanks/hu_szeged/dev.conllu.gz"
    found = write("found.conllu", spoilt(gzip.decompress(gold.read_bytes()).decode()))
    options = ["--heads", heads, "--max-words", 30]
    scores = evaluate("--protocol", "ud", "--gold-deps", gold, "--deps", found, *options)
    assert scores["das"] == outside(shared, "score_treebank.py", gold, found, *options)["das"]


@pytest.mark.parametrize("name", ["en_childes", "ja_keyaki", "zh_sinica"])
def test_kim_agrees_with_the_reference_scorer(evaluate, shared, write, name):
    gold, random = shared / "data/phrases" / name / "dev.trees.gz", Random(0)
    trees = (brackets(parsed(t, random_parse(len(t.words), random))) for t in read_trees(gold))
    found = write("found", "\n".join(trees))
    scores = evaluate("--protocol", "kim", "--gold-trees", gold, "--trees", found)
    expected = outside(shared, "score_phrases.py", gold, found)
    assert all(scores[name] == expected[name] for name in ("corpus_f1", "sentence_f1"))
