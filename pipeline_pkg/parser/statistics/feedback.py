"""Self-training: what the networks made of a word throughout the corpus, for them to read next.

A word's first analysis in one sentence is often wrong, but its mean over all of them seldom is.
"""

import numpy as np

from pipeline_pkg.doc.universal import TAGS
from pipeline_pkg.parser.statistics.tables import Table, Tables
from pipeline_pkg.parser.statistics.text import Array, totals

POOLED_RELATIONS = """nsubj obj obl advmod advcl ccomp xcomp aux cop mark nmod acl amod det case
conj cc compound flat""".split()
# A token's summary is its tag, its relation, and then whether its head comes earlier, comes just
# before or just after it, or is the root, and how many dependents it has on each side.
_TAGS, _RELATIONS = slice(len(TAGS)), slice(len(TAGS), len(TAGS) + len(POOLED_RELATIONS))
IS_ROOT, SUMMARY_WIDTH = _RELATIONS.stop + 3, _RELATIONS.stop + 6
FEEDBACK_WIDTH = 2 * (SUMMARY_WIDTH + len(TAGS) + len(POOLED_RELATIONS))


def pool(tables: Tables, rows: dict[str, Array], summaries: Array) -> Tables:
    """Return the tables with the summaries of a text's tokens summed by word, ending and stem."""
    damping, pooled = tables["word"].counts[rows["word"]].clip(1) ** -0.5, {}
    for name in ("word", "suffix2", "suffix3", "stem"):
        keys, weights = tables[name].rows, np.ones(len(summaries)) if name == "word" else damping
        sums = totals(rows[name], summaries * weights[:, None], len(keys) + 1)
        counts = np.bincount(rows[name], weights, len(keys) + 1)
        pooled[f"feedback/{name}"] = Table.of(keys, counts[:-1], sums[:-1])
    relations, follows = summaries[:, _RELATIONS], summaries[:, _RELATIONS.stop]
    orders = (follows @ relations + 1) / (relations.sum(0) + 2)
    whole = np.concatenate([summaries.mean(0), 2 * orders - 1])
    return tables | pooled | {"feedback/corpus": Table.of([""], np.ones(1), whole[None])}


def feedback(tables: Tables, rows: dict[str, Array]) -> Array:
    """Return [token, FEEDBACK_WIDTH], which is all zeros before anything has been pooled."""
    if "feedback/corpus" not in tables:
        return np.zeros((len(rows["word"]), FEEDBACK_WIDTH), np.float16)
    overall, orders = np.split(tables["feedback/corpus"].values[0], [SUMMARY_WIDTH])

    def mean(name: str, prior: Array, weight: float) -> Array:
        _, counts, sums = tables[f"feedback/{name}"]
        return (sums[rows[name]] + weight * prior) / np.float32(counts[rows[name], None] + weight)

    ending = mean("suffix3", mean("suffix2", overall, 1), 2)
    pooled = np.hstack([mean("word", ending, 1.5), ending, mean("stem", overall, 1)[:, _TAGS]])
    shared = np.append(orders, 2 * np.sqrt(overall[: _RELATIONS.stop]))
    return np.hstack([2 * np.sqrt(pooled), np.tile(shared, (len(pooled), 1))]).astype(np.float16)


def pooled_tags(tables: Tables, rows: dict[str, Array]) -> Array:
    """Return the [token, tag] probabilities of each token's word, or zeros before self-training."""
    return (feedback(tables, rows)[:, _TAGS].astype(np.float32) / 2) ** 2
