"""The settings of one experiment, and the limits on input. config.yaml has the defaults."""

from dataclasses import MISSING, dataclass, field
from typing import Any, ClassVar, Literal

Decoder = Literal["viterbi", "mbr", "joint"]
ProtocolName = Literal["su", "shi", "kim", "ud"]
Heads = Literal["content", "function"]
Predicts = Literal["both", "constituents", "dependencies"]

# The chart's memory grows with the cube of the length.
MAX_WORDS = 64
# The most that the parser reads, punctuation included
MAX_TOKENS = 250
# A longer sentence is cut at white space alone, as spaCy would take too long over it.
MAX_CHARACTERS = 10_000
# How much of a corpus it counts: about the most that it has met in training
SAMPLE_TOKENS = 100_000
NO_ENCODER = "none"
# A run's saved settings, and what stands in a config file for the folder that it is in
SETTLED_CONFIG, HERE = "run-config.yaml", "{here}"
# What most models have seen, besides their text
NO_TREE = "no tree"


def bounded(default: Any = MISSING, **bounds: float) -> Any:
    """Declare a field with the bounds that pydantic holds it to."""
    return field(default=default, metadata=bounds)


class Strict:
    __pydantic_config__: ClassVar[Any] = {"extra": "forbid", "allow_inf_nan": False}


@dataclass(frozen=True, kw_only=True)
class Architecture(Strict):
    nonterminals: int = bounded(ge=1, le=64)
    preterminals: int = bounded(ge=1, le=128)
    dimensions: int = bounded(ge=2, le=2048)
    latent_dimensions: int = bounded(ge=0, le=2048)
    encoder_dimensions: int = bounded(ge=1, le=2048)
    vocabulary_size: int | None = bounded(ge=2)
    grammar: bool
    ratings: bool
    kind: str
    predicts: Predicts
    images: bool


@dataclass(frozen=True, kw_only=True)
class Training(Strict):
    epochs: int = bounded(ge=1)
    max_sentences: int | None = bounded(ge=1)
    batch_size: int = bounded(ge=1, le=1024)
    learning_rate: float = bounded(gt=0)
    cooldown: float = bounded(ge=0, le=1)
    beta1: float = bounded(ge=0, lt=1)
    max_gradient_norm: float = bounded(gt=0)
    first_max_length: int | None = bounded(ge=2, le=MAX_WORDS)
    max_length: int = bounded(ge=2, le=MAX_WORDS)
    select: Literal["likelihood", "gold_f1", "last"]
    checks: int = bounded(ge=1)
    dev_sentences: int = bounded(ge=1)
    threads: int | Literal["auto"]
    captions: Literal["all", "framed"]
    lean: float = bounded(ge=0, le=20)
    latent_from: float = bounded(ge=0, lt=1)
    sampled_words: int | None = bounded(ge=1)

    def __post_init__(self) -> None:
        if self.threads != "auto" and self.threads < 1:
            raise ValueError("threads must be auto, or a number from 1 up")

    def length_limit(self, epoch: int) -> int:
        """Return the most words that a sentence may have in an epoch, counted from 0."""
        return min((self.first_max_length or self.max_length) + epoch, self.max_length)


@dataclass(frozen=True)
class Parsing(Strict):
    decoder: Decoder
    priors: bool


@dataclass(frozen=True)
class Prior(Strict):
    weight: float = bounded(1.0, ge=-100, le=100)
    placement: Literal["root", "rule"] = "rule"
    fade_from: float = bounded(1.0, ge=0, le=1)
    fade_until: float = bounded(1.0, ge=0, le=1)
    fade_to: float = bounded(1.0, ge=0, le=1)

    def weight_at(self, progress: float) -> float:
        """Return the weight when a share of training is done. It fades in a straight line."""
        if progress >= self.fade_until:
            return self.weight * self.fade_to
        if progress <= self.fade_from:
            return self.weight
        faded = (progress - self.fade_from) / (self.fade_until - self.fade_from)
        return self.weight * (1 - faded * (1 - self.fade_to))


@dataclass(frozen=True)
class Experiment(Strict):
    model: Architecture
    training: Training
    parsing: Parsing
    priors: dict[str, Prior]
