"""An episode of a small language, with whatever a user might have beside its words."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from math import exp, log
from random import Random

import numpy as np

from pipeline_pkg.alignment.affinity import CUES
from pipeline_pkg.doc import TAGS, Sentence
from pipeline_pkg.doc.evidence import Evidence
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.pretrain.episodes import gold_of
from pipeline_pkg.parser.pretrain.evidence import Version
from pipeline_pkg.parser.pretrain.orders import Order, reorder
from pipeline_pkg.parser.pretrain.trees import Tree, up_to, words_of
from pipeline_pkg.parser.pretrain.variation import unpunctuated
from pipeline_pkg.parser.statistics.counting import count
from pipeline_pkg.parser.statistics.text import Array

# The range of a corpus's size, and how much of it is learnt from
_COUNTED_TOKENS, FIELD_TOKENS = (1000, 30_000), 4000
# How often a user lacks some translations or glosses, and how often one belongs to another line
_PATCHY, _MISPLACED = 0.2, 0.01


def draw_field_episode(
    version: Version,
    kinds: Sequence[str],
    encodings: Array | None,
    orders: Sequence[Order],
    random: Random,
) -> Dataset:
    """Draw from a version of a source, with only some kinds of its evidence."""
    _, trees, found = version
    places = {
        node.row: (evidence, place)
        for tree, evidence in zip(trees, found, strict=True)
        for place, node in enumerate(tree)
    }
    size = exp(random.uniform(*map(log, _COUNTED_TOKENS)))
    trees = up_to(random.sample(trees, len(trees)), size)
    # Glosses were parsed in their order, and would give the old one away.
    if "gloss" not in kinds and random.random() < 0.5:
        trees = reorder(trees, orders, random)
    if random.random() < 0.12:
        trees = unpunctuated(trees)
    learnt = up_to(trees, FIELD_TOKENS)
    shares = {kind: random.uniform(0.2, 1) if random.random() < _PATCHY else 1 for kind in kinds}
    # Without the cue of its vectors, a language that the encoder knows stands for one it does not.
    has_vectors = random.random() < (0.4 if encodings is None else 0.7)

    def evidence_of(tree: Tree) -> Evidence:
        given = [kind for kind, share in shares.items() if random.random() < share]
        kept = [places[node.row][1] for node in tree]
        evidence = part_of(places[tree[0].row][0], given, kept)
        if (cues := evidence.affinities) is not None:
            cues[..., CUES.index("vector")] *= has_vectors
            cues *= random.random() > _MISPLACED
        return evidence

    pairs = zip(gold_of(learnt, encodings), learnt, strict=True)
    sentences = [sentence._replace(evidence=evidence_of(tree)) for sentence, tree in pairs]
    counted = trees[len(learnt) // 8 :] if random.random() < 0.25 else trees
    centre = np.zeros(0 if encodings is None else encodings.shape[1])
    return Dataset(sentences, count(words_of(counted)), centre)


def part_of(whole: Evidence, kinds: Collection[str], kept: Sequence[int]) -> Evidence:
    """Return some kinds of a sentence's evidence, for some of its tokens in any order."""
    evidence, rows = Evidence(), list(kept)
    if "gloss" in kinds and (glossed := whole.glossed):
        glossed = glossed._replace(
            states=glossed.states[rows],
            labels=glossed.labels[rows],
            arcs=glossed.arcs[np.ix_(rows, rows)],
        )
        evidence = Evidence([whole.glosses[place] for place in rows], glossed=glossed)
    if "translation" in kinds and whole.affinities is not None:
        evidence = evidence._replace(
            translation=whole.translation, affinities=whole.affinities[rows]
        )
    return evidence


def with_dictionary(sentences: Sequence[Sentence], random: Random) -> list[Sentence]:
    """Give some words their usual tags, as a dictionary would. A few are not UD's."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for form, tag in zip(sentence.forms, sentence.tags, strict=True):
            seen[form.lower()][tag] += 1
    share, slope, known = min(1, random.uniform(0.05, 1.3)), random.random(), {}
    for word, tags in seen.items():
        if random.random() < 1 - (1 - share) ** tags.total() ** slope:
            usual = [tag for tag, n in tags.items() if 2 * n >= max(tags.values())]
            known[word] = [random.choice(TAGS)] if random.random() < 0.02 else usual
    return [
        sentence._replace(
            evidence=(sentence.evidence or Evidence())._replace(
                tags=[known.get(form.lower(), []) for form in sentence.forms]
            )
        )
        for sentence in sentences
    ]
