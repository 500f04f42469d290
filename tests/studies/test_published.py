"""The docs' tables, against the committed results and the rules that build them."""

import json
import re
import subprocess
import sys

import pytest

from pipeline_pkg.studies import docs
from pipeline_pkg.studies.catalogue import STUDIES
from pipeline_pkg.studies.tables.catalogue import TABLES
from pipeline_pkg.studies.tables.stage import read_figures
from tests.running import CHECKOUT

SHOWN = [pair for page in docs.PAGES for pair in docs.BLOCK.findall(page.read_text())]


def snakemake(folder, *arguments):
    command = [sys.executable, "-m", "snakemake", "--directory", folder, *arguments]
    return subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)


@pytest.mark.parametrize(("name", "shown"), SHOWN, ids=dict(SHOWN))
def test_a_table_in_the_docs_is_the_committed_result(name, shown):
    assert shown == docs.committed(name), "Run `make docs`, and edit no table by hand."


def test_every_table_whose_results_are_committed_is_shown_once():
    built = {path.stem for path in docs.COMMITTED.iterdir()}
    assert built <= STUDIES.keys()
    expected = [name for name, table in TABLES.items() if built.issuperset(table.studies)]
    assert sorted(name for name, _ in SHOWN) == sorted(expected)


def test_a_result_has_its_commit_and_config_and_no_path():
    for row in read_figures(docs.COMMITTED.iterdir()).rows:
        assert re.fullmatch("[0-9a-f]{7,}", row["commit"])
        assert json.loads(row["config"]) and not re.search(r'"/\w', row["config"])


def test_a_table_rebuilt_from_nothing_is_the_committed_one(tmp_path):
    result = snakemake(
        tmp_path, "table_mg_generated", "--config", f"data={tmp_path}", "gpu_partition=null"
    )
    assert result.returncode == 0, result.stderr
    built = (tmp_path / "results/published/table_mg_generated.md").read_text()
    assert built.partition("<sub>")[0] == docs.committed("table_mg_generated").partition("<sub>")[0]


@pytest.mark.slow
def test_a_dry_run_plans_every_table(tmp_path, shared):
    result = snakemake(tmp_path, "published", "--dry-run", "--config", f"data={shared / 'data'}")
    planned = re.findall(r"results/published/(table_\w+)\.md", result.stdout + result.stderr)
    assert result.returncode == 0 and set(planned) == TABLES.keys()
