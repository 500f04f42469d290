"""Every config key, with its type. config.yaml holds the defaults."""

from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    StringConstraints,
)

from pipeline_pkg.base.settings import (
    MAX_TOKENS,
    Architecture,
    Decoder,
    Heads,
    Parsing,
    ProtocolName,
    Training,
)
from pipeline_pkg.io.text import known_encoding

SPLITS = ("train", "dev", "test")


def _as_list(value: Any) -> Any:
    """Accept `a,b` and a lone value, as typed on a command line, and drop repeats."""
    if isinstance(value, str):
        value = [item.strip() for item in value.split(",") if item.strip()]
    items = value if isinstance(value, list) else [value]
    return [item for index, item in enumerate(items) if item not in items[:index]]


def _as_paths(value: Any) -> Any:
    """A path may have a comma in it."""
    return [value] if isinstance(value, str) else value or []


def _as_code(value: Any) -> Any:
    """In YAML, the code of Norwegian reads as false."""
    return "no" if value is False else value.lower() if isinstance(value, str) else value


Listed = BeforeValidator(_as_list)
Count = Annotated[int, Field(ge=1)]
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$")]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class TrainingFiles(Section):
    captions: str | None
    frames: str | None


class HeldOutFiles(Section):
    captions: str | None
    frames: str | None
    trees: str | None
    dependencies: str | None


class CaptionColumns(Section):
    image_id: str | None
    caption: str | None
    split: str | None


class RatingColumns(Section):
    word: str | None
    score: str | None


class Data(Section):
    folder: str | None
    source: Literal["demo", "download"]
    text: Annotated[list[str], BeforeValidator(_as_paths)]
    examples: Annotated[list[str], BeforeValidator(_as_paths)]
    translations: Annotated[list[str], BeforeValidator(_as_paths)]
    glosses: Annotated[list[str], BeforeValidator(_as_paths)]
    dictionary: str | None
    tag_map: str | None
    scores: str | None
    tiers: str | None
    format: str | None
    tokenized: bool
    letters: Annotated[str, AfterValidator(lambda marks: "".join(marks.split()))]
    split_sentences: bool
    encoding: Annotated[str, AfterValidator(known_encoding)]
    ratings: str | None
    train: TrainingFiles
    dev: HeldOutFiles
    test: HeldOutFiles
    images: str | None
    features: str | None
    columns: CaptionColumns
    ratings_columns: RatingColumns
    ratings_scale: Annotated[list[FiniteFloat], Listed, Field(min_length=2, max_length=2)] | None
    hold_out: Annotated[float, Field(gt=0, lt=1)] | None
    gold_punctuation: bool
    raise_adpositions: bool | None


class Vision(Section):
    model: str
    inventory: str | None
    shard_size: Count


class Pin(Section):
    commit: str
    path: str
    blob: Annotated[str, StringConstraints(pattern="^[0-9a-f]{40}$")]


class Download(Section):
    url: str
    files: dict[str, list[Pin]]
    treebank_url: str
    treebank: dict[str, Pin]


class Treebank(Section):
    train: str
    dev: str
    test: str


class Minimalist(Section):
    experiments: Annotated[list[Annotated[int, Field(ge=1, le=4)]], Listed, Field(min_length=1)]
    alpha: Annotated[FiniteFloat, Field(ge=1e-3)]
    treebank: Treebank
    from_text: bool


class Vectors(Section):
    pretrained: str | None
    dimensions: Annotated[int, Field(ge=2, le=2048)]
    epochs: Count
    window: Count


class Cues(Section):
    direction: Literal["auto", "initial", "final"]
    punctuation: bool | Literal["auto"]


class Encoder(Section):
    model: str
    precision: Literal["auto", "float32"]
    shard_size: Count


class LargeText(Section):
    encoded_tokens: Annotated[int, Field(ge=MAX_TOKENS)] | None
    shard_size: Count


class Transfer(Section):
    networks: str | None
    encoder: bool
    rounds: Annotated[int, Field(ge=0, le=20)]
    captions: bool | None


class Treebanks(Section):
    folder: str
    field: str | None
    leave_out: Annotated[list[str], Listed]
    networks: Annotated[int, Field(ge=1, le=20)]
    tokens: Count
    further_tokens: Count
    caption_tokens: Count
    encoded_tokens: Count
    phrases: str | None
    scored: Name


class Evaluation(Section):
    decoders: Annotated[list[Decoder], Listed]
    priors: Annotated[list[bool], Listed]
    protocol: ProtocolName
    max_words: Annotated[int, Field(ge=2)] | Literal["all"] | None


class Sweep(Section):
    key: str | None
    values: Annotated[list[Any], Listed]


class Members(Section):
    of: Name
    size: Annotated[int, Field(ge=2, le=100)]


class Recipe(Section):
    """What an experiment changes. Its sections are checked once they are merged."""

    extends: Name | None = None
    ensemble: Members | None = None
    teacher: Name | None = None
    control: Name | None = None
    also_without_priors: bool | None = None
    model: dict[str, Any] = {}
    training: dict[str, Any] = {}
    parsing: dict[str, Any] = {}
    transfer: dict[str, Any] = {}
    priors: dict[str, dict[str, Any] | None] = {}


class Config(Section):
    format_version: int
    preset: str | None
    out: str
    families: Annotated[
        list[Literal["captions", "minimalist", "cues", "languages", "bundle", "published"]],
        Listed,
        Field(min_length=1),
    ]
    experiments: Annotated[list[Name], Listed, Field(min_length=1)]
    seeds: Annotated[list[Annotated[int, Field(ge=0, lt=2**31)]], Listed, Field(min_length=1)]
    splits: Annotated[list[Literal["dev", "test"]], Listed]
    language: Annotated[str, StringConstraints(pattern="^[a-z]{2,3}$"), BeforeValidator(_as_code)]
    device: Literal["auto", "cpu", "cuda"]
    gpus: Count
    gpu_partition: str | None
    code: Annotated[list[str], BeforeValidator(_as_paths)]
    data: Data
    download: Download
    concreteness: Literal["norms", "estimated", "siblings", "auto"]
    vision: Vision
    vocabulary_size: Annotated[int, Field(ge=2)]
    vectors: Vectors
    cues: Cues
    heads: Heads
    encoder: Encoder
    corpus: LargeText
    transfer: Transfer
    treebanks: Treebanks
    model: Architecture
    training: Training
    parsing: Parsing
    evaluation: Evaluation
    sweep: Sweep
    minimalist: Minimalist
    recipes: dict[Name, Recipe]
