"""`make docs`: take rebuilt studies into a checkout, and write the docs' tables from them."""

import re
import shutil
import sys
from pathlib import Path

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.config.bundle import WORKFLOW_ROOT
from pipeline_pkg.studies.gathering import UNCOMMITTED
from pipeline_pkg.studies.tables.catalogue import TABLES, lines_of
from pipeline_pkg.studies.tables.stage import read_figures

COMMITTED = WORKFLOW_ROOT / "docs/studies"
PAGES = [WORKFLOW_ROOT / "README.md", WORKFLOW_ROOT / "docs/results.md"]
BLOCK = re.compile(r"^<!-- (table_\w+) -->\n(.*?)^<!-- end -->$", re.MULTILINE | re.DOTALL)


def committed(name: str) -> str:
    """Return a table's Markdown, from the committed studies."""
    figures = read_figures(COMMITTED / f"{study}.parquet" for study in TABLES[name].studies)
    return "".join(f"{line}\n" for line in lines_of(name, figures))


def main(out: Path) -> None:
    rebuilt = sorted(out.glob("published/studies/*.parquet"))
    for path in rebuilt:
        if any(commit.endswith(UNCOMMITTED) for commit in read_figures([path]).each("commit")):
            raise SystemExit(f"{path} is from code that is not committed. Commit, and build again.")
    COMMITTED.mkdir(exist_ok=True)
    for path in rebuilt:
        shutil.copyfile(path, COMMITTED / path.name)
    for page in PAGES:
        text = page.read_text("utf-8")
        text = BLOCK.sub(lambda old: f"<!-- {old[1]} -->\n{committed(old[1])}<!-- end -->", text)
        write_lines(page, text.splitlines())
    print(f"Studies taken from {out}: {len(rebuilt)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
