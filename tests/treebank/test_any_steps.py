"""Whatever a user does to a folder, and whenever its run is killed, no edit is lost."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random

import pytest

from tests.running import run_command
from tests.treebank.folder import Folder, blocks, edit, save

LINES = [
    f"{who} {verb} {what} ."
    for who in ("We", "They")
    for verb in ("saw", "fed")
    for what in ("hens", "goats")
]
STEPS = ["edit", "edit", "add_example", "replace_text", "kill", "rerun"]
RARE_TAGS = ["SYM", "INTJ", "X"]


class Killed(BaseException):
    pass


class User:
    """Takes steps, and remembers each cell that it has written."""

    def __init__(self, folder, random):
        self.folder, self.random, self.cells, self.notes = folder, random, {}, count()
        self.replace_text()
        self.rerun()

    def edit(self):
        sentences = self.folder.sentences()
        place, word = self.random.randrange(len(sentences)), self.random.randrange(4)
        cells = {"lemma": f"lemma{next(self.notes)}"}
        if self.random.random() < 0.7:
            # A tag that is typed over the same one is no edit.
            others = [tag for tag in RARE_TAGS if tag != sentences[place].tags[word]]
            cells["upos"] = self.random.choice(others)
        if self.random.random() < 0.4 and sentences[place].heads[word] >= 0:
            cells["deprel"] = "vocative"
        edit(self.folder.corpus, place, word + 1, **cells)
        self.cells |= {(sentences[place].text, word, name): cell for name, cell in cells.items()}

    def add_example(self):
        labels = zip(self.random.choice(LINES).split(), [2, 0, 2, 2], strict=True)
        rows = [f"{n}\t{form}\t_\t_\t_\t_\t{h}\t_\t_\t_" for n, (form, h) in enumerate(labels, 1)]
        path = self.folder.out.parent / f"{next(self.notes)}.conllu"
        self.folder.examples.append(save(path, ["\n".join(rows)]))

    def replace_text(self):
        """The new file is older than all that was made from the last."""
        self.folder.text[0].write_text("\n".join(self.random.sample(LINES, 5)))
        os.utime(self.folder.text[0], (0, 0))

    def kill(self):
        left, replace = count(self.random.randrange(14), -1), Path.replace

        def until_killed(path, target):
            if next(left) <= 0:
                raise Killed
            return replace(path, target)

        with pytest.MonkeyPatch.context() as patch, suppress(Killed):
            patch.setattr(Path, "replace", until_killed)
            self.rerun()

    def rerun(self):
        self.folder.run()

    def check_nothing_is_lost(self):
        kept = [*self.folder.sentences(), *self.folder.sentences("outside.conllu")]
        for (text, word, name), cell in self.cells.items():
            assert cell in [getattr(s.tokens[word], name) for s in kept if s.text == text]

    def clean_copy(self):
        """Return a new folder with only the inputs, of which the edited sentences are some."""
        clean = Folder(self.folder.out.with_name("clean"), *self.folder.text)
        clean.examples = self.folder.examples
        for name in ("corpus.conllu", "outside.conllu"):
            if (path := self.folder.out / name).exists():
                save(clean.out / name, [block for block in blocks(path) if "\tlemma" in block])
        return clean


@pytest.mark.parametrize("seed", range(25))
def test_the_stages_lose_no_edit_and_end_as_a_clean_run(tmp_path, seed):
    user = User(Folder(tmp_path / "out", tmp_path / "a.txt"), Random(seed))
    for step in user.random.choices(STEPS, k=14):
        getattr(user, step)()
        user.check_nothing_is_lost()
    clean = user.clean_copy().run()
    user.rerun()
    user.check_nothing_is_lost()
    assert blocks(clean.corpus) == blocks(user.folder.corpus)
    assert clean.lessons.read_bytes() == user.folder.lessons.read_bytes()
    assert [s.text for s in clean.sentences()] == clean.text[0].read_text().splitlines()


class UserOfTheCommand(User):
    def options(self, folder):
        given = ["--text", *folder.text, "--examples", *folder.examples, "--out", folder.out]
        return ["run", *given, "--encoder", "none", "--set", "transfer.rounds=0", "--cores", "1"]

    def rerun(self, folder=None):
        result = run_command(*self.options(folder or self.folder), "--", "corpus.conllu")
        assert result.returncode == 0, result.stderr

    def kill(self):
        command = [sys.executable, "-m", "pipeline_pkg", *self.options(self.folder)]
        with subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL) as run:
            time.sleep(self.random.uniform(1, 12))
            os.killpg(run.pid, signal.SIGKILL)


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
def test_the_command_loses_no_edit_and_ends_as_a_clean_run(tmp_path, seed):
    user = UserOfTheCommand(Folder(tmp_path / "out", tmp_path / "a.txt"), Random(seed))
    for step in ["edit", *user.random.sample([*STEPS[:-1], "kill"], 6)]:
        getattr(user, step)()
        user.check_nothing_is_lost()
    user.rerun(clean := user.clean_copy())
    user.rerun()
    user.check_nothing_is_lost()
    assert blocks(clean.corpus) == blocks(user.folder.corpus)
    weights = "models/transfer/1/reader/weights.safetensors"
    assert (clean.out / weights).read_bytes() == (user.folder.out / weights).read_bytes()
