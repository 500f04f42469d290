from itertools import combinations
from random import Random
from statistics import fmean

import numpy as np
import pytest

from pipeline_pkg.grounding.estimation import agreement, from_images, from_siblings, mean_cosine


def test_words_whose_images_look_alike_are_rated_concrete():
    vectors = np.repeat(np.eye(3), 10, 0) + np.random.default_rng(0).normal(0, 0.1, (30, 3))
    captions = [(str(i), ["the", "ABC"[i // 10], "ab"[i % 2], f"rare{i}"]) for i in range(30)]
    ratings = from_images(captions, {str(i): i for i in range(30)}, vectors)
    assert ratings.keys() == {"the", *"ABCab"}
    assert min(ratings[word] for word in "ABC") > 0.8 > max(ratings[w] for w in ["the", *"ab"])
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert mean_cosine(units) == pytest.approx(np.mean([a @ b for a, b in combinations(units, 2)]))


def test_words_that_an_images_other_captions_repeat_are_rated_concrete():
    captions = [
        (str(i), ["the", "ABC"[i % 3], "abc"[turn], f"rare{i}"])
        for turn in range(3)
        for i in range(30)
    ]
    ratings = from_siblings(captions)
    assert ratings.keys() == {"the", *"ABCabc"}
    assert min(ratings[word] for word in "ABC") > 0.8 > max(ratings[w] for w in ["the", *"abc"])


@pytest.mark.parametrize("ids", [[], [""] * 20, list(map(str, range(20)))])
def test_captions_without_siblings_rate_nothing(ids):
    assert from_siblings((image, ["a", "dog"]) for image in ids) == {}


@pytest.mark.parametrize("seed", range(5))
def test_agreement_matches_a_count_of_all_pairs(seed):
    random = Random(seed)
    captions = [(str(random.randrange(30)), random.choices("abcdef", k=3)) for _ in range(80)]
    siblings = [
        [other for j, (its, other) in enumerate(captions) if its == image and i != j]
        for i, (image, _) in enumerate(captions)
    ]
    pairs = [
        (caption, others) for (_, caption), others in zip(captions, siblings, strict=True) if others
    ]
    kappas, _ = agreement(captions)
    for word in "abcdef":
        chance = fmean(word in caption for caption, _ in pairs)
        again = fmean(
            fmean(word in o for o in others) for caption, others in pairs if word in caption
        )
        assert kappas[word] == pytest.approx((again - chance) / (1 - chance))
