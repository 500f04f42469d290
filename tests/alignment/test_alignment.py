"""Dice scores, soft links and mismatches, on a generated pair of languages."""

from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline_pkg.alignment.affinity import CUES, WordScores, count_pieces
from pipeline_pkg.alignment.dice import count_dice
from pipeline_pkg.alignment.links import soft_links
from pipeline_pkg.alignment.mismatch import mismatched
from pipeline_pkg.doc import RELATIONS, TAGS, Sentence
from pipeline_pkg.doc.evidence import Analysis, Evidence
from pipeline_pkg.tokenise.translations import words_of_translation

ITEMS = st.lists(st.sampled_from("abcd"), max_size=5)


def bitext(size):
    """A translation has its sentence's stems backwards. Each word has one of four endings."""
    random = Random(0)
    stems = [
        ["".join(random.choices(letters, k=5)) for letters in ("ptkaiu", "bdgeo")]
        for _ in range(60)
    ]
    rows = (random.sample(stems, random.randint(2, 9)) for _ in range(size))
    return [
        ([a + random.choice(["", "m", "n", "ls"]) for a, _ in row], [b for _, b in row[::-1]])
        for row in rows
    ]


@given(st.lists(st.tuples(ITEMS, ITEMS), max_size=8), st.booleans())
def test_dice_equals_its_definition(pairs, beyond_chance):
    expected = {}
    for word, label in product("abcd", repeat=2):
        a, b = sum(word in left for left, _ in pairs), sum(label in right for _, right in pairs)
        if both := sum(word in left and label in right for left, right in pairs):
            both -= beyond_chance * (1 + (a - 1) * (b - 1) / len(pairs))
            expected |= {(word, label): 2 * both / (a + b)} if both > 0 else {}
    assert count_dice(pairs, beyond_chance) == pytest.approx(expected)


def test_links_find_inflected_words_in_another_order():
    pairs, hits = bitext(200), []
    scores = WordScores(count_pieces(pairs))
    for words, translation in pairs:
        n = len(words)
        cues = np.zeros((n, n, len(CUES)))
        cues[..., 0] = scores(words, translation)
        analysis = Analysis(
            translation, np.zeros((n, 1)), np.zeros((n, len(TAGS + RELATIONS))), np.eye(n)
        )
        links = soft_links(
            Sentence.of(words, evidence=Evidence(translation=analysis, affinities=cues))
        )
        assert links.min() >= 0 and links.sum(1).max() <= 1
        hits += list(links.argmax(1) == np.arange(n)[::-1])
    assert np.mean(hits) > 0.97


def test_only_the_run_whose_translations_have_slipped_is_mismatched():
    texts, translations = map(list, zip(*bitext(240), strict=True))
    assert not mismatched(list(zip(texts, translations, strict=True))).any()
    translations[120:] = [*translations[121:], translations[120]]
    assert (
        mismatched(list(zip(texts, translations, strict=True))).tolist()
        == [False] * 120 + [True] * 120
    )


def test_a_translation_is_cut_without_its_language():
    found = words_of_translation("The man's l'eau, 3.5 山羊", list)
    assert found == ["The", "man", "'s", "l'", "eau", ",", "3.5", "山", "羊"]
