"""The docs' commands and Python examples, run on the demo.

A pipeline run is only planned, as a dry run. Commands that need a model download, a cluster or
conda, and the benchmark, have their arguments checked.
"""

import re
import shlex
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from pipeline_pkg.api import training
from pipeline_pkg.cli import main, settling
from pipeline_pkg.config.inputs import _FOLDER_LAYOUT, MADE_FILES
from tests.io.test_interlinear import FLEX
from tests.parser.treebank import as_conllu, demo_trees
from tests.running import CHECKOUT, run_command

PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/**/*.md")), CHECKOUT / "CHANGELOG.md"]
# Its commands are run for real, in tests/workflow/test_guide.py.
GUIDE = CHECKOUT / "docs/guides/treebank.md"
TRANSFER = "mine/models/transfer/1"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.fixture
def workplace(demo_run, tmp_path, monkeypatch):
    """A folder with the files that the docs name."""
    demo = shutil.copytree(demo_run, tmp_path / "out") / "data/demo"
    places = {f"DIR/{place}": MADE_FILES[name] for name, place in _FOLDER_LAYOUT.items()}
    treebanks = [f"DIR/partut/en_partut-ud-{split}.conllu" for split in ("train", "dev", "test")]
    treebanks += [f"DIR/treebanks/{name}/test.conllu" for name in ("fi", "ko_gsd", "nl", "eu")]
    treebanks += ["gold.conllu", "deps.conllu", "treebank.conllu"]
    places |= dict.fromkeys(treebanks, "dev_deps.conllx")
    places |= dict.fromkeys(
        ["gold.txt", "trees.txt", "wsj-train.trees", "wsj-test.trees"], "dev_trees.txt"
    )
    for place, name in (places | {"captions.csv": "dev_captions.tsv"}).items():
        (tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(demo / name, tmp_path / place)
    (tmp_path / "corrected.conllu").write_text(as_conllu(demo_trees("dev")[:3]))
    (tmp_path / "DIR/treebanks/index.tsv").write_text("name,role\neu,target\n")
    for name in ("captions.txt", "corpus.txt"):
        (tmp_path / name).write_text("A girl holds a kite.\n")
    (tmp_path / "text.txt").write_text("pula nemi\n")
    (tmp_path / "english.txt").write_text("The goat sleeps.\n")
    (tmp_path / "words.tsv").write_text("word\ttag\npula\tn\n")
    own = CHECKOUT / "docs/guides/extending.md"
    (tmp_path / "mine.py").write_text(blocks(own, "python")[0])
    (tmp_path / "mine.yaml").write_text(blocks(own, "yaml")[0])
    (tmp_path / "story.flextext").write_text(FLEX)
    (tmp_path / "photos").mkdir()
    Image.new("RGB", (4, 4)).save(tmp_path / "photos/1.jpg")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run_groundgram(words, command, folder):
    ours = words[: words.index("--")] if "--" in words else words
    if ">" in words:
        status, output, errors = command(*words[:-2])
        (folder / words[-1]).write_text(output)
    elif words[0] in ("label", "bench"):
        status, errors = main._parser().parse_args(words).command != words[0], ""
    elif {"slurm", "conda"} & set(words):
        status, errors = not settling.settle(main._parser().parse_args(ours)).experiments, ""
    elif words[0] == "run":
        result = run_command(*ours, "--", "--dry-run", *words[len(ours) + 1 :])
        status, errors = result.returncode, result.stderr
    else:
        status, _, errors = command(*words)
    assert not status, f"{words}: {errors}"


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "sh") and p != GUIDE], ids=lambda page: page.name
)
def test_commands(page, workplace, command, request):
    for line in "".join(blocks(page, "sh")).splitlines():
        if f"--model {TRANSFER}" in line:
            request.getfixturevalue("encoder")
            shutil.copytree(CHECKOUT / "tests/fixtures/v2/models/transfer", workplace / TRANSFER)
        program, *words = shlex.split(line, comments=True)
        if program == "echo":
            (workplace / "input").write_text(words[0])
            program, *words = words[2:]
            words.append("input")
        if program == "groundgram":
            run_groundgram(words, command, workplace)
            # No run wrote the stand-in, so the next one would refuse to replace it.
            shutil.rmtree(workplace / TRANSFER, ignore_errors=True)
        elif program == "snakemake":
            words = [str(CHECKOUT / w) if w.startswith("workflow/") else w for w in words]
            options = ["--dry-run", "--snakefile", CHECKOUT / "Snakefile", *words]
            subprocess.run([sys.executable, "-m", "snakemake", *options], check=True)
        elif program == "make":
            subprocess.run(["make", "--dry-run", "--directory", CHECKOUT, *words], check=True)
        else:
            assert line in ("source .venv/bin/activate", 'pip install ".[vision]"')


def test_python_examples(workplace, capsys, monkeypatch):
    run_workflow = training._run

    def plan_only(arguments):
        run_workflow([*arguments, "--", "--dry-run"])
        shutil.copytree("out/models/groundgram/1", TRANSFER)

    monkeypatch.setattr(training, "_run", plan_only)
    for page in ("reference/python", "reference/charts", "guides/minimalist"):
        for block in blocks(CHECKOUT / f"docs/{page}.md", "python"):
            exec(block, {})
    assert "kite" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]
