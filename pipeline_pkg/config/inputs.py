"""Where each input file is. Inputs are named `ratings`, or SPLIT_KIND, as in `dev_trees`."""

from pathlib import Path
from typing import Any

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.settings import NO_ENCODER
from pipeline_pkg.config.schema import SPLITS, Config

AUTO, FOLDER = "auto", "{folder}"

_HELD_OUT = {
    "captions": "captions.tsv",
    "frames": "frames.tsv",
    "trees": "trees.txt",
    "dependencies": "deps.conllx",
}
_SPLIT_FILES = {
    "train_captions": "train_captions.tsv.gz",
    "train_frames": "train_frames.tsv.gz",
} | {
    f"{split}_{kind}": f"{split}_{name}" for split in SPLITS[1:] for kind, name in _HELD_OUT.items()
}
# The files that the workflow makes itself, under OUT/data/SOURCE, when no folder is given
MADE_FILES = _SPLIT_FILES | {"ratings": "ratings.tsv"}
_FOLDER_LAYOUT = {name: f"mscoco/{file}" for name, file in _SPLIT_FILES.items()} | {
    "ratings": "concreteness/Concreteness_ratings_Brysbaert_et_al_BRM.txt"
}
FLAGS = {"train_captions": "--captions", "ratings": "--ratings"} | {
    f"{split}_{kind}": f"--{split}-{flag}"
    for split in SPLITS[1:]
    for kind, flag in {"captions": "captions", "trees": "trees", "dependencies": "deps"}.items()
}


def config_key(name: str) -> str:
    return f"data.{name.replace('_', '.')}"


def locate(config: Config, name: str) -> Path | None:
    split, _, kind = name.partition("_")
    value = getattr(getattr(config.data, split), kind, None) if kind else config.data.ratings
    folder = config.data.folder
    if value == AUTO and folder:
        return Path(folder, _FOLDER_LAYOUT[name]).expanduser()
    if value == AUTO:
        return made_file(config, config.data.source, name)
    return in_folder(config, value, config_key(name))


def in_folder(config: Config, value: str | None, key: str) -> Path | None:
    """Resolve a path that may start with the data folder."""
    if value is None:
        return None
    if value.startswith(FOLDER):
        if not config.data.folder:
            raise InputError(f"{key} is inside the data folder. Give it with --data.")
        value = config.data.folder + value.removeprefix(FOLDER)
    return Path(value).expanduser()


def listed(config: Config, key: str) -> list[Path]:
    """Resolve the paths of a key of `data` that has several."""
    return [in_folder(config, path, f"data.{key}") or Path() for path in getattr(config.data, key)]


def made_file(config: Config, source: str, name: str) -> Path:
    return Path(config.out, "data", source, MADE_FILES[name])


def require(config: Config, name: str, optional: bool) -> None:
    """Refuse an input that is needed but absent."""
    path, key = locate(config, name), config_key(name)
    flag = f" with {FLAGS[name]}" if name in FLAGS else ""
    flag += " or --text" * (name == "train_captions")
    if path is None and not optional:
        raise InputError(f"{key} is null, but this run needs it. Name a file{flag}.")
    if path and path != made_file(config, config.data.source, name) and not path.is_file():
        given = "--data" if config.data.folder else FLAGS.get(name, "--frames")
        remedy = f"Correct {given} or {key}" + ", or set that key to null" * optional
        raise InputError(f"{path} does not exist. {remedy}.")


def anchored(config: Config) -> Config:
    """Make the input paths absolute, so that they hold in another working directory."""

    def absolute(value: str | None) -> str | None:
        if value is None or value == AUTO or value.startswith(FOLDER):
            return value
        return str(Path(value).expanduser().absolute())

    values = config.model_dump()
    data, vectors = values["data"], values["vectors"]
    places: list[tuple[Any, Any]] = [(data, "folder"), (data, "ratings"), (vectors, "pretrained")]
    places += [(data, "images"), (data, "features"), (values["vision"], "inventory")]
    places += [(values["minimalist"]["treebank"], split) for split in SPLITS]
    places += [(values["transfer"], "networks"), (values["treebanks"], "folder")]
    for section in (values["vision"], values["encoder"]):
        if section["model"].lower() != NO_ENCODER and Path(section["model"]).expanduser().is_dir():
            places.append((section, "model"))
    places += [
        (values["treebanks"], "phrases"),
        *(
            (data[key], i)
            for key in ("text", "examples", "translations", "glosses")
            for i in range(len(data[key]))
        ),
        *((data, key) for key in ("dictionary", "tag_map", "scores")),
        *((values["code"], i) for i in range(len(config.code))),
        (values["treebanks"], "field"),
    ]
    changes = (recipe["transfer"] for recipe in values["recipes"].values())
    places += [(keys, "networks") for keys in changes if isinstance(keys.get("networks"), str)]
    for section, key in places + [(data[split], kind) for split in SPLITS for kind in data[split]]:
        section[key] = absolute(section[key])
    return Config.model_validate(values)


def treebank_files(config: Config) -> dict[str, Path]:
    """Return the treebank's splits, if a Minimalist Grammar experiment needs them."""
    if "minimalist" not in config.families or not {3, 4} & set(config.minimalist.experiments):
        return {}
    files = {}
    for split in SPLITS if 3 in config.minimalist.experiments else ("train", "test"):
        value, key = getattr(config.minimalist.treebank, split), f"minimalist.treebank.{split}"
        if value == AUTO and not config.data.folder:
            files[split] = Path(config.out, "data", "partut", f"{split}.conllu")
            continue
        value = f"{FOLDER}/partut/en_partut-ud-{split}.conllu" if value == AUTO else value
        files[split] = path = in_folder(config, value, key) or Path()
        if not path.is_file():
            raise InputError(f"{path} does not exist. Correct --data or {key}.")
    return files
