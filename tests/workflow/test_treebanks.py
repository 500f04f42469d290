"""The presets that read a folder of treebanks."""

import re
from itertools import chain

import pandas as pd
import pytest

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.io.conllu_writer import conllu
from pipeline_pkg.io.treebanks import list_treebanks
from pipeline_pkg.store.model import CARD
from pipeline_pkg.store.networks import BUNDLED, read_description
from tests.parser.small_language import GLOSSES, GOLD, TRANSLATIONS
from tests.parser.treebank import as_conllu, demo_trees
from tests.running import jobs_in, run_command

TREEBANKS = {
    "aa_one": "source",
    "aa_two": "source",
    "bb_one": "source",
    "cc_one": "target",
    "dd_one": "benchmark",
}


@pytest.fixture
def data(tmp_path):
    for name in [*TREEBANKS, "ee_own"]:
        (folder := tmp_path / "treebanks" / name).mkdir(parents=True)
        for file, split in {"train": "dev", "test": "test"}.items():
            (folder / f"{file}.conllu").write_text(as_conllu(demo_trees(split)[:60]))
    rows = [f"{name}\t{role}\tCC BY 4.0\n" for name, role in TREEBANKS.items()]
    (tmp_path / "treebanks/index.tsv").write_text("".join(["name\trole\tlicence\n", *rows]))
    return tmp_path


def test_only_sources_train_the_networks_and_a_language_can_be_left_out(data):
    options = ["--preset", "cues", "--data", data, "--set", "treebanks.leave_out=aa"]
    result = run_command("run", *options, "--out", data / "out", "--", "-n")
    output = result.stdout + result.stderr
    assert set(re.findall(r"treebanks/(\w+)/", output)) == {"bb_one", "ee_own"}
    assert jobs_in(output)["cue_fit"] == 7


def test_the_index_names_a_treebank_in_any_case_or_by_its_file(data):
    (data / "treebanks/my text.conllu").touch()
    (data / "treebanks/index.tsv").write_text("Name;Role\nCC_One;Target\nmy text.conllu;target\n")
    found = list_treebanks(data / "treebanks")
    assert [name for name, treebank in found.items() if treebank.role == "target"] == [
        "cc_one",
        "my_text",
    ]


def test_a_misspelt_name_in_the_index_is_refused(data):
    (data / "treebanks/index.tsv").write_text("name\trole\ncc_oen\ttarget\n")
    with pytest.raises(InputError, match=r"index.tsv, line 2: .*cc_oen"):
        list_treebanks(data / "treebanks")


def test_the_bundled_networks_are_small_and_have_seen_sources_alone(shared):
    found = [list_treebanks(shared / "data" / name).items() for name in ("treebanks", "field")]
    scored = {name.partition("_")[0] for name, t in chain(*found) if t.role != "source"}
    sources, card = read_description(BUNDLED).sources, (BUNDLED / CARD).read_text()
    assert set(sources) == {name for name, treebank in chain(*found) if treebank.role == "source"}
    assert not scored & {name.partition("_")[0] for name in sources}
    assert all(name in card for name in sources)
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) < 15 * 10**6


@pytest.mark.slow
def test_rebuilt_networks_score_a_target(data):
    small = ["treebanks.networks=1", "treebanks.tokens=60000", "treebanks.leave_out=aa,dd"]
    small += ["training.max_sentences=100", "treebanks.caption_tokens=5000"]
    small += ["treebanks.further_tokens=30000"]
    common = [
        "--data",
        data,
        "--encoder",
        "none",
        *(part for setting in small for part in ("--set", setting)),
    ]
    result = run_command("run", "--preset", "cues", *common, "--out", data / "a")
    assert result.returncode == 0, result.stderr
    assert "| bb_one | CC BY 4.0 |" in (data / "a/cues/card.md").read_text()
    chosen = ["--experiments", "transfer", "--set", f"transfer.networks={data / 'a/cues'}"]
    result = run_command("run", "--preset", "languages", *common, *chosen, "--out", data / "b")
    assert result.returncode == 0, result.stderr
    table = pd.read_parquet(data / "b/languages.parquet")
    table = table.query("experiment == 'transfer'")
    assert list(table.condition) == ["plain", "enciphered", "unseen"]
    assert table.das.iloc[0] == table.das.iloc[1] and table.das.min() > 75
    assert (data / "b/report/tables/target_das.md").is_file()


@pytest.mark.slow
def test_small_languages_are_trained_on_and_scored_with_each_kind_of_evidence(data, encoder):
    blocks = [
        conllu(
            sentence.with_tokens(
                [
                    token.noting("Gloss", gloss)
                    for token, gloss in zip(sentence.tokens, row, strict=True)
                ]
            ).with_comment("translation", translation)
        )
        for sentence, row, translation in zip(GOLD, GLOSSES, TRANSLATIONS, strict=True)
    ]
    for name in ("ff_one", "gg_one", "hh_one"):
        (folder := data / "field" / name).mkdir(parents=True)
        (folder / "dev.conllu").write_text("".join(blocks[:60]))
        (folder / "test.conllu").write_text("".join(blocks[60:]))
    (data / "field/index.tsv").write_text("name\trole\nhh_one\ttarget\n")
    small = {"networks": 1, "tokens": 20000, "further_tokens": 10000, "caption_tokens": 2000}
    small |= {"encoded_tokens": 600, "leave_out": "aa,dd,ee"}
    common = ["--data", data, *(f"--set=treebanks.{key}={value}" for key, value in small.items())]
    result = run_command("run", "--preset", "cues", *common, "--out", data / "a")
    assert result.returncode == 0, result.stderr
    description = read_description(data / "a/cues")
    assert description.sources == ["bb_one", "ff_one", "gg_one"] and description.translator
    # The small languages need no large one beside them.
    common += ["--experiments", "transfer", "--out", data / "b", "--set", "treebanks.folder=absent"]
    common += ["--set", "treebanks.leave_out=ff"]
    result = run_command("run", "--preset", "languages", *common)
    assert result.returncode == 0, result.stderr
    assert (data / "b/report/tables/small_las.md").is_file()
    las = pd.read_parquet(data / "b/small_languages.parquet").set_index("condition").las
    assert las.examples > las.translations > las.words + 5 and las.glosses > las.words + 5
    assert las.shuffled == pytest.approx(las.words, abs=2)
