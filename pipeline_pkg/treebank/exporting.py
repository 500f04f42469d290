"""Write the master copy out: as a repository of UD, and for FLEx and ELAN."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import digest, write_lines
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.drafts import is_vouched_for
from pipeline_pkg.doc.words import printable
from pipeline_pkg.io.analysed import documents
from pipeline_pkg.io.conllu import read_conllu, read_corrected
from pipeline_pkg.io.elan_writer import eaf
from pipeline_pkg.io.flex_writer import flextext
from pipeline_pkg.io.text import UTF_8, decoding_as
from pipeline_pkg.treebank.master import CORPUS
from pipeline_pkg.treebank.release import MISSING, README, SPLITS, Metadata, keys_of, repository
from pipeline_pkg.treebank.validation import remaining

UD = "ud"
# In the folder that is written to: the digest of each file as it was written
_WRITTEN, _LIST = ".exported.json", "validation.txt"
_SHOWN = 8


def export(
    out: Path, to: Path, formats: Collection[str], about: Metadata, other: str
) -> Iterator[str]:
    """Yield what the user should know. `other` is the language of the glosses and translations."""
    sentences = [s for s in read_corrected(out / CORPUS, UTF_8) if s.tokens]
    checked, files = list(_checked(sentences)), dict[str, str]()
    if UD in formats:
        if not checked:
            raise InputError(
                f"No sentence of {out / CORPUS} is checked, and only those go to UD. Correct some, "
                "or mark them `# checked = yes`, or give --format flextext eaf."
            )
        parser = sentences[0].comment("labelled_by") or "a model"
        files = repository(
            checked, len(sentences) - len(checked), parser, about, _splits(to, about)
        )
    if "flextext" in formats:
        files["corpus.flextext"] = flextext(sentences, about.code, other)
    date = datetime.fromtimestamp((out / CORPUS).stat().st_mtime, UTC).isoformat(timespec="seconds")
    for at, (name, part) in enumerate(documents(sentences) if "eaf" in formats else (), 1):
        stem = re.sub(r"[^\w-]+", "_", name.partition(".")[0])[:60] or "corpus"
        is_taken = f"{stem}.eaf".casefold() in map(str.casefold, files)
        files[f"{stem}{f'.{at}' * is_taken}.eaf"] = eaf(part, date)
    yield from _write(to, files, [about.file(split) for split in SPLITS if UD in formats])
    if UD in formats:
        yield f"Checked sentences, which went to UD: {len(checked):,} of {len(sentences):,}."
        yield from _still_to_do(to, about)


def _checked(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """A document starts at its first checked sentence."""
    for _, part in documents(sentences):
        opening = [line for line in part[0].comments if line.startswith("# newdoc")]
        for at, sentence in enumerate(filter(is_vouched_for, part)):
            is_moved = not at and sentence is not part[0]
            yield sentence._replace(comments=[*opening * is_moved, *sentence.comments])


def _splits(to: Path, about: Metadata) -> dict[str, str]:
    with decoding_as(UTF_8):
        return {
            key: split
            for split in SPLITS
            for path in [to / about.file(split)]
            for sentence in (read_conllu(path) if path.is_file() else ())
            for key in keys_of(sentence)
        }


def _write(to: Path, files: Mapping[str, str], splits: Collection[str]) -> Iterator[str]:
    """Replace no file that someone else wrote or changed. A split that has emptied is removed."""
    written = {}
    with suppress(OSError, ValueError, TypeError):
        written = dict(json.loads((to / _WRITTEN).read_bytes()))
    names = list(dict.fromkeys([*files, *splits]))
    theirs = [n for n in names if (to / n).exists() and digest(to / n) not in written.get(n, ())]
    for name in (name for name in theirs if not name.endswith((".md", ".txt"))):
        raise InputError(
            f"{to / name} was changed since it was exported, or is not ours, and would be "
            f"replaced. Move it, or choose another --to. Corrections belong in {CORPUS}."
        )
    ours = [name for name in files if name not in theirs]
    # Both digests count until the files are written, so that a kill leaves none looking changed.
    for name in ours:
        before = [digest(to / name)] * (to / name).exists()
        written[name] = [*before, sha256(files[name].encode()).hexdigest()]
    write_lines(to / _WRITTEN, [json.dumps(written, indent=1)])
    for name in names:
        if name in ours:
            write_lines(to / name, [files[name].removesuffix("\n")])
            yield f"Wrote {to / name}"
        elif name in theirs:
            yield f"Kept your own {to / name}. Bring any figures in it up to date."
        else:
            (to / name).unlink(missing_ok=True)


def _still_to_do(to: Path, about: Metadata) -> Iterator[str]:
    paths = [path for split in SPLITS if (path := to / about.file(split)).exists()]
    lines, shown = list(map(printable, remaining(paths, about.code))), 0
    yield from _write(to, {_LIST: "".join(f"{line}\n" for line in lines)}, ())
    for line in lines:
        shown = shown + 1 if line.startswith(" ") else 0
        if shown <= _SHOWN:
            yield line if shown < _SHOWN else f"  The whole list is in {to / _LIST}"
    if MISSING.encode() in (readme := to / about.folder / README).read_bytes():
        yield f"Fill in each {MISSING} of {readme}."
