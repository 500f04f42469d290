"""The master copy, OUT/corpus.conllu, as its user has left it.

All that a run has to know of an edit is in the edited sentence's own stamp. Only a deletion or a
new order leaves no trace there, and shows against a list of the lines that were last written.
"""

import os
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import digest, digest_of, write_lines
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.drafts import (
    CORRECTED,
    STAMP,
    SYNTAX,
    is_unstamped_draft,
    is_untouched,
    stamp_of,
    work_in,
)
from pipeline_pkg.io.conllu import read_corrected
from pipeline_pkg.io.conllu_writer import write_conllu
from pipeline_pkg.io.text import UTF_8
from pipeline_pkg.store.drafts import StoredDrafts
from pipeline_pkg.treebank.examples import with_stamp

CORPUS, OUTSIDE, LINES = "corpus.conllu", "outside.conllu", "records/lines.txt"


class Entry(NamedTuple):
    """A sentence of the master copy."""

    line: str  # of the text, that it was written for; empty if that is not stated
    letters: str  # a digest of them, with which a line's name starts
    written: Sentence | None  # as it stands; None for a draft that holds nobody's work
    is_edited: bool = False  # False for such a draft, and for an example as it was given
    is_added: bool = False  # by the user, after its line's own sentence

    @property
    def work(self) -> Sentence | None:
        """What its user has done, if there is an edit and that can be told."""
        if (
            self.written
            and self.is_edited
            and self.written.tokens
            and not is_unstamped_draft(self.written)
        ):
            return work_in(self.written)
        return None


class Master:
    """The sentences of the master copy, and the edits that have lost their lines."""

    def __init__(self, out: Path) -> None:
        self._out, self._path = out, (out / CORPUS).resolve()
        self._staged = self._path.with_name(f".{CORPUS}.next")
        self._next_lines = out / f"{LINES}.next"
        self._state = self._digests()
        self.entries, self.outside = (list(_entries(out / name)) for name in (CORPUS, OUTSIDE))
        # A kill just after the corpus was replaced leaves the new list beside the old.
        self._was_replaced = self._next_lines.is_file() and not self._staged.exists()
        lines = self._next_lines if self._was_replaced else out / LINES
        self._known = lines.read_text(UTF_8).split() if self.entries and lines.is_file() else []

    def edits(self) -> Iterator[Sentence]:
        return filter(None, (entry.work for entry in [*self.outside, *self.entries]))

    def arranged(self, lines: Sequence[str]) -> tuple[dict[str, list[Entry]], list[Entry]]:
        """Return the entries to write for each line of a text, in order, and those outside it.

        A deleted line has none. What the user has put before every line is under the empty name.
        """
        groups: dict[str, list[Entry]] = {line: [] for line in ["", *lines]}
        claimed, free = {entry.line for entry in self.entries}, defaultdict[str, list[str]](list)
        for line in reversed(lines):
            free[line.partition(".")[0]] += [line] * (line not in claimed)
        order, outside = [""], []
        for entry in self.entries:
            has_line = bool(entry.line or entry.is_added) and entry.line in groups
            if has_line or (free[entry.letters] and not entry.is_added):
                order.append(entry.line if has_line else free[entry.letters].pop())
                groups[order[-1]].append(entry)
            elif (
                entry.written
                and entry.written.comment(STAMP) is None
                and not is_unstamped_draft(entry.written)
            ):
                groups[order[-1]].append(entry._replace(is_added=True))
            elif entry.is_edited:
                outside.append(entry)
        known = set(self._known)
        for line in (line for line in lines if line not in known):
            if all(entry.is_added for entry in groups[line]):
                groups[line].insert(0, Entry(line, "", None))
        # A line that has come back gets its edits again.
        taken = {
            line for line, group in groups.items() if not group or any(e.is_edited for e in group)
        }
        for entry in reversed(self.outside):
            if entry.line in groups and entry.line not in taken:
                kept = [e for e in groups[entry.line] if e.is_edited or entry.is_added]
                groups[entry.line] = sorted([entry, *kept], key=lambda e: e.is_added)
            elif not any(
                _is_same(entry, other) for other in [*outside, *groups.get(entry.line, ())]
            ):
                outside.insert(0, entry)
        return {line: groups[line] for line in self._ordered(lines, order)}, outside

    def replace(
        self, records: Iterable[str], lines: Sequence[str], outside: Sequence[Entry]
    ) -> bool:
        """Write all three files, unless the user has saved one since. No kill can lose an edit."""
        if self._was_replaced:
            self._next_lines.replace(self._out / LINES)
        self._next_lines.unlink(missing_ok=True)
        with self._staged.open("w", encoding=UTF_8, newline="\n") as file:
            file.writelines(records)
            file.flush()
            os.fsync(file.fileno())
        write_lines(self._next_lines, lines)
        if self._digests() != self._state:
            return False
        # An edit is in its new file before it leaves its old one.
        leaving = [e for e in self.outside if not any(_is_same(e, kept) for kept in outside)]
        self._keep_outside([*leaving, *outside])
        if self._path.exists():
            shutil.copymode(self._path, self._staged)
        self._staged.replace(self._path)
        self._next_lines.replace(self._out / LINES)
        self._keep_outside(outside)
        return True

    def _keep_outside(self, entries: Sequence[Entry]) -> None:
        if len(entries) != len(self.outside) or not all(map(_is_same, entries, self.outside)):
            self.outside = list(entries)
            write_conllu(self._out / OUTSIDE, (e.written for e in entries if e.written))
            if not entries:
                (self._out / OUTSIDE).unlink()

    def _ordered(self, lines: Sequence[str], order: Sequence[str]) -> list[str]:
        """Follow the text or, if the user has moved sentences, put new lines after neighbours."""
        present = dict.fromkeys(order)
        before = [line for line in self._known if line in present]
        if list(filter(set(before).__contains__, present)) == before:
            return ["", *lines]
        following, last = defaultdict[str, list[str]](list), ""
        for line in lines:
            last = line if line in present else last
            following[last] += [line] * (line not in present)
        return [line for first in present for line in (first, *following[first])]

    def _digests(self) -> list[str]:
        return [digest(self._out / name) for name in (CORPUS, OUTSIDE)]


def line_names(text: Iterable[Sentence]) -> list[str]:
    """Name each line by its letters and, where it is repeated, by which time this is."""
    seen, names = Counter[str](), []
    for letters in (letters_of(sentence.spellings[0]) for sentence in text):
        seen[letters] += 1
        names.append(f"{letters}.{seen[letters]}" if seen[letters] > 1 else letters)
    return names


def letters_of(text: str) -> str:
    return digest_of("".join(text.split()))[:12]


def _entries(path: Path) -> Iterator[Entry]:
    stored, is_ours, is_empty = StoredDrafts(path.parent), False, True
    for sentence in read_corrected(path, UTF_8) if path.exists() else ():
        if sentence.tokens and sentence.comment(STAMP) is None and not sentence.comment(CORRECTED):
            sentence = with_stamp(sentence, stored)
        stamp, is_empty = stamp_of(sentence), False
        is_ours |= (
            bool(stamp)
            or is_unstamped_draft(sentence)
            or "groundgram" in (sentence.comment("labelled_by") or "")
        )
        line, is_edited = stamp.get("line", ""), not is_untouched(sentence)
        letters = line.partition(".")[0] or letters_of(sentence.spellings[0])
        has_work = is_edited or work_in(sentence).has(*SYNTAX)
        yield Entry(
            line,
            letters,
            sentence.without_comments("labelled_by") if has_work else None,
            is_edited,
            "added" in stamp,
        )
    if not (is_ours or is_empty):
        raise InputError(
            f"{path} was not drafted by groundgram, and this run would write there. Choose another "
            "--out, or rename the file. To learn from its trees, give it as --examples."
        )


def _is_same(one: Entry, other: Entry) -> bool:
    return bool(one.written and other.written) and one.written[:5] == other.written[:5]  # type: ignore[index]
