"""Lexicons compared as Bruno et al. (2018) do: by their fit, and by how compact they are."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from pipeline_pkg.doc.lexicon import Lexicon
from pipeline_pkg.minimalist.bayes import expected_logs, train
from pipeline_pkg.minimalist.derivation import derive
from pipeline_pkg.minimalist.parsing import Derivations
from pipeline_pkg.minimalist.treebank import depth, top_ranked

RANKS = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500)
# The score of an item that is left out, below that of any whole derivation
_DROPPED = -1e9


class Compactness:
    """What the best few items of each category derive. One sentence's forest is held at a time."""

    def __init__(self, posterior: Lexicon) -> None:
        self._items, logs = posterior.items, expected_logs(posterior)
        self._kept = {rank: top_ranked(posterior, rank) for rank in RANKS}
        self._weights = {
            len(kept): np.where(np.isin(np.arange(len(logs)), kept), logs, _DROPPED).tolist()
            for kept in self._kept.values()
        }
        self._depths: dict[int, list[int]] = {size: [] for size in self._weights}

    def add(self, forest: Derivations) -> None:
        for size in sorted(self._weights, reverse=True) if forest else ():
            score, tree = next(iter(forest.ranked(self._items, self._weights[size])))
            if score < _DROPPED / 2:
                return
            self._depths[size].append(depth(derive(tree).heads))

    def by_rank(self) -> dict[int, dict[str, float | None]]:
        return {
            rank: {
                "items": len(kept),
                "parsed": len(depths := self._depths[len(kept)]),
                "depth": round(fmean(depths), 2) if depths else None,
            }
            for rank, kept in self._kept.items()
        }


def fitted(
    lexicon: Lexicon, corpus: Sequence[Derivations], alpha: float, iterations: int
) -> tuple[Lexicon, dict[str, Any]]:
    """Return the posterior, with its size and its fit in nats."""
    posterior, bounds = train(lexicon, corpus, alpha, iterations)
    weights = posterior.log_probabilities().tolist()
    return posterior, {
        "items": len(lexicon.items),
        "categories": len(set(lexicon.categories)),
        "features": sum(len(item.features) for item in lexicon.items),
        "bound": round(bounds[iterations], 2),
        "log_probability": round(sum(forest.total(weights) for forest in corpus), 2),
    }


def telling_ranks(results: Iterable[dict[str, Any]]) -> list[int]:
    """Return the ranks up to the first at which every lexicon is whole."""
    sizes = [[found["ranks"][rank]["items"] for rank in RANKS] for found in results]
    return list(RANKS[: max(each.index(each[-1]) for each in sizes) + 1])
