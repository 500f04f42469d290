"""The treebanks that the presets `cues` and `languages` read."""

from pathlib import Path

from pipeline_pkg.base.errors import InputError, unknown
from pipeline_pkg.config.inputs import in_folder
from pipeline_pkg.config.schema import Config
from pipeline_pkg.io.treebanks import BENCHMARK, PHRASES, SOURCE, TARGET, Treebank, list_treebanks


def sources(config: Config) -> dict[str, Treebank]:
    return _chosen(config, [SOURCE])


def scored(config: Config) -> dict[str, Treebank]:
    """Return the treebanks that are scored, each with its scored file first."""
    found = _chosen(config, [TARGET, BENCHMARK, PHRASES], is_needed=not small(config, TARGET))
    for name, treebank in found.items():
        treebank.files.sort(key=lambda path: not _is_scored(config, path))
        if not _is_scored(config, treebank.files[0]):
            raise InputError(
                f"{name} has no {config.treebanks.scored} file. Add one, or leave it out."
            )
    return found


def _is_scored(config: Config, path: Path) -> bool:
    return path.name.partition(".")[0].endswith(config.treebanks.scored)


def small(config: Config, role: str) -> dict[str, Treebank]:
    """Return the small languages of a role. Their folder may be absent."""
    return _kept(config, _small(config), [role])


def _small(config: Config) -> dict[str, Treebank]:
    folder = in_folder(config, config.treebanks.field, "treebanks.field")
    return list_treebanks(folder) if folder and folder.is_dir() else {}


def _chosen(config: Config, roles: list[str], is_needed: bool = True) -> dict[str, Treebank]:
    folder = in_folder(config, config.treebanks.folder, "treebanks.folder") or Path()
    found = list_treebanks(folder) if is_needed or folder.is_dir() else {}
    phrases = PHRASES in roles and in_folder(config, config.treebanks.phrases, "treebanks.phrases")
    bracketed = list_treebanks(phrases, ".trees") if phrases and phrases.is_dir() else {}
    for name, treebank in bracketed.items():
        found[f"{name}-{PHRASES}"] = treebank._replace(role=PHRASES)
    known = [*found, *_small(config)]
    for name in config.treebanks.leave_out:
        if not any(name in _names(other) for other in known):
            raise unknown("treebank or language to leave out", name, known)
    if not (kept := _kept(config, found, roles)) and is_needed:
        raise InputError(
            f"{folder} has no {roles[0]} treebank. Give a folder of CoNLL-U files for each, and "
            "its role in index.tsv."
        )
    return kept


def _kept(config: Config, found: dict[str, Treebank], roles: list[str]) -> dict[str, Treebank]:
    """Keep the treebanks of some roles, less those that are left out by name or by language."""
    return {
        name: treebank
        for name, treebank in found.items()
        if treebank.role in roles and not _names(name) & set(config.treebanks.leave_out)
    }


def _names(treebank: str) -> set[str]:
    return {treebank, treebank.partition("_")[0]}
