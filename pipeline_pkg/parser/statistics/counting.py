"""Count a corpus into tables. Divisors and offsets only bring each number to about 1."""

from collections.abc import Collection, Sequence

import numpy as np

from pipeline_pkg.parser.statistics.classes import vectors_and_classes
from pipeline_pkg.parser.statistics.tables import CLASSES, VECTOR_SIZE, Table, Tables
from pipeline_pkg.parser.statistics.text import (
    SPELLINGS,
    Array,
    Text,
    numbered,
    pair_codes,
    ranks,
    totals,
)

# The commonest words that are not marks, in bands of rank
_BANDS = ((0, 5), (5, 20), (20, 100))


def count(sentences: Sequence[Sequence[str]]) -> Tables:
    text = Text(sentences)
    counter = _Counter(text)
    spelt = {name: numbered(map(spell, text.words)) for name, spell in SPELLINGS.items()}
    groups = {name: group for name, (group, _) in spelt.items()}
    keys: dict[str, Collection[object]] = {name: index for name, (_, index) in spelt.items()}
    vectors = vectors_and_classes(text, groups)
    for column, (name, size) in enumerate(CLASSES.items(), VECTOR_SIZE):
        groups[name], keys[name] = vectors["word"][:, column].astype(int), range(size)

    tables = {}
    for name, group in groups.items():
        counts, values = counter.describe(name, group, len(keys[name]))
        tables[name] = Table.of(keys[name], counts, values)
        if name in vectors:
            tables[f"vectors/{name}"] = Table.of(keys[name], counts, vectors[name])
        if name in CLASSES:
            tables[f"pairs/{name}"] = counter.pairs(group, len(keys[name]))
    return tables | counter.whole(tables["word"])


class _Counter:
    def __init__(self, text: Text) -> None:
        self.text, self.counts = text, np.bincount(text.ids).astype(float)
        self.rank = ranks(self.counts * ~text.is_mark)
        self.bands = [(self.rank >= a) & (self.rank < b) & ~text.is_mark for a, b in _BANDS]
        self.mean_size = np.average(text.sizes, weights=self.counts)
        events = self._events()
        self.events, self.chance = totals(text.ids, events), events.mean(0) + 1e-3

    def _events(self) -> Array:
        """Return what is so of each token: its place, and what kinds of word stand near it."""
        text, edge = self.text, len(self.counts)
        # The edge of a sentence counts as a mark.
        kinds = np.column_stack([text.is_mark, *self.bands, self.counts <= 2])
        kinds = np.vstack([kinds, np.arange(kinds.shape[1]) == 0])
        twins = np.unique(text.sentence * edge + text.ids, return_inverse=True)[1]
        letter = numbered(word[-1:] for word in text.words)[0][text.ids]
        columns = [
            *text.places(),
            np.bincount(twins)[twins] > 1,
            *(kinds[text.near(text.ids, offset, edge)] for offset in (-1, 1)),
            *(kinds[text.near(text.ids, offset, edge)][:, [0, 1, -1]] for offset in (-2, 2)),
            *(text.near(letter, offset, -1) == letter for offset in (-1, 1)),
        ]
        return np.column_stack(columns).astype(np.float32)

    def describe(self, name: str, group: Array, size: int) -> tuple[Array, Array]:
        """Return each group's count, and its row of numbers. `group` runs over the words."""
        text, counts = self.text, self.counts
        tokens, types = (np.bincount(group, weights, size) + 1e-3 for weights in (counts, None))
        columns = [np.log(tokens / len(text.ids)) / 3 + 2, np.log1p(tokens) / 3]
        if name == "word":
            columns += [self._lifts(self.events, counts, 1), np.log1p(self.rank) / 4 - 1]
            columns += [counts == 1, *self.bands]
        else:
            columns += [
                np.log(types / len(counts)) / 3 + 1,
                np.log(tokens / types) / 2,
                np.bincount(group, counts == 1, size) / tokens * 2,
                np.log(np.bincount(group, text.sizes, size) / types / self.mean_size + 0.1),
            ]
        if name not in ("word", "prefix1", "stem"):
            # Damped, so that one common word does not speak for its whole group.
            events = totals(group, self.events / np.sqrt(counts)[:, None], size)
            columns.append(self._lifts(events, np.bincount(group, np.sqrt(counts), size), 2))
        if name in ("word", "suffix2", "class40"):
            columns += [self._variety(group, tokens, offset) for offset in (-1, 1)]
        return tokens, np.column_stack(columns)

    def _lifts(self, events: Array, trials: Array, prior: float) -> Array:
        """Return how much likelier than chance each event is, as a smoothed log."""
        rates = (events + prior * self.chance) / (trials[:, None] + prior)
        return np.log((rates / self.chance + 0.1) / 1.1)

    def _variety(self, group: Array, tokens: Array, offset: int) -> Array:
        """Describe the spread of the words on one side of each group."""
        text, edge, size = self.text, len(self.counts), len(tokens)
        codes = group[text.ids] * (edge + 1) + text.near(text.ids, offset, edge)
        codes, counts = np.unique(codes, return_counts=True)
        owners, commonest = codes // (edge + 1), np.zeros(size)
        np.maximum.at(commonest, owners, counts)
        repetition = np.bincount(owners, counts * np.log(counts), size) / tokens
        entropy = (np.log(tokens) - repetition).clip(0)
        distinct = np.bincount(owners, None, size) / tokens
        return np.column_stack(
            [entropy / 3, repetition.clip(0, 5) / 2, distinct, commonest / (tokens + 2)]
        )

    def pairs(self, group: Array, size: int) -> Table:
        """Count adjacent groups. A pair seen once is as good as unseen, and is left out."""
        text, groups = self.text, group[self.text.ids]
        before, after = pair_codes(text, groups, size)
        codes, counts = np.unique(np.append(after, before[text.position == 0]), return_counts=True)
        kept = (counts > 1) | (codes == codes[0])
        return Table.of(codes[kept], counts[kept])

    def whole(self, words: Table) -> Tables:
        """Describe the corpus, and where its commonest words stand."""
        text, tokens = self.text, len(self.text.ids)
        common = np.argsort(self.rank)[:50]
        values = [
            np.log(tokens) / 3 - 3.5,
            np.log(len(self.counts) / tokens) + 1.5,
            np.log(text.lengths.mean()) - 2.5,
            np.log(self.mean_size) - 1.3,
            text.is_mark[text.ids].mean() * 5,
            text.is_capital.mean() * 5,
            self.counts[common[:10]].sum() / tokens * 4,
            *np.average(words.values[common, 2:17], 0, np.sqrt(self.counts[common])),
        ]
        sizes = {
            "tokens": tokens,
            "sentences": len(text.lengths),
            "letters": tokens * self.mean_size,
        }
        return {
            "corpus": Table.of([""], np.array([tokens]), np.array([values])),
            "sizes": Table.of(sizes, np.array(list(sizes.values()))),
        }
