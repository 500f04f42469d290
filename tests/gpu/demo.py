"""The demo and its parsers, built in memory, for a machine with no Snakemake, spaCy or fastText."""

from functools import cache
from itertools import groupby, pairwise
from random import Random

import numpy as np
import torch

from pipeline_pkg.base.settings import Architecture, Experiment, Parsing, Prior, Training
from pipeline_pkg.config.loading import load_preset, merge
from pipeline_pkg.doc.sentence import RewardedSpan
from pipeline_pkg.doc.tree import Constituent
from pipeline_pkg.doc.vectors import project
from pipeline_pkg.doc.words import UNKNOWN, Vocabulary
from pipeline_pkg.grammar.base import Materials
from pipeline_pkg.grammar.priors.estimation import estimate
from pipeline_pkg.grammar.storage import parser_class
from pipeline_pkg.text.demo import corpus, grammar
from tests.making import rated

IMAGES = 50


@cache
def captions():
    """Return generated sentences and their brackets. Each has one made-up rewarded span."""
    random, sentences, trees = Random(0), [], []
    ratings = {w: float(r) / 5 for w, r in map(str.split, corpus.rating_lines()[2:])}
    for number in range(3000):
        tree = grammar.describe(grammar.draw_scene(random), random)
        words, rewarded = [leaf.word for leaf in tree.leaves()], [RewardedSpan(1, 3, 2, True)]
        sentences.append(rated(words, [*map(ratings.get, words)], rewarded, number % IMAGES))
        trees.append(list(_constituents(tree, 0)))
    return sentences, trees


def _constituents(node, start):
    yield Constituent(start, start + len(node.leaves()))
    for child in node.children:
        yield from _constituents(child, start)
        start += len(child.leaves())


def batches(size):
    by_length = sorted(captions()[0], key=lambda sentence: len(sentence.words))
    groups = [list(group) for _, group in groupby(by_length, lambda sentence: len(sentence.words))]
    found = [
        group[start : start + size] for group in groups for start in range(0, len(group), size)
    ]
    return Random(0).sample(found, len(found))


def experiment(name, **changes):
    """Resolve a recipe without pydantic."""
    values, layers = load_preset("demo"), [changes]
    while name:
        layers.append(values["recipes"][name])
        name = layers[-1].get("extends")
    for layer in reversed(layers):
        values = merge(values, layer)
    sections = Architecture(**values["model"]), Training(**values["training"])
    priors = {name: Prior(**prior) for name, prior in values.get("priors", {}).items()}
    return Experiment(*sections, Parsing(**values["parsing"]), priors)


def new_parser(settings, teacher=None):
    torch.manual_seed(0)
    sentences = captions()[0]
    vocabulary = Vocabulary([UNKNOWN, *sorted({word for s in sentences for word in s.words})])
    rows, size = [vocabulary.encode(s.words) for s in sentences], len(vocabulary)
    # A word's vector is what stands on either side of it.
    neighbours = np.zeros((size, 2, size), np.float32)
    for left, right in (pair for row in rows for pair in pairwise([0, *row, 0])):
        neighbours[left, 1, right] += 1
        neighbours[right, 0, left] += 1
    counts = neighbours[:, 0].sum(1)
    shares = np.sqrt(neighbours.reshape(size, -1) / counts[:, None])
    vectors = project(shares, counts, settings.model.dimensions)

    parser = parser_class(settings.model.kind)(settings, vocabulary, 0)
    ratings = np.concatenate([s.concreteness for s in sentences])
    lengths = np.array(list(map(len, rows)))
    parser.statistics = estimate(np.concatenate(rows), lengths, ratings, vectors, True)
    vectors = 3 * torch.from_numpy(vectors)
    centroids = vectors[torch.randperm(size)[: settings.model.preterminals]]
    images = {number: number for number in range(IMAGES)}, torch.randn(IMAGES, 8)
    words = vectors, centroids, torch.from_numpy(counts)
    lean = settings.training.lean
    parser.start_from(Materials(*words, lambda: batches(50)[:4], *images, teacher, lean))
    return parser.eval()
