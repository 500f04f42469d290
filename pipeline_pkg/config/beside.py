"""The files that go with a text: its translations, glosses, dictionary and map of tags."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.config.inputs import in_folder, listed
from pipeline_pkg.config.schema import Config


class Beside(NamedTuple):
    translations: list[Path]
    glosses: list[Path]
    dictionary: Path | None
    tag_map: Path | None

    @classmethod
    def of(cls, config: Config) -> "Beside":
        data = config.data
        return cls(
            listed(config, "translations"),
            listed(config, "glosses"),
            in_folder(config, data.dictionary, "data.dictionary"),
            in_folder(config, data.tag_map, "data.tag_map"),
        )

    def files(self) -> list[Path]:
        return [*self.translations, *self.glosses, *filter(None, [self.dictionary, self.tag_map])]

    def check(self, text: Sequence[Path]) -> None:
        for name, value in self._asdict().items():
            flag, paths = (
                f"--{name.replace('_', '-')}",
                value if isinstance(value, list) else [value],
            )
            if value and not text:
                raise InputError(f"{flag} goes with a text. Give --text, or leave it out.")
            if value is paths and len(paths) not in (0, len(text)):
                raise InputError(
                    f"{flag} names {len(paths)} files, and --text {len(text)}. Give one for each, "
                    "in the same order."
                )
            for path in (path for path in paths if path and not path.is_file()):
                raise InputError(f"{path} is not a file. Correct {flag} or data.{name}.")
