"""A checked config, and what it asks the workflow to build."""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import asdict
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from pipeline_pkg.base.errors import InputError, unknown
from pipeline_pkg.base.settings import NO_TREE, Predicts
from pipeline_pkg.base.user_code import allowing, file_of
from pipeline_pkg.base.validation import validate
from pipeline_pkg.config import inputs, treebanks
from pipeline_pkg.config.beside import Beside
from pipeline_pkg.config.recipes import resolve
from pipeline_pkg.config.schema import Config
from pipeline_pkg.config.sweep import Point, expand
from pipeline_pkg.config.transfer import NeuralParsers
from pipeline_pkg.grammar.kinds import LEXICALISED, LIGHT, ORACLE, TRANSFER
from pipeline_pkg.grammar.priors.catalogue import FRAMED, OUTSIDE, RATED
from pipeline_pkg.io.grounding.inventory import DEFAULT_INVENTORY, inventory_files
from pipeline_pkg.io.reading import format_of, has_comments
from pipeline_pkg.io.records import Request, tiers_in
from pipeline_pkg.io.treebanks import SOURCE, TARGET
from pipeline_pkg.store.networks import read_description

# With two seeds, each agrees with the other equally.
SEEDS_FOR_AGREEMENT = 3


class Run(NamedTuple):
    experiment: str
    seed: int
    split: str
    decoder: str
    priors: bool


class Plan:
    """The experiments of a config, the files that they read, and the parses that are scored."""

    # How many of the user's sentences are learnt as gold. The workflow reads their files to tell.
    taken = 0

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.config = config = validate(Config, values)
        self.systems = resolve(config)
        self.readers = NeuralParsers(config, self.systems)
        self.text, self.examples = (inputs.listed(config, key) for key in ("text", "examples"))
        self.code = [Path(file).expanduser() for file in config.code]
        self.scores = inputs.in_folder(config, config.data.scores, "data.scores")
        self.beside = Beside.of(config)
        self.photographs = inputs.in_folder(config, config.data.images, "data.images")
        self.features = inputs.in_folder(config, config.data.features, "data.features")
        self.experiments = self._all() if "all" in config.experiments else config.experiments
        if "captions" not in config.families:
            self.experiments = []
        self.sources = treebanks.sources(config) if "cues" in config.families else {}
        is_scoring = "languages" in config.families
        self.corpora = treebanks.scored(config) if is_scoring else {}
        self.small_sources = treebanks.small(config, SOURCE) if self.sources else {}
        self.small_targets = treebanks.small(config, TARGET) if is_scoring else {}
        self.treebank = inputs.treebank_files(config)
        for name in config.experiments if is_scoring else self.experiments:
            if name not in self.systems:
                raise unknown("experiment", name, self.systems)
        self.swept: dict[str, Point] = {}
        if config.sweep.key is not None or config.sweep.values:
            self.systems, self.experiments, self.swept = expand(
                config, self.systems, self.experiments
            )
            self.readers = NeuralParsers(config, self.systems)
        first = self.with_models()[:1]
        # Whether corpus.conllu has the neural parser's labels
        self.is_labelled = bool(self.text and first and self.readers.behind(first[0]))
        self.other_shards = self.readers.other_shards(self.text) if self.is_labelled else 0
        self.light = self._add_light(first[0]) if self.other_shards else None
        for run in self.runs():
            if run.decoder == "viterbi" and self.systems[run.experiment].ensemble:
                raise InputError(
                    f"{run.experiment} is an ensemble, which has no single best derivation. "
                    "Use the decoder joint or mbr in place of viterbi."
                )
        for run in [*self.runs(), *map(self.parse_of_text, self.with_models())]:
            system = self.systems[run.experiment]
            if system.kind in (TRANSFER, LIGHT) and not (run.priors or system.is_trained()):
                raise InputError(
                    f"{run.experiment} has no grammar to parse without priors. For transfer, add "
                    "--set model.grammar=true."
                )
        if config.minimalist.from_text and not self.is_labelled:
            raise InputError(
                "--minimalist learns from the tags and heads that transfer gives a text. Give "
                "--text FILE, and put transfer first in any --experiments."
            )
        inventory = inputs.in_folder(config, config.vision.inventory, "vision.inventory")
        self.inventory = inventory_files(inventory or DEFAULT_INVENTORY)
        if self.experiments:
            self._check_files()
            self.beside.check(self.text)
            self._check_grounding()
            self._check_parser()
            self.code_of(*self.experiments)

    def _add_light(self, teacher: str) -> str:
        """Return the experiment that parses the rest of a large text, and add it if need be."""
        for name in self.experiments:
            if self.systems[name].kind == LIGHT:
                return name
        if LIGHT not in self.systems or self.systems[LIGHT].kind != LIGHT:
            raise InputError(
                "The text is large, but the recipe light is of another kind. Rename that recipe, "
                "or set corpus.encoded_tokens to null."
            )
        self.systems[LIGHT] = self.systems[LIGHT]._replace(teacher=teacher)
        self.experiments = [*self.experiments, LIGHT]
        return LIGHT

    def given(self, name: str) -> Path | None:
        return inputs.locate(self.config, name)

    def file(self, name: str) -> Path | None:
        """Return the file that stages read, which for a held-out split is not the user's own."""
        split, _, kind = name.partition("_")
        if kind == "captions" and self.is_held_out(split):
            return Path(self.config.out, "data", "split", f"{name}.parquet")
        if kind == "frames" and self.is_held_out(split):
            return self.given(name) or self.given("train_frames")
        return self.given(name)

    def captions(self, split: str) -> list[Path]:
        """Return the files of a split's sentences. With none, they are its gold files' words."""
        if split == "train" and self.text:
            return self.text
        return list(filter(None, [self.file(f"{split}_captions")]))

    def is_held_out(self, split: str) -> bool:
        """Say whether a split is a part of the file of training captions."""
        is_cut = self.config.data.hold_out is not None and not self.text
        return is_cut and (
            split == "train" or not (self.given(f"{split}_captions") or self.has_gold(split))
        )

    def concreteness(self) -> str:
        """Return where the ratings come from: norms, estimated or siblings."""
        if self.config.concreteness != "auto":
            return self.config.concreteness
        if self.file("ratings"):
            return "norms"
        return "estimated" if self._has_images() else "siblings"

    def _all(self) -> list[str]:
        """List what the inputs allow, and for captions only what downloads no encoder.

        A recipe that chooses its checkpoint by gold trees has to be asked for.
        """
        allowed = ("last", "likelihood", self.config.training.select)
        return [
            name
            for name, system in self.systems.items()
            if not self._lacks(name)
            and (self.text or not self._readers([name]))
            and system.settings.training.select in allowed
        ]

    def _built_from(self, names: Iterable[str]) -> list[str]:
        """Return some experiments, and all whose models they need."""
        return [
            part
            for name in names
            for part in [name, *self._built_from(self.systems[name].sources())]
        ]

    def lineage(self, names: Iterable[str]) -> set[str]:
        """Return some experiments, and every recipe that they are made from."""
        found = set(self._built_from(name for name in names if name in self.systems))
        parents = {recipe.extends for name in found if (recipe := self.config.recipes.get(name))}
        return found | (self.lineage(filter(None, parents)) if any(parents) else set())

    def _readers(self, names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self.readers.of, self._built_from(names)))))

    def readers_in_use(self) -> list[str]:
        return self._readers(self.experiments)

    def code_of(self, *names: str) -> list[Path]:
        """Return the user's files that some experiments run."""
        systems = map(self.systems.__getitem__, self._built_from(names))
        with allowing(self.code):
            return sorted({file_of(name) for system in systems for name in system.users_names()})

    def has_prior(self, name: str, priors: Set[str]) -> bool:
        """Say whether an experiment, or one that it is built from, has any of some priors."""
        return any(
            priors & self.systems[n].settings.priors.keys() for n in self._built_from([name])
        )

    def grounding_of(self, name: str) -> dict[str, bool]:
        """Say whether an experiment's grammar reads ratings and frames. A user's code may."""
        is_users = bool(self.code_of(name))
        return {
            "ratings": self.has_ratings() and (is_users or self.has_prior(name, RATED)),
            "frames": self.has_frames() and (is_users or self.has_prior(name, FRAMED)),
        }

    def has_frames(self) -> bool:
        return bool(self.photographs or self.file("train_frames"))

    def has_ratings(self) -> bool:
        return self.concreteness() != "norms" or bool(self.file("ratings"))

    def _lacks(self, name: str) -> str | None:
        """Say what an experiment needs that the run does not have."""
        for system in map(self.systems.__getitem__, self._built_from([name])):
            if system.settings.model.images and not self._has_images():
                return "images. Give --images, --features or --frames"
            if FRAMED & system.settings.priors.keys() and not self.has_frames():
                return "frames, whose spans it rewards. Give --frames or --images"
            if "concreteness" in system.settings.priors and not self.has_ratings():
                return "concreteness. Give --ratings"
            if OUTSIDE & system.settings.priors.keys() and not self.scores:
                return "a table of scores. Give --scores"
        return None

    def reading(self, split: str, path: Path) -> dict[str, Any]:
        """Return how a file of a split is read. A named format is the training file's."""
        data, is_text = self.config.data, bool(self.text)
        request = Request(path, None, not is_text, data.columns.model_dump(), None)
        if split == "train":
            request = request._replace(
                is_running=data.split_sentences or (False if is_text else None),
                tiers=tiers_in(data.tiers or ""),
            )
        if data.format and (split == "train" or not format_of(request)):
            request = request._replace(format=data.format)
        # The suffix says how a file is read, so that is a setting, though the name is none.
        named = request._replace(format=format_of(request))
        return {
            key: value
            for key, value in named._asdict().items()
            if key not in ("path", *Beside._fields)
        }

    def has_evidence(self) -> bool:
        """Say whether the text may have translations, glosses or tags. Plain lines have none."""
        is_plain = self._text_formats() <= {None, "text", "brackets", "vertical", "keyed"}
        return bool(self.beside.files()) or not is_plain or self._has_comments

    @cached_property
    def _has_comments(self) -> bool:
        return any(map(has_comments, self.text))

    def has_untokenised_text(self) -> bool:
        return not self._text_formats() <= {"conllu", "brackets", "vertical", "tagged"}

    def _text_formats(self) -> set[str | None]:
        return {self.reading("train", path)["format"] for path in self.text}

    def seen(self, name: str) -> str:
        """Say what an experiment has learnt from besides its text, which tables group it by."""
        systems = map(self.systems.__getitem__, self._built_from([name]))
        readers = self._readers([name])
        uses_gold = any(
            s.kind == ORACLE or s.settings.training.select == "gold_f1" for s in systems
        )
        seen = ["your examples (supervised)"] * self.is_corrected(name)
        seen += ["other languages' trees"] * bool(readers) + ["gold trees"] * uses_gold
        seen += ["another system's scores"] * self.has_prior(name, OUTSIDE)
        seen += {
            f"the encoder {read_description(self.readers.networks(reader)).encoder}"
            for reader in readers
            if self.readers.encoder_of(reader)
        }
        return " and ".join(seen) or NO_TREE

    def is_corrected(self, name: str) -> bool:
        return bool(self.taken and self.readers.behind(name))

    def parse_of_text(self, name: str) -> Run:
        parsing = self.systems[name].settings.parsing
        return Run(name, self.config.seeds[0], "train", parsing.decoder, parsing.priors)

    def _has_images(self) -> bool:
        return bool(self.photographs or self.features or self.file("train_frames"))

    def is_mscoco(self) -> bool:
        """Say whether the gold files are the paper's."""
        data = self.config.data
        files = [getattr(data, split).trees for split in self.config.splits]
        return bool(data.folder or data.source == "download") and set(files) == {inputs.AUTO}

    def has_gold(self, split: str) -> bool:
        return bool(self.file(f"{split}_trees") or self.file(f"{split}_dependencies"))

    def runs(self) -> Iterator[Run]:
        config = self.config
        for name, seed, split in product(self.experiments, config.seeds, config.splits):
            system = self.systems[name]
            if system.kind == ORACLE and not self.file(f"{split}_trees"):
                continue
            default, without = system.settings.parsing, [False] * system.also_without_priors
            decoders = dict.fromkeys([default.decoder, *config.evaluation.decoders])
            for decoder in decoders:
                for priors in dict.fromkeys([default.priors, *without, *config.evaluation.priors]):
                    if priors or system.kind != LIGHT:
                        yield Run(name, seed, split, decoder, priors)

    def with_models(self) -> list[str]:
        return [name for name in self.experiments if self.systems[name].kind != ORACLE]

    def trained(self) -> list[str]:
        return [name for name in self.experiments if self.systems[name].is_trained()]

    def predicts(self, name: str) -> Predicts:
        system = self.systems[name]
        return (
            self.predicts(system.ensemble.of) if system.ensemble else system.settings.model.predicts
        )

    def control(self, name: str) -> str | None:
        system = self.systems[name]
        return system.control if system.is_trained() or system.ensemble else None

    def described(self) -> dict[str, dict[str, Any]]:
        """Return each experiment's full settings, for the report."""
        return {
            name: asdict(system.settings)
            | {
                "predicts": self.predicts(name),
                "control": self.control(name),
                "seen": self.seen(name),
            }
            | ({"transfer": system.transfer.model_dump()} if system.has_parser() else {})
            | {
                "ensemble": system.ensemble and system.ensemble.model_dump(),
                "teacher": system.teacher,
            }
            | ({"sweep": self.swept[name]._asdict()} if name in self.swept else {})
            for name in self.experiments
            for system in [self.systems[name]]
        }

    def input_files(self) -> list[Path]:
        kinds = ("captions", "frames", "trees", "dependencies")
        names = (
            ["train_captions"] * (not self.text)
            + ["train_frames"]
            + ["ratings"] * (self.concreteness() == "norms")
        )
        names += [f"{split}_{kind}" for split in self.config.splits for kind in kinds]
        files = [
            *self.text,
            *self.beside.files(),
            *self.examples,
            *map(self.given, names),
            self.features,
            self.scores,
            *self.code_of(*self.experiments),
        ]
        files = files if self.experiments else []
        return list(dict.fromkeys(filter(None, [*files, *self.treebank.values()])))

    def illustrations(self) -> Path | None:
        """Return the data folder's photographs, of which the report may show one."""
        return Path(self.config.data.folder, "photos") if self.config.data.folder else None

    def compared_by_agreement(self) -> list[str]:
        if len(self.config.seeds) < SEEDS_FOR_AGREEMENT or not self.file("dev_captions"):
            return []
        return [name for name in self.trained() if self.systems[name].kind == LEXICALISED]

    def _check_files(self) -> None:
        config = self.config
        systems = map(self.systems.__getitem__, self._built_from(self.experiments))
        selections = {system.settings.training.select for system in systems if system.is_trained()}
        splits = ["train", *config.splits]
        if selections - {"last"} or self.compared_by_agreement():
            splits.append("dev")
        inputs.require(config, "ratings", optional=True)
        for split in splits:
            optional = split != "train" and (self.is_held_out(split) or self.has_gold(split))
            if split != "train" or not self.text:
                inputs.require(config, f"{split}_captions", optional)
            inputs.require(config, f"{split}_frames", optional=True)
        for split, kind in product(config.splits, ["trees", "dependencies"]):
            inputs.require(config, f"{split}_{kind}", optional=True)
            needed = {"kim": "trees", "ud": "dependencies"}.get(config.evaluation.protocol)
            if kind == needed and self.has_gold(split) and not self.file(f"{split}_{kind}"):
                flag = inputs.FLAGS[f"{split}_{kind}"]
                raise InputError(
                    f"The protocol {config.evaluation.protocol} scores {kind}. Give {flag}."
                )
        for path in self.text:
            if not path.is_file():
                raise InputError(f"{path} is not a file. Correct --text or data.text.")
        format_of(Request(Path("-"), config.data.format))
        if self.text and (self.photographs or self.features):
            raise InputError("Text names no images. Give --captions in place of --text.")
        if "gold_f1" in selections:
            inputs.require(config, "dev_trees", optional=False)
        if self.scores and not self.scores.is_file():
            raise InputError(f"{self.scores} is not a file. Correct --scores or data.scores.")
        vectors = config.vectors.pretrained
        if vectors and not Path(vectors).is_file():
            raise InputError(f"{vectors} does not exist. Correct vectors.pretrained.")

    def _check_parser(self) -> None:
        for reader in self.readers_in_use():
            self.readers.check(reader)
        for name in self.experiments:
            if self.systems[name].kind == LIGHT and not self.readers.behind(name):
                raise InputError(
                    f"{name} learns from the neural parser. Make transfer its teacher."
                )
        for path in self.examples:
            if not path.is_file():
                raise InputError(f"{path} is not a file. Correct --examples or data.examples.")
        if self.examples and not any(map(self.readers.behind, self.experiments)):
            raise InputError("Only the neural parser takes examples. Add --experiments transfer.")

    def _check_grounding(self) -> None:
        for path in [self.features, *(self.inventory if self.photographs else [])]:
            if path and not path.is_file():
                raise InputError(f"{path} does not exist. Correct --features or --inventory.")
        if (scale := self.config.data.ratings_scale) and scale[0] == scale[1]:
            raise InputError("The ratings' scale needs two different numbers, as in 1,7.")
        for name in self.experiments:
            if lacking := self._lacks(name):
                raise InputError(f"{name} needs {lacking}.")
        if self.concreteness() == "estimated" and not self._has_images():
            raise InputError(
                "To estimate concreteness, give --images, --features or --frames. With image ids "
                "alone, set concreteness=siblings."
            )
