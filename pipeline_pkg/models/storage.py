"""The model folder: JSON, safetensors and Parquet, none of which can run code."""

import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from pipeline_pkg import __version__
from pipeline_pkg.data.files import atomic
from pipeline_pkg.data.kinds import LEXICALISED
from pipeline_pkg.data.settings import Experiment, Parsing
from pipeline_pkg.data.words import Language, Vocabulary
from pipeline_pkg.errors import InputError
from pipeline_pkg.grounding.alignment import read_dice
from pipeline_pkg.grounding.concreteness import read_concreteness
from pipeline_pkg.grounding.sentence import Grounder
from pipeline_pkg.models.baseline import Baseline, make_baseline
from pipeline_pkg.models.network import Network
from pipeline_pkg.models.parser import Ensemble, LexicalisedParser, Parser
from pipeline_pkg.priors.catalogue import needs_statistics
from pipeline_pkg.priors.statistics import Statistics

FORMAT_VERSION = 1
SETTINGS, WEIGHTS = "settings.json", "weights.safetensors"
CPU = torch.device("cpu")


def save_model(
    folder: Path,
    parser: LexicalisedParser | Baseline,
    tables: Mapping[str, Path],
    language: str,
    seed: int,
) -> None:
    """Write a model, with a copy of each artifact in `tables` as NAME.parquet."""
    with atomic(folder) as partial:
        partial.mkdir()
        for name, path in tables.items():
            shutil.copyfile(path, partial / f"{name}.parquet")
        if parser.network is not None and parser.experiment.model.grammar:
            save_weights(parser.network, partial / WEIGHTS)
        experiment, kind = asdict(parser.experiment), parser.experiment.model.kind
        _write_settings(partial, kind=kind, language=language, seed=seed, experiment=experiment)


def save_ensemble(folder: Path, members: Sequence[Path], defaults: Parsing) -> None:
    with atomic(folder) as partial:
        for index, member in enumerate(members):
            shutil.copytree(member, _member(partial, index))
        language = read_settings(members[0])["language"]
        _write_settings(
            partial, kind="ensemble", language=language, size=len(members), parsing=asdict(defaults)
        )


def save_weights(network: nn.Module, path: Path) -> None:
    # Copies, because cuDNN keeps an LSTM's weights in one shared buffer.
    weights = {
        name: tensor.cpu().clone()
        for name, tensor in network.state_dict().items()
        if not name.startswith("matcher.")
    }
    with atomic(path) as partial:
        partial.write_bytes(save(weights))


def load_weights(network: nn.Module, path: Path) -> None:
    try:
        network.load_state_dict(load_file(path))
    except (OSError, SafetensorError, RuntimeError) as error:
        raise _damaged(path) from error


def read_settings(folder: Path) -> dict[str, Any]:
    path = folder / SETTINGS
    if not path.is_file():
        raise InputError(
            f"{folder} is not a model: it has no {SETTINGS}. Name a folder such as "
            "OUT/models/EXPERIMENT/SEED."
        )
    try:
        settings = json.loads(path.read_bytes())
        if settings["format_version"] > FORMAT_VERSION:
            raise InputError(f"{folder} is in a newer format than this one. Upgrade groundgram.")
    except (ValueError, KeyError, TypeError) as error:
        raise _damaged(path) from error
    if not {"kind", "language"} <= settings.keys():
        raise _damaged(path)
    return settings


def load_parser(folder: Path, device: torch.device = CPU) -> Parser:
    settings = read_settings(folder)
    if settings["kind"] == LEXICALISED:
        return load_lexicalised(folder, device)
    if settings["kind"] != "ensemble":
        return _load_baseline(folder, device)
    try:
        indices, defaults = range(settings["size"]), Parsing(**settings["parsing"])
    except (KeyError, TypeError) as error:
        raise _damaged(folder / SETTINGS) from error
    return Ensemble([load_parser(_member(folder, index), device) for index in indices], defaults)


def load_lexicalised(folder: Path, device: torch.device = CPU) -> LexicalisedParser:
    try:
        experiment = Experiment.from_dict(read_settings(folder)["experiment"])
        has_cues = needs_statistics(experiment.priors)
    except (KeyError, TypeError) as error:
        raise _damaged(folder / SETTINGS) from error
    vocabulary = Vocabulary.read(folder / "vocabulary.parquet")
    network = None
    if experiment.model.grammar:
        network = Network(experiment.model, len(vocabulary))
        load_weights(network, folder / WEIGHTS)
        network.to(device).eval()
    statistics = Statistics.read(folder / "statistics.parquet") if has_cues else None
    return LexicalisedParser(experiment, vocabulary, network, statistics)


def _load_baseline(folder: Path, device: torch.device) -> Baseline:
    settings, vocabulary = read_settings(folder), Vocabulary.read(folder / "vocabulary.parquet")
    try:
        experiment = Experiment.from_dict(settings["experiment"])
        model = make_baseline(experiment, vocabulary, settings["seed"])
    except (KeyError, TypeError) as error:
        raise _damaged(folder / SETTINGS) from error
    if experiment.model.grammar:
        load_weights(model, folder / WEIGHTS)
    return model.to(device).eval()


def load_grounder(folder: Path, with_frames: bool) -> Grounder:
    if read_settings(folder)["kind"] == "ensemble":
        return load_grounder(_member(folder, 0), with_frames)
    return Grounder(
        Language.read(folder / "language.parquet"),
        read_concreteness(folder / "ratings.parquet"),
        read_dice(folder / "dice.parquet") if with_frames else {},
    )


def _member(folder: Path, index: int) -> Path:
    return folder / "members" / str(index)


def _write_settings(folder: Path, **settings: Any) -> None:
    header = {"format_version": FORMAT_VERSION, "groundgram": __version__}
    (folder / SETTINGS).write_text(json.dumps(header | settings, indent=2) + "\n", encoding="utf-8")


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is missing, cut short or damaged. Copy or train the model again.")
