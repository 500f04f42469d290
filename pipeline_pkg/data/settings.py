"""The settings of one experiment. docs/configuration.md explains each.

These are plain dataclasses, so that training needs no validation library. The workflow checks
the config against their types, and against the bounds in their fields' metadata.
"""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

Decoder = Literal["viterbi", "mbr", "joint"]
Predicts = Literal["both", "constituents", "dependencies"]

# The chart's memory grows with the cube of the length.
MAX_WORDS = 64


def bounded(default: Any, **bounds: float) -> Any:
    return field(default=default, metadata=bounds)


class Strict:
    __pydantic_config__: ClassVar[Any] = {"extra": "forbid", "allow_inf_nan": False}


@dataclass(frozen=True)
class Architecture(Strict):
    """The defaults are the sizes in the paper."""

    nonterminals: int = bounded(15, ge=1, le=64)
    preterminals: int = bounded(20, ge=1, le=128)
    dimensions: int = bounded(300, ge=2, le=2048)
    latent_dimensions: int = bounded(64, ge=0, le=2048)
    encoder_dimensions: int = bounded(128, ge=1, le=2048)
    vocabulary_size: int | None = bounded(None, ge=2)
    grammar: bool = True
    ratings: bool = True
    kind: str = "lpcfg"
    predicts: Predicts = "both"
    images: bool = False


@dataclass(frozen=True)
class Training(Strict):
    epochs: int = bounded(1, ge=1)
    max_sentences: int | None = bounded(None, ge=1)
    batch_size: int = bounded(16, ge=1, le=1024)
    learning_rate: float = bounded(5e-4, gt=0)
    cooldown: float = bounded(0.0, ge=0, le=1)
    beta1: float = bounded(0.75, ge=0, lt=1)
    max_gradient_norm: float = bounded(3.0, gt=0)
    first_max_length: int = bounded(20, ge=2, le=MAX_WORDS)
    max_length: int = bounded(20, ge=2, le=MAX_WORDS)
    select: Literal["likelihood", "gold_f1", "last"] = "likelihood"
    checks: int = bounded(4, ge=1)
    dev_sentences: int = bounded(1000, ge=1)
    threads: int = bounded(2, ge=1)
    captions: Literal["all", "framed"] = "all"


@dataclass(frozen=True)
class Parsing(Strict):
    decoder: Decoder = "mbr"
    priors: bool = True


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
    model: Architecture = Architecture()
    training: Training = Training()
    parsing: Parsing = Parsing()
    priors: dict[str, Prior] = field(default_factory=dict)

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "Experiment":
        """Undo `dataclasses.asdict`."""
        return cls(
            Architecture(**values["model"]),
            Training(**values["training"]),
            Parsing(**values["parsing"]),
            {name: Prior(**prior) for name, prior in values["priors"].items()},
        )
