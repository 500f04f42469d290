"""Examples that split, merge or respell the lines of the text."""

import pytest

from tests.treebank.folder import Folder, edit

LINES = ["sa nemi, ku pula.", "ra tesi.", "wo tesi.", "sa pulla nemi.", "ta pula-ku.", "ta wo-ku."]


def tree(name, text, has_tags=True):
    tag = "X" if has_tags else "_"
    rows = [
        f"{at}\t{form}\t_\t{tag}\t_\t_\t{at - 1}\t{'dep' if at > 1 else 'root'}"
        for at, form in enumerate(text.replace(".", " .").replace(",", " ,").split(), 1)
    ]
    return (
        f"# sent_id = {name}\n# text = {text}\n" + "".join(f"{row}\t_\t_\n" for row in rows) + "\n"
    )


@pytest.fixture
def folder(tmp_path, write):
    return Folder(tmp_path / "out", write("text.txt", "\n".join(LINES))).run()


def texts(folder):
    return [sentence.text for sentence in folder.sentences()]


@pytest.mark.parametrize("has_tags", [True, False])
def test_a_split_a_merge_and_a_mended_spelling_reach_the_corpus_and_can_be_withdrawn(
    folder, write, has_tags
):
    given = {"1a": "sa nemi,", "1b": "ku pula.", "2": "ra tesi. wo tesi.", "4": "sa pula nemi."}
    folder.examples = [write("a.conllu", "".join(tree(*item, has_tags) for item in given.items()))]
    for _ in range(2):
        found = folder.run().sentences()
        assert [(s.comment("sent_id"), s.text) for s in found[:4]] == list(given.items())
        assert texts(folder)[4:] == LINES[4:] and len(folder.said.splitlines()) == 1
        assert all(s.heads == list(range(-1, len(s.tokens) - 1)) for s in found[:4])
    folder.examples = []
    assert texts(folder.run()) == LINES and len(folder.sentences("withdrawn.conllu")) == 4


def test_an_example_that_only_shares_an_id_replaces_nothing_and_is_counted(folder, write):
    folder.examples = [write("a.conllu", tree(4, "ko miri wala.") + tree(9, "sa pula nemi."))]
    assert texts(folder.run()) == LINES and "not in the text or in corpus.conllu: 2" in folder.said


def test_an_edit_in_the_corpus_wins_over_a_split(folder, write):
    edit(folder.corpus, 0, 1, lemma="mine")
    folder.examples = [write("a.conllu", tree("1a", "sa nemi,") + tree("1b", "ku pula."))]
    assert texts(folder.run()) == LINES and folder.sentences()[0].tokens[0].lemma == "mine"


def test_an_edit_of_a_merged_sentence_outlasts_its_example(folder, write):
    folder.examples = [write("a.conllu", tree(2, "ra tesi. wo tesi."))]
    edit(folder.run().corpus, 1, 1, lemma="mine")
    assert folder.run().sentences()[1].tokens[0].lemma == "mine"
    folder.examples = []
    assert texts(folder.run()) == LINES
    assert folder.sentences("outside.conllu")[0].tokens[0].lemma == "mine"


def test_merged_lines_keep_both_translations(tmp_path, write):
    text = write("a.tsv", "text\ttranslation\tspeaker\nra tesi.\tOne.\tA\nwo tesi.\tTwo.\tA\n")
    given = [write("a.conllu", tree(1, "ra tesi. wo tesi."))]
    [found] = Folder(tmp_path / "out", text, examples=given).run().sentences()
    assert (found.comment("translation"), found.comment("speaker")) == ("One. Two.", "A")


def test_a_clitic_that_one_example_splits_is_split_throughout(folder, write):
    split = tree(5, "ta pula ku.").replace("pula ku.", "pula-ku.")
    split = split.replace("2\tpula", "2-3\tpula-ku" + "\t_" * 8 + "\n2\tpula")
    folder.examples = [write("a.conllu", split)]
    last = folder.run().sentences()[-1]
    assert (last.text, last.forms) == ("ta wo-ku.", ["ta", "wo", "ku", "."])
    assert folder.tally.divided == 1
