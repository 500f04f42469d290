import json
from math import lgamma

import pytest

# One lists its verbs' frames word by word, and the other has a noun that it never needs.
WORDY = "x :: d\ny :: d\nruns :: d= c\nsleeps :: d= c\nsees :: =d d= c\n"
SPARE = "x :: d\ny :: d\nz :: d\nruns :: d= c\nsleeps :: d= c\n"
CORPUS = "x runs\nx runs\n\ny runs\nx sleeps\nx sees y\n"


def evidence(*counts):
    """Of one category's counts, under a flat Dirichlet prior"""
    return (
        sum(lgamma(1 + n) for n in counts) + lgamma(len(counts)) - lgamma(len(counts) + sum(counts))
    )


def test_fit_and_compactness_by_hand(command, write):
    files = write("a.mg", WORDY), write("b.mg", SPARE), write("corpus.txt", CORPUS)
    found = json.loads(command("mg", "compare", *files, "--json")[1])
    a, b = found["a"], found["b"]
    assert (found["sentences"], found["shared"], a["derived"], b["derived"]) == (5, 4, 5, 4)
    assert a["bound"] == pytest.approx(evidence(3, 1) + evidence(3, 1, 0), abs=0.01)
    assert b["bound"] == pytest.approx(evidence(3, 1, 0) + evidence(3, 1), abs=0.01)
    assert a["ranks"]["1"] == {"items": 2, "parsed": 2, "depth": 2}
    assert [[row["parsed"] for row in side["ranks"].values()] for side in (a, b)] == [
        [2, 4, 5],
        [2, 4, 4],
    ]
    tested = command("mg", "compare", *files, "--test", write("test.txt", "z runs\n"), "--json")[1]
    assert [json.loads(tested)[side]["ranks"]["3"]["parsed"] for side in "ab"] == [0, 1]
    assert "4 of 5 sentences that both derive" in command("mg", "compare", *files)[1]


def test_lexicons_that_share_no_sentence_are_refused(command, write):
    files = write("a.mg", WORDY), write("b.mg", SPARE), write("corpus.txt", "x sees y\n")
    status, _, errors = command("mg", "compare", *files)
    assert status == 1 and "the first derives 1, and the second 0" in errors
