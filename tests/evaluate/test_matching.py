"""Parses whose words and sentences differ from the gold's."""

import io
from itertools import combinations, pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from udtools import udeval

import groundgram
from pipeline_pkg.base.source import MemoryFile
from pipeline_pkg.doc import ROOT, Sentence, Token
from pipeline_pkg.evaluate.matching import common_words
from pipeline_pkg.evaluate.predictions import score_predictions
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.io.conllu_writer import conllu


def cut(text, random, share):
    cuts = [at for at in range(1, len(text)) if random.random() < share]
    return [text[a:b] for a, b in pairwise([0, *cuts, len(text)])]


def random_treebank(letters, random):
    for text in cut(letters, random, 0.05):
        forms, multiwords = [], []
        for token in cut(text, random, 0.5):
            words = cut(token, random, 0.3)
            span = f"{len(forms) + 1}-{len(forms) + len(words)}"
            multiwords += [Token(token, id=span)] * (len(words) > 1)
            forms += words
        yield conllu(
            Sentence.of(forms, multiwords=multiwords).with_columns(
                upos=random.choices(["NOUN", "VERB"], k=len(forms)),
                lemma=random.choices(["a", "b", None], k=len(forms)),
                feats=random.choices(["Case=Nom", "Case=Nom|Own=Yes", None], k=len(forms)),
                head=[ROOT, *(max(at - random.choice([0, 1]), 0) for at in range(len(forms) - 1))],
                deprel=["root", *random.choices(["obj", "obl:arg", "obl"], k=len(forms) - 1)],
            )
        )


@pytest.mark.parametrize("seed", range(20))
def test_the_scores_are_those_of_udeval(seed):
    random = Random(seed)
    letters = "".join(random.choices("abcdefgh", k=300))
    files = [list(random_treebank(letters, random)) for _ in range(2)]
    expected = udeval.evaluate(
        *(udeval.load_conllu(io.StringIO("".join(f)), "", {}) for f in files)
    )
    gold, parses = (MemoryFile("file", records) for records in files)
    scores = score_predictions(Protocol("ud"), None, gold, None, parses)
    for name in ("Words", "UPOS", "UAS", "LAS", "Lemmas", "UFeats"):
        assert scores[name.lower()] == pytest.approx(100 * expected[name].f1, abs=0.006)
    assert 0 < scores["upos"] < scores["words"] < 100


@given(*[st.text("abc", max_size=6)] * 2)
def test_no_common_subsequence_is_longer(first, second):
    pairs = list(common_words(first, second))
    assert all(first[i] == second[j] for i, j in pairs)
    assert all(a < c and b < d for (a, b), (c, d) in pairwise(pairs))
    longer = (set(combinations(text, len(pairs) + 1)) for text in (first, second))
    assert not set.intersection(*longer)


def test_python_scores_a_parse_of_raw_text(write):
    gold = Sentence.of(["A", "dog", "can", "not", "swim-"]).with_columns(head=[1, 4, 4, 4, ROOT])
    parses = groundgram.load().parse([["A", "dog", "cannot", "swim-"]])
    scores = groundgram.evaluate(parses, gold_deps=write("gold", conllu(gold)), protocol="ud")
    assert scores["words"] == pytest.approx(100 * 2 * 3 / 9, abs=0.01)
