"""An encoder's own tokeniser, which cuts words into pieces.

A unigram model of 250,000 pieces takes half a second to build. So each call builds one of only the
pieces that its texts hold, which cuts them just the same.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import from_json
from tokenizers import Tokenizer


class Cut(NamedTuple):
    ids: list[int]
    ends: list[int]  # in the text


class Pieces:
    def __init__(self, path: Path) -> None:
        config = from_json(path.read_bytes(), cache_strings=False)
        self._config: dict[str, Any] = config | {"truncation": None, "padding": None}
        self._vocabulary = config["model"]["vocab"]
        self._is_unigram = isinstance(self._vocabulary, list)
        if self._is_unigram:
            names, scores = zip(*self._vocabulary, strict=True)
            self._ids = dict(zip(names, range(len(names)), strict=True))
            self._longest = max(map(len, names))
            # An unknown sign costs a little more than the rarest piece.
            self._always = {config["model"]["unk_id"], scores.index(min(scores))}
            self._tokeniser = self._holding(sorted(self._always))
        else:
            self._ids, self._tokeniser = (
                self._vocabulary,
                Tokenizer.from_str(json.dumps(self._config)),
            )
        self.first, self.last = self._tokeniser.encode("").ids
        self.unknown = next(filter(None, map(self._ids.get, ["<unk>", "[UNK]"])), 0)

    def cut(self, texts: Sequence[str]) -> list[Cut]:
        kept = self._within(texts) if self._is_unigram else range(2**31)
        tokeniser = self._holding(kept) if self._is_unigram else self._tokeniser
        each = (tokeniser.encode(text, add_special_tokens=False) for text in texts)
        return [Cut([kept[n] for n in cut.ids], [end for _, end in cut.offsets]) for cut in each]

    def _within(self, texts: Sequence[str]) -> list[int]:
        normaliser, splitter = self._tokeniser.normalizer, self._tokeniser.pre_tokenizer
        plain = map(normaliser.normalize_str, texts) if normaliser else texts
        runs = {
            word[start:end]
            for text in plain
            for word, _ in splitter.pre_tokenize_str(text)
            for start in range(len(word))
            for end in range(start + 1, min(len(word), start + self._longest) + 1)
        }
        return sorted(self._always.union(self._ids[run] for run in runs if run in self._ids))

    def _holding(self, ids: Sequence[int]) -> Tokenizer:
        model = self._config["model"]
        part = {"vocab": [self._vocabulary[n] for n in ids], "unk_id": ids.index(model["unk_id"])}
        return Tokenizer.from_str(
            json.dumps(self._config | {"model": model | part, "added_tokens": []})
        )
