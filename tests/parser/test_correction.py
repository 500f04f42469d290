"""What a few examples do to the parser, and what cross-validation says of that."""

from dataclasses import replace

import numpy as np
import pytest

from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.parser.correction import correct
from pipeline_pkg.parser.estimation import Trial
from pipeline_pkg.parser.stages.estimation import estimate
from pipeline_pkg.parser.stages.teaching import examples_in_text
from pipeline_pkg.store.results import ESTIMATE
from pipeline_pkg.store.sentences import read_sentences, write_sentences
from tests.parser.small_language import GOLD, spell
from tests.parser.treebank import adapted

TEXT = [Sentence.of(gold.forms, number=at) for at, gold in enumerate(GOLD)]


@pytest.fixture(scope="module")
def parser():
    return adapted([sentence.forms for sentence in TEXT], 1)


def tags_of(word, parser):
    parses = parser.annotate(TEXT, "mbr", True)
    return [token.upos for parse in parses for token in parse.tokens if token.form == word]


def test_one_corrected_tag_holds_elsewhere(parser):
    word, student = spell("is"), replace(parser)
    line = next(sentence for sentence in TEXT if word in sentence.forms)
    example = line.with_tokens([Token(f, upos="INTJ" if f == word else None) for f in line.forms])
    assert "INTJ" not in tags_of(word, parser)
    correct(student, [example], TEXT)
    tags = tags_of(word, student)
    assert len(tags) > 10 and tags.count("INTJ") >= 0.9 * len(tags)


def test_each_round_is_estimated_on_trees_that_it_did_not_learn(parser, tmp_path):
    files = {
        name: tmp_path / name for name in ("examples", "reader", "tokens", "estimate", "parses")
    }
    parser.save(files["reader"])
    write_sentences(files["tokens"], TEXT)

    def rounds(examples):
        write_sentences(files["examples"], examples)
        estimate(**files, out=tmp_path)
        return list(ESTIMATE.rows(files["estimate"]))

    assert rounds(GOLD[:3]) == []
    none, first = rounds(GOLD[:8])
    assert first["las"] > none["las"] and first["gain"] > 0
    found = rounds(GOLD[:24])
    assert [(row["trees"], row["added"]) for row in found] == [(0, None), (8, 8), (24, 16)]
    assert found[1] == first and rounds(GOLD[:24]) == found
    assert sorted(parse.number for parse in read_sentences(files["parses"])) == list(range(24))
    # Labels at random can be learnt by heart, but not foreseen.
    random, names = np.random.default_rng(0), ["list", "dep", "appos", "orphan", "vocative", "iobj"]
    noisy = [
        s.with_columns(
            deprel=["root" if r == "root" else str(random.choice(names)) for r in s.relations]
        )
        for s in GOLD[:24]
    ]
    assert rounds(noisy)[-1]["las"] < 45 < found[-1]["las"]


def test_easy_examples_do_not_flatter_a_hard_text():
    signs, is_right = [[2.0]] * 80 + [[-2.0]] * 20, np.array([True] * 80 + [False, True] * 10)
    assert Trial([], signs, []).expected(is_right) == 90
    assert Trial([], signs, [[-2.0]]).expected(is_right) == pytest.approx(50, abs=5)


def test_examples_are_read_with_no_more_evidence_than_the_text_has(tmp_path):
    glossed = GOLD[0].with_columns(misc=["Gloss=word"] * len(GOLD[0].tokens))
    write_sentences(tmp_path / "examples", [glossed.with_comment("translation", "Words.")])
    write_sentences(tmp_path / "tokens", TEXT)
    [example], _ = examples_in_text(tmp_path / "examples", tmp_path / "tokens", (), 1000)
    assert example.tokens == GOLD[0].tokens and not example.comment("translation")
