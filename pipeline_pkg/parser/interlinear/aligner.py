"""From a sentence's translation and glosses, as they were typed, to evidence for the networks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from pipeline_pkg.alignment.affinity import CUES, FIRST_GLOSS_CUE, WordScores, cosines, spelt_alike
from pipeline_pkg.alignment.dice import Dice
from pipeline_pkg.base.settings import MAX_TOKENS
from pipeline_pkg.doc import Sentence, is_punctuation
from pipeline_pkg.doc.dictionary import Dictionary, allowed_tags, looked_up
from pipeline_pkg.doc.evidence import TAG_CHOICE, TRANSLATION, Analysis, Evidence
from pipeline_pkg.doc.glosses import parse_gloss
from pipeline_pkg.parser.encoder import TextEncoder
from pipeline_pkg.parser.interlinear.translator import KINDS, Translator
from pipeline_pkg.parser.statistics.tables import Tables
from pipeline_pkg.parser.statistics.text import Array
from pipeline_pkg.store.evidence import read_stored_dictionary, write_dictionary
from pipeline_pkg.store.grounding import read_dice, write_dice
from pipeline_pkg.store.model import damaged
from pipeline_pkg.tokenise.translations import words_of_translation

# A text's mean encoding starts from that of the sources, as if from this many tokens.
_PRIOR_TOKENS = 50
_DICE, _DICTIONARY, _CENTRES = "dice.parquet", "dictionary.parquet", "centres.safetensors"


@dataclass(eq=False)
class Aligner:
    """A text's dictionary and what was learnt of its translations, with which new ones are read."""

    dice: Dice = field(default_factory=dict)
    centres: dict[str, Array] = field(default_factory=dict)  # the mean encoding of each kind
    dictionary: Dictionary = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """A model that had only words has none of these files."""
        if not folder.is_dir():
            return cls()
        try:
            centres = {kind: row.copy() for kind, row in load_file(folder / _CENTRES).items()}
        except (OSError, SafetensorError) as error:
            raise damaged(folder / _CENTRES) from error
        return cls(read_dice(folder / _DICE), centres, read_stored_dictionary(folder / _DICTIONARY))

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        write_dice(folder / _DICE, self.dice)
        write_dictionary(folder / _DICTIONARY, self.dictionary)
        (folder / _CENTRES).write_bytes(save(self.centres))

    def look_up(self, sentence: Sentence, reads_tags: bool = False) -> Sentence:
        """Start a sentence's evidence: the dictionary's tags or, with `reads_tags`, its file's."""
        if not reads_tags and sentence.has("upos", "misc"):
            tokens = [token._replace(upos=None).noting(TAG_CHOICE) for token in sentence.tokens]
            sentence = sentence._replace(tokens=tokens)
        sentence = looked_up(sentence, self.dictionary)
        tags = list(map(allowed_tags, sentence.tokens)) if sentence.has("upos", "misc") else []
        return sentence._replace(evidence=Evidence(tags=tags * any(tags)))

    def encode(
        self,
        sentences: Sequence[Sentence],
        encoder: TextEncoder,
        kinds: Sequence[str] = KINDS,
        threads: int = 1,
    ) -> dict[str, dict[int, Sentence]]:
        """Return the glosses as plain words, and the translations, by their sentence's index."""
        encoded = {}
        for kind in kinds:
            found = (
                _plain_words(s) if kind == "gloss" else translation_of(s, encoder)
                for s in sentences
            )
            given = {index: words for index, words in enumerate(found) if words}
            vectors = encoder.encode(list(given.values()), threads)
            encoded[kind] = {
                index: Sentence.of(words, encoding=rows)
                for (index, words), rows in zip(given.items(), vectors, strict=True)
            }
        return encoded

    def centre_on(self, encoded: dict[str, dict[int, Sentence]], translator: Translator) -> None:
        """Take the mean encoding of each kind that has none yet."""
        for kind, usual in zip(KINDS, translator.centres.cpu().numpy(), strict=True):
            if encoded[kind] and kind not in self.centres:
                rows = np.concatenate([s.encoding for s in encoded[kind].values()])
                total = rows.sum(0, np.float32) + _PRIOR_TOKENS * usual
                self.centres[kind] = total / (len(rows) + _PRIOR_TOKENS)

    def align(
        self,
        sentences: Sequence[Sentence],
        encoded: dict[str, dict[int, Sentence]],
        translator: Translator,
        tables: Tables,
        centre: Array,
    ) -> list[Sentence]:
        """Add to the evidence of sentences that have their encodings, whose mean is `centre`."""
        centres = dict(zip(KINDS, translator.centres.cpu().numpy(), strict=True)) | self.centres
        analyses: dict[str, dict[int, Analysis]] = {kind: {} for kind in KINDS}
        for kind, given in (item for item in encoded.items() if item[1]):
            parsed = translator(list(given.values()), centres[kind], tables)
            analyses[kind] = dict(zip(given, parsed, strict=True))

        def affinities(index: int, sentence: Sentence) -> Array | None:
            if not (other := encoded["translation"].get(index)):
                return None
            vectors = other.encoding - centres["translation"]
            cues = np.zeros((len(sentence.tokens), len(vectors), len(CUES)), np.float16)
            cues[..., 0] = self._word_scores(sentence.forms, other.forms)
            cues[..., 1] = spelt_alike(sentence.forms, other.forms)
            cues[..., 2] = cosines(
                np.asarray(sentence.encoding).reshape(len(cues), -1) - centre, vectors
            )
            if plain := encoded["gloss"].get(index):
                cues[..., 3] = spelt_alike(plain.forms, other.forms)
                cues[..., 4] = cosines(plain.encoding - centres["gloss"], vectors)
                cues[[not gloss for gloss in sentence.glosses], :, FIRST_GLOSS_CUE:] = 0
            return cues

        return [
            sentence._replace(
                evidence=(sentence.evidence or Evidence())._replace(
                    glosses=sentence.glosses if index in analyses["gloss"] else (),
                    glossed=analyses["gloss"].get(index),
                    translation=analyses["translation"].get(index),
                    affinities=affinities(index, sentence),
                )
            )
            for index, sentence in enumerate(sentences)
        ]

    @cached_property
    def _word_scores(self) -> WordScores:
        return WordScores(self.dice)


def translation_of(sentence: Sentence, encoder: TextEncoder) -> list[str]:
    """Return the words of a sentence's translation. No language has to be named."""
    text = sentence.comment(TRANSLATION) or ""
    words = words_of_translation(text, encoder.segment)[:MAX_TOKENS]
    return [] if all(map(is_punctuation, words)) else words


def _plain_words(sentence: Sentence) -> list[str]:
    """Return the glosses as ordinary words. A token that has none stands for itself."""
    pairs = [
        (form, gloss * any(map(str.isalnum, gloss)))
        for form, gloss in zip(sentence.forms, sentence.glosses, strict=True)
    ]
    words = [parse_gloss(gloss).plain if gloss else form for form, gloss in pairs]
    return words if any(gloss for _, gloss in pairs) else []


def is_interlinear(sentence: Sentence) -> bool:
    return bool(sentence.comment(TRANSLATION) or (sentence.has("misc") and any(sentence.glosses)))
