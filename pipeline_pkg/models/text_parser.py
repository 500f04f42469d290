"""A stored model on new text: tokens with punctuation in, parses over all of them out."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import torch

from pipeline_pkg.artifacts.grounding import read_concreteness, read_dice
from pipeline_pkg.artifacts.text import read_language
from pipeline_pkg.core.frames import Frame
from pipeline_pkg.core.parse import Parse
from pipeline_pkg.core.punctuation import attach_punctuation, word_positions
from pipeline_pkg.core.sentence import Sentence
from pipeline_pkg.core.settings import MAX_CHARACTERS, NO_ENCODER, Decoder
from pipeline_pkg.grounding.grounder import Grounder
from pipeline_pkg.models.storage import load_parser


class TextParser:
    def __init__(
        self,
        folder: Path,
        device: torch.device,
        with_frames: bool = False,
        encoder: str | None = None,
    ) -> None:
        """`encoder` replaces the one that the model names: a folder, or none."""
        self.parser = load_parser(folder, device)
        if encoder and self.parser.reader:
            self.parser.reader.use_encoder(None if encoder.lower() == NO_ENCODER else encoder)
        files = self.parser.files
        self._grounder = Grounder(
            read_language(files["language"]),
            read_concreteness(files["ratings"]),
            read_dice(files["dice"]) if with_frames else {},
        )

    def tokenise(self, line: str) -> list[str]:
        # spaCy's time grows with the square of a token's length.
        return self._tokeniser(line) if len(line) <= MAX_CHARACTERS else line.split()

    def sentence(self, tokens: Sequence[str], frame: Frame | None = None) -> Sentence:
        words = [tokens[index] for index in word_positions(tokens)]
        return self._grounder.ground(words, frame)._replace(tokens=tokens)

    def parse(
        self,
        lines: Sequence[Sequence[str]],
        frames: Sequence[Frame | None] | None = None,
        decoder: Decoder | None = None,
        priors: bool | None = None,
    ) -> list[Parse]:
        sentences = list(map(self.sentence, lines, frames or [None] * len(lines)))
        pairs = zip(lines, self.parser.parse(sentences, decoder, priors), strict=True)
        return [attach_punctuation(found, word_positions(line), len(line)) for line, found in pairs]

    @cached_property
    def _tokeniser(self) -> Callable[[str], list[str]]:
        from pipeline_pkg.formats.tokeniser import make_tokeniser

        return make_tokeniser(self.parser.language)
