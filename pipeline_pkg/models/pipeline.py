"""A stored model on new text: a tokeniser, a parser, and perhaps a grammar."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import torch

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.hardware import borrowed_threads, paused_collector
from pipeline_pkg.base.settings import HERE, NO_ENCODER, SETTLED_CONFIG, Decoder, Parsing
from pipeline_pkg.base.streaming import parts
from pipeline_pkg.base.validation import validate
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.frames import Frame
from pipeline_pkg.grammar.generative import GenerativeParser
from pipeline_pkg.grammar.kinds import LIGHT, TRANSFER
from pipeline_pkg.grammar.lpcfg.parser import LexicalisedPCFG
from pipeline_pkg.grammar.storage import CPU, load_parser
from pipeline_pkg.grounding.grounder import Grounder
from pipeline_pkg.io.yaml_text import read_yaml
from pipeline_pkg.morphology.storage import read_analyser
from pipeline_pkg.parser.base import Parser
from pipeline_pkg.store.grounding import DICE, read_concreteness
from pipeline_pkg.store.model import (
    DIVISION_FILE,
    MORPHOLOGY_FILE,
    READER,
    SETTINGS,
    damaged,
    read_settings,
)
from pipeline_pkg.store.text import read_division, read_language
from pipeline_pkg.tokenise.words import Tokeniser

if TYPE_CHECKING:
    from pipeline_pkg.parser.transfer import TransferParser

# How many tokens to annotate in one call, where there are more
AT_ONCE = 300_000
# Their scores are held at once. A long sentence counts for more, as it has more.
_PART_TOKENS = 50_000
_ADD_A_GRAMMAR = "For transfer, run again with --set model.grammar=true."


class Pipeline:
    """A model, read whole from its folder, which may then change or go.

    Some charts take gradients, so its methods leave any inference mode that the caller is in.
    """

    @torch.inference_mode(False)
    def __init__(
        self, folder: Path, device: torch.device = CPU, encoder: str | None = None
    ) -> None:
        """`encoder` replaces the one that the model names: a folder, or none."""
        settings, self.folder = read_settings(folder), folder
        self.language, is_neural = settings["language"], settings["kind"] in (TRANSFER, LIGHT)
        try:
            experiment = settings.get("experiment", settings)
            self.parsing = validate(Parsing, experiment["parsing"], error=ValueError)
            has_grammar = not is_neural or experiment["model"]["grammar"]
        except (LookupError, TypeError, ValueError) as error:
            raise damaged(folder / SETTINGS, str(error) * isinstance(error, ValueError)) from error
        self.grammar = load_parser(folder, device) if has_grammar else None
        self.neural: TransferParser | None = getattr(self.grammar, "guide", None)
        if is_neural and not self.neural:
            from pipeline_pkg.parser import transfer

            self.neural = transfer.TransferParser.load(folder / READER, device)
        if self.neural and settings.get("corrected"):
            self.neural.adaptation = replace(self.neural.adaptation, corrected=True)
        self.parser: Parser = self.neural if is_neural else self.grammar  # type: ignore[assignment]
        self._choose_encoder(encoder)
        files = self.grammar.files if self.grammar else {}
        ratings = read_concreteness(files["ratings"]) if "ratings" in files else {}
        self._grounder = Grounder(read_language(files.get("language")), ratings, {})
        self._dice = DICE.table(files["dice"]) if "dice" in files else DICE.schema.empty_table()
        learnt = read_division(path if (path := folder / DIVISION_FILE).exists() else None)
        path = folder / MORPHOLOGY_FILE
        self.analyser = read_analyser(path if path.exists() else None) if self.neural else None
        self._tokenisers = [
            Tokeniser(self.language, at_spaces, settings.get("letters", ""), learnt)
            for at_spaces in (False, True)
        ]

    def prepare(
        self, sentence: Sentence, frame: Frame | None = None, tokenized: bool = False
    ) -> Sentence:
        """Tokenise a sentence, unless it has tokens, and ground it."""
        sentence = self._tokenisers[tokenized](sentence)
        grounder = self._aligner if frame else self._grounder
        return grounder.ground(sentence, frame) if self.grammar else sentence

    @torch.inference_mode(False)
    def annotate(
        self,
        sentences: Sequence[Sentence],
        decoder: Decoder | None = None,
        priors: bool | None = None,
    ) -> list[Sentence]:
        """Parse prepared sentences. Unset options are the model's."""
        decoder = decoder or self.parsing.decoder
        priors = self.parsing.priors if priors is None else priors
        parser, parses = self._parser_for(decoder, priors), list(sentences)
        sizes = [len(s.tokens) * (1 + len(s.tokens) // 100) for s in sentences]
        # A part with few lengths has few batches, and a network compiles kernels for each.
        order = sorted(range(len(sizes)), key=sizes.__getitem__)
        with self._threads():
            for part in parts(order, _PART_TOKENS, sizes.__getitem__):
                with paused_collector():
                    found = parser.annotate([sentences[at] for at in part], decoder, priors)
                for at, parse in zip(part, found, strict=True):
                    parses[at] = parse
        if not self.analyser:
            return parses
        return [self.analyser.annotate(parse, (), parse.has("feats")) for parse in parses]

    @torch.inference_mode(False)
    def posteriors(self, sentence: Sentence, priors: bool | None = None) -> Posteriors | None:
        priors = self.parsing.priors if priors is None else priors
        with self._threads():
            return self._parser_for("mbr", priors).posteriors(sentence, priors)

    @torch.inference_mode(False)
    def score(self, sentences: Sequence[Sentence]) -> list[float | None]:
        """Return each one's log probability, or None where there is none."""
        is_generative = isinstance(self.grammar, GenerativeParser)
        return self.grammar.score(sentences) if is_generative else [None] * len(sentences)  # type: ignore

    @torch.inference_mode(False)
    def surprisal(self, sentences: Sequence[Sentence]) -> list[list[float] | None]:
        """Return each word's in bits and then the end's, or None where there is no probability."""
        if isinstance(self.grammar, GenerativeParser):
            return self.grammar.surprisal(sentences)
        return [None] * len(sentences)

    def check_reads_translations(self) -> None:
        if not (self.neural and self.neural.reads_translations):
            raise InputError(
                f"{self.folder} reads no translations or glosses. That takes a model of transfer "
                "with the encoder, from this release. Leave them out, or run again for one."
            )

    def generative(self) -> GenerativeParser:
        if not (isinstance(self.grammar, GenerativeParser) and self.grammar.scores_words):
            raise InputError(
                f"{self.folder} gives words no probability. Name one trained model of the kind "
                f"lpcfg, cpcfg or vcpcfg. {_ADD_A_GRAMMAR}"
            )
        return self.grammar

    def lexicalised(self) -> LexicalisedPCFG:
        if not (isinstance(self.grammar, LexicalisedPCFG) and self.grammar.grammar):
            raise InputError(
                f"{self.folder} is not one lexicalised grammar. Name a trained model of the kind "
                f"lpcfg or, of an ensemble, one of the folders in `members`. {_ADD_A_GRAMMAR}"
            )
        return self.grammar

    @contextmanager
    def _threads(self) -> Iterator[None]:
        """The neural parser gives each of torch's threads whole batches, which is far faster."""
        with ExitStack() as stack:
            if self.neural:
                self.neural.threads = stack.enter_context(borrowed_threads())
            yield

    def _parser_for(self, decoder: Decoder, priors: bool) -> Parser:
        """Choose a parser. Only a grammar has a best derivation, or a parse without priors."""
        if not (priors or self.grammar):
            raise InputError(
                f"{self.folder} has no grammar to parse without priors. {_ADD_A_GRAMMAR}"
            )
        return (
            self.grammar if self.grammar and (decoder == "viterbi" or not priors) else self.parser
        )

    @cached_property
    def _aligner(self) -> Grounder:
        lemmas, labels, scores = self._dice.to_pydict().values()
        return replace(
            self._grounder, dice=dict(zip(zip(lemmas, labels, strict=True), scores, strict=True))
        )

    def _choose_encoder(self, encoder: str | None) -> None:
        is_none = bool(encoder and encoder.lower() == NO_ENCODER)
        if not (self.neural and self.neural.adaptation.encoder):
            if encoder and not is_none:
                raise InputError(f"{self.folder} reads no encoder. Leave out --encoder.")
        elif is_none:
            self.neural.drop_encoder()
        else:
            self.neural.encoder_copy = encoder or copy_of_encoder(self.folder)


def copy_of_encoder(model: Path) -> str | None:
    """Return the folder that a model's run read the encoder from, while it is among its results."""
    for out in model.absolute().parents[:3]:
        with suppress(InputError, LookupError, TypeError, AttributeError):
            place = read_yaml(out / SETTLED_CONFIG)["encoder"]["model"].replace(HERE, str(out))
            return place if Path(place).is_absolute() and Path(place).is_dir() else None
    return None
