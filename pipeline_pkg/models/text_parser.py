"""A stored model on new text: tokens with punctuation in, parses over all of them out."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import torch

from pipeline_pkg.data.frames import Frame
from pipeline_pkg.data.parse import Parse
from pipeline_pkg.data.punctuation import attach_punctuation
from pipeline_pkg.data.settings import Decoder
from pipeline_pkg.data.words import is_punctuation
from pipeline_pkg.grounding.sentence import Sentence
from pipeline_pkg.models.parser import parse
from pipeline_pkg.models.storage import load_grounder, load_parser, read_settings
from pipeline_pkg.readers.captions import MAX_CHARACTERS


def word_positions(tokens: Sequence[str]) -> list[int]:
    return [i for i, token in enumerate(tokens) if token.strip() and not is_punctuation(token)]


class TextParser:
    def __init__(self, folder: Path, device: torch.device, with_frames: bool = False) -> None:
        self.parser, self._grounder = (
            load_parser(folder, device),
            load_grounder(folder, with_frames),
        )
        self._language = read_settings(folder)["language"]

    def tokenise(self, line: str) -> list[str]:
        # spaCy's time grows with the square of a token's length.
        return self._tokeniser(line) if len(line) <= MAX_CHARACTERS else line.split()

    def sentence(self, tokens: Sequence[str], frame: Frame | None = None) -> Sentence:
        return self._grounder.ground([tokens[index] for index in word_positions(tokens)], frame)

    def parse(
        self,
        lines: Sequence[Sequence[str]],
        frames: Sequence[Frame | None] | None = None,
        decoder: Decoder | None = None,
        priors: bool | None = None,
    ) -> list[Parse]:
        sentences = list(map(self.sentence, lines, frames or [None] * len(lines)))
        return [
            attach_punctuation(found, word_positions(tokens), len(tokens))
            for tokens, found in zip(
                lines, parse(self.parser, sentences, decoder, priors), strict=True
            )
        ]

    @cached_property
    def _tokeniser(self) -> Callable[[str], list[str]]:
        from pipeline_pkg.readers.tokeniser import make_tokeniser

        return make_tokeniser(self._language)
