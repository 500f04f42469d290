"""An episode is a fresh corpus, met as a user's would be: counted, perhaps self-trained, parsed."""

from collections import Counter
from collections.abc import Sequence
from math import exp, log
from random import Random

import numpy as np

from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.doc.universal import TAGS
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.pretrain.captions import captions
from pipeline_pkg.parser.pretrain.morphology import as_logograms, respell
from pipeline_pkg.parser.pretrain.orders import Order
from pipeline_pkg.parser.pretrain.phrasebook import Phrasebook
from pipeline_pkg.parser.pretrain.trees import Tree, up_to, words_of
from pipeline_pkg.parser.pretrain.variation import fragments, vary, vary_captions
from pipeline_pkg.parser.pretrain.views import MAX_LENGTH, PLAIN, View
from pipeline_pkg.parser.statistics.counting import count
from pipeline_pkg.parser.statistics.ratings import with_ratings
from pipeline_pkg.parser.statistics.text import Array

# The range of a corpus's size, and how much of it is learnt from
COUNTED_TOKENS, LEARNT_TOKENS = (4000, 90_000), 12_000
_COUNTED_CAPTION_TOKENS, LEARNT_CAPTION_TOKENS = (3000, 30_000), 3000
_CONCRETENESS = {"NOUN": 0.75, "PROPN": 0.65, "NUM": 0.6, "VERB": 0.5, "ADJ": 0.4, "ADP": 0.38}
_OPEN = ("NOUN", "VERB", "ADJ")
# A synthetic view is drawn this much more often than its size alone would have it.
_SYNTHETIC_WEIGHT = 2


def draw_episode(
    views: Sequence[View],
    orders: Sequence[Order],
    random: Random,
    most: int = LEARNT_TOKENS,
    sizes: tuple[int, int] = COUNTED_TOKENS,
) -> Dataset:
    weights = [len(v.encodings) * (1 if v.name == PLAIN else _SYNTHETIC_WEIGHT) or 1 for v in views]
    [view] = random.choices(views, weights)
    is_encoded = len(view.encodings) > 0
    # Encoded trees come first.
    trees = sorted(random.sample(view.trees, len(view.trees)), key=lambda tree: tree[0].row < 0)
    trees = up_to(trees, exp(random.uniform(*map(log, sizes))))
    if not view.name.startswith("varied"):
        trees = vary(trees, orders, random, is_encoded)
    if random.random() < 0.08:
        trees = respell(trees, as_logograms)
    usable = (t for t in trees if len(t) <= MAX_LENGTH and (t[0].row >= 0 or not is_encoded))
    learnt = up_to(usable, most)
    if not learnt:
        return draw_episode(views, orders, random, most, sizes)
    # Some sentences go uncounted, so that the network meets unseen words.
    counted = trees[len(learnt) // 8 :] if random.random() < 0.5 else trees
    sentences = gold_of(learnt, view.encodings if is_encoded else None)
    return Dataset(sentences, count(words_of(counted)), np.zeros(view.encodings.shape[1]))


def draw_caption_episode(book: Phrasebook, orders: Sequence[Order], random: Random) -> Dataset:
    size = exp(random.uniform(*map(log, _COUNTED_CAPTION_TOKENS)))
    # Real fragments keep the network open to what the generator never writes.
    real = fragments(up_to(random.sample(book.trees, len(book.trees)), size / 6), random)
    trees = captions(book, size, random) + up_to(real, random.uniform(1, size / 8))
    trees = vary_captions(random.sample(trees, len(trees)), orders, random)
    learnt = up_to((tree for tree in trees if len(tree) <= MAX_LENGTH), LEARNT_CAPTION_TOKENS)
    counted = trees[len(learnt) // 8 :] if random.random() < 0.5 else trees
    tables = count(words_of(counted))
    if random.random() < 0.5:
        tables = with_ratings(tables, words_of(counted), _pretend_ratings(counted, random))
    return Dataset(gold_of(learnt), tables)


def _pretend_ratings(trees: list[Tree], random: Random) -> list[list[float]]:
    """No source has ratings, so a word gets its tag's usual one, and much noise."""
    jitter = random.uniform(0.03, 0.25)
    levels = {tag: random.gauss(_CONCRETENESS.get(tag, 0.25), jitter) for tag in TAGS}
    spread, rare = jitter + random.uniform(0, 0.2), random.choice([0, 1, 2])
    counts = Counter(node.word.lower() for tree in trees for node in tree)
    noise = {word: random.gauss(0, spread) for word in counts}
    return [
        [
            (5 + levels[tag] + noise[word.lower()] * (1 if tag in _OPEN else 0.6))
            * (tag != "PUNCT" and counts[word.lower()] > rare)
            for word, tag, *_ in tree
        ]
        for tree in trees
    ]


def gold_of(trees: Sequence[Tree], encodings: Array | None = None) -> list[Sentence]:
    """Return the trees as sentences, each with its rows of a view's `encodings`."""
    return [
        Sentence(
            [
                Token(node.word, upos=node.tag, head=node.head, deprel=node.relation)
                for node in tree
            ],
            encoding=None if encodings is None else encodings[[node.row for node in tree]],
        )
        for tree in trees
    ]
