"""`groundgram export`, on a folder that the stages keep up."""

from xml.etree.ElementTree import parse

import pytest

from pipeline_pkg.doc import Sentence
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.treebank.release import keys_of, split
from tests.io.test_interlinear import FLEX, read, summary
from tests.treebank.folder import Folder, edit
from tests.validity import errors_of

NAMED = ["--language", "qaa", "--name", "Goat Talk-Stories"]
REPOSITORY = "export/UD_Goat_Talk-Stories"


@pytest.fixture
def folder(tmp_path, write):
    text = FLEX.replace("I sleep.", "I &lt;sleep&gt; &amp; {so} on.")
    return Folder(tmp_path / "out", write("a.flextext", text), heads="content").run()


@pytest.fixture
def export(command, folder):
    return lambda *options: command("export", "--out", folder.out, *options)


def test_only_checked_sentences_go_to_ud_with_nothing_of_the_model(folder, export):
    edit(folder.corpus, 1, 1, upos="PRON")
    assert "No sentence" in export(*NAMED)[2] and not (folder.out / "export").exists()
    edit(folder.corpus, 1, comment="checked = yes")
    status, said, _ = export(*NAMED, "--licence", "CC BY-SA 4.0", "--genre", "spoken")
    path = folder.out / REPOSITORY / "qaa_stories-ud-test.conllu"
    assert not status and [s.text for s in read_treebank(path)] == ["Sa nemi."]
    assert not errors_of(path, level=2) and path.read_text().startswith("# newdoc id = goat\n")
    assert not any(word in path.read_text() for word in ("groundgram", "Prob", "Gloss", "checked"))
    readme = path.with_name("README.md").read_text()
    assert "License: CC BY-SA 4.0\nIncludes text: yes" in readme and "Contact: TO DO" in readme
    assert "1 sentences that nobody has checked, and 1 model-labelled glosses" in readme
    assert "1 of 2" in said and "Level 4" in said and "Level 5" in said


def test_what_the_validator_still_asks_for_is_listed(folder, export):
    edit(edit(folder.corpus, 0, comment="checked = yes"), 0, 2, upos="AUX")
    said = export(*NAMED)[1]
    assert (
        "Feature Number is not documented for language [qaa] (Number=Plur). (in goat-1.2)" in said
    )
    assert "'nemi' is not an auxiliary in language [qaa]" in said


def test_an_export_replaces_nothing_that_a_person_wrote(folder, export):
    edit(folder.corpus, 0, comment="checked = yes")
    export(*NAMED)
    (readme := folder.out / REPOSITORY / "README.md").write_text("Mine")
    edit(folder.corpus, 1, comment="checked = yes")
    assert "Kept your own" in export(*NAMED)[1] and readme.read_text() == "Mine"
    assert len(list(read_treebank(readme.with_name("qaa_stories-ud-test.conllu")))) == 2
    (elan := folder.out / "export/goat.eaf").write_text("Mine too")
    status, _, errors = export(*NAMED)
    assert status and "goat.eaf was changed" in errors and elan.read_text() == "Mine too"


@pytest.mark.parametrize(
    "options", [[], ["--language", "qaa"], ["--language", "../a", "--name", "A-B"]]
)
def test_a_treebank_needs_its_names(export, options):
    status, _, errors = export(*options)
    assert status and "--language ckt --name Chukchi-Stories" in errors


@pytest.mark.parametrize("name", ["corpus.flextext", "goat.eaf"])
def test_the_work_goes_back_to_flex_and_elan_and_no_draft_returns_as_the_users(
    folder, export, name
):
    edit(folder.corpus, 0, comment="checked = yes")
    assert not export("--format", "flextext", "eaf", "--language", "qaa")[0]
    first, second = read(path := folder.out / "export" / name)
    assert summary(first) == ("Pulak nemi.", ["goat-PL", "sleep", ""], "Goats sleep.")
    assert summary(second) == ("Sa nemi.", ["", "", ""], "I <sleep> & {so} on.")
    assert (first.tokens[0].note("MSeg"), first.tokens[0].xpos) == ("pula-ek", "n")
    keys = ("sent_id", "speaker", "begin_ms", "end_ms")
    assert list(map(first.comment, keys)) == ["goat-1.2", "A", "0", "900"]
    assert not second.has("upos", "xpos")
    text = " ".join(parse(path).getroot().itertext())
    assert "checked by a person" in text and "model-labelled" in text and "Number=Plur" in text


def sentences(count, start=0):
    return [Sentence.of([f"w{at}"] * 100) for at in range(start, start + count)]


@pytest.mark.parametrize(
    ("count", "sizes"), [(199, [199, 0, 0]), (300, [100, 20, 180]), (1200, [120, 120, 960])]
)
def test_splits_follow_the_size_of_the_treebank(count, sizes):
    assert list(map(len, split(sentences(count), {}).values())) == sizes


def test_no_sentence_moves_to_another_split_or_is_in_two():
    first = split(sentences(300), {})
    before = {key: name for name, part in first.items() for s in part for key in keys_of(s)}
    second = split([*sentences(100, 300), *sentences(300), *sentences(1, 399)], before)
    assert second["test"] == first["test"] and second["dev"][-20:] == first["dev"]
    assert second["train"].count(sentences(1, 399)[0]) == 2
