from itertools import combinations
from math import log
from random import Random

import pytest

from pipeline_pkg.grounding.paraphrases import MOST_SIBLINGS, longest_runs, shared_phrases


@pytest.mark.parametrize("seed", range(20))
def test_longest_runs_match_a_search_of_all_spans(seed):
    random = Random(seed)
    own, other = ("".join(random.choices("abc", k=random.randrange(12))) for _ in range(2))
    common = [(i, j) for i, j in combinations(range(len(own) + 1), 2) if own[i:j] in other]
    expected = [
        (i, j) for i, j in common if j - i > 1 and sum(a <= i and j <= b for a, b in common) == 1
    ]
    assert list(longest_runs(own, other)) == expected


def test_a_phrase_scores_by_its_siblings_and_its_rarity():
    lines = [
        ("1", "a red kite flies"),
        ("2", "a red kite"),
        ("1", "see a red kite"),
        ("", "a red kite"),
        ("1", "a red kite on the beach"),
        ("1", "sand on the beach"),
        ("", "a red kite"),
    ]
    found = list(shared_phrases([(image, line.split()) for image, line in lines]))
    kite, beach = log(3) * (1 - log(3) / log(5)), log(2) * (1 - log(2) / log(5))
    assert found[4] == [(0, 3, pytest.approx(kite)), (3, 6, pytest.approx(beach))]
    assert found[1] == found[3] == found[6] == []


def test_an_image_with_very_many_captions_compares_each_with_a_few():
    captions = [("1", ["x", "y"])] * 3000 + [(str(n), ["z"]) for n in range(2, 3002)]
    [phrase] = next(shared_phrases(captions))
    assert phrase.score == pytest.approx(log(1 + MOST_SIBLINGS) * (1 - log(3000) / log(6000)))
