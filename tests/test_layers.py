"""Imports point down the table in docs/architecture.md."""

import re

from tests.running import CHECKOUT


def test_each_folder_imports_only_from_those_below_it():
    table = (CHECKOUT / "docs/architecture.md").read_text().split("\n\n")[2]
    rows = [re.findall(r"`(\w+)`", row.split("|")[1]) for row in table.splitlines()]
    level = {folder: index for index, row in enumerate(rows) for folder in row}
    upward = [
        (file.name, other)
        for file in CHECKOUT.glob("pipeline_pkg/*/**/*.py")
        for folder in [file.relative_to(CHECKOUT).parts[1]]
        for other in re.findall(r"(?:from|import) pipeline_pkg\.(\w+)", file.read_text())
        if other != folder and level[other] <= level[folder]
    ]
    assert len(level) > 10 and not upward
