"""What a run has written, and from what. By that it knows what is stale, and what is not its own.

Each output has a record in OUT/records: the digest of each of its files, and a signature of the
code, the settings and the inputs that made it. No name or time of a file is part of that.
"""

import json
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pipeline_pkg.base.files import digest, digest_of, write_lines

RECORDS = "records"
# Where a run keeps what is only of use on this machine
SCRATCH = ".snakemake/groundgram"
# In there: the settings to save, once nothing speaks against the run, and why one was refused
PENDING, REFUSAL = "pending.yaml", "refusal.txt"
_NOT_WORK = (".snakemake_timestamp", ".DS_Store")
# A file that has just changed could change again within the same tick of the clock.
_SETTLED_SECONDS = 2


class Record(NamedTuple):
    signature: str
    files: dict[str, str]  # by their places in the output, which may be one file
    watched: dict[str, str]  # the user's files that the job keeps up, as it left them


class Records:
    """The records of one results folder."""

    def __init__(self, out: Path) -> None:
        self.out, self._cache = out, out / SCRATCH / "digests.json"
        self._known: dict[str, str] = {}
        self._used: dict[str, str] = {}
        with suppress(OSError, ValueError):
            self._known = json.loads(self._cache.read_bytes())

    def read(self, output: Path) -> Record | None:
        with suppress(OSError, ValueError, TypeError):
            return Record(**json.loads(self._place(output).read_bytes()))
        return None

    def write(self, output: Path, record: Record) -> None:
        write_lines(self._place(output), [json.dumps(record._asdict(), indent=1)])

    def contents(self, path: Path) -> dict[str, str]:
        files = sorted(path.rglob("*")) if path.is_dir() else [path]
        kept = (file for file in files if file.is_file() and file.name not in _NOT_WORK)
        return {str(file.relative_to(path)): self.digest(file) for file in kept}

    def watched(self, names: Iterable[str]) -> dict[str, str]:
        return {name: digest_of(self.contents(self.out / name)) for name in names}

    def changes(self, output: Path) -> list[Path]:
        """Return the files of an output that no run wrote, or that have been edited since."""
        written = record.files if (record := self.read(output)) else {}
        return [
            output / name for name, now in self.contents(output).items() if written.get(name) != now
        ]

    def digest(self, file: Path) -> str:
        """Return a file's. It is read again only if its inode has changed, as any write does."""
        status = file.stat()
        key = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        found = self._used.get(key) or self._known.get(key) or digest(file)
        if time.time() - status.st_ctime > _SETTLED_SECONDS:
            self._used[key] = found
        return found

    def keep_digests(self) -> None:
        write_lines(self._cache, [json.dumps(self._used)])

    def _place(self, output: Path) -> Path:
        return self.out / RECORDS / f"{output.relative_to(self.out)}.json"


def signature(
    stage: str,
    inputs: Mapping[str, str | Sequence[str]],
    contents: Callable[[Path], dict[str, str]],
) -> str:
    """Return a digest of a job: its stage with its settings and code, and what its inputs hold."""
    return digest_of(
        [stage, [(name, list(map(contents, paths_of(inputs[name])))) for name in sorted(inputs)]]
    )


def paths_of(files: str | Sequence[str]) -> list[Path]:
    return [Path(files)] if isinstance(files, str) else list(map(Path, files))
