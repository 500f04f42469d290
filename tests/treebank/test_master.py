"""corpus.conllu is the user's: every edit is kept, and only an edit is learnt."""

import re
import shutil

import pytest

from pipeline_pkg.base import turns
from pipeline_pkg.base.errors import InputError
from pipeline_pkg.treebank import stages
from tests.running import CHECKOUT
from tests.treebank.folder import Folder, blocks, edit, save

LINES = ["The hens lay eggs.", "A fox came by night.", "Yes.", "We built a fence.", "Yes."]


@pytest.fixture
def folder(tmp_path, write):
    return Folder(tmp_path / "out", write("a.txt", "\n".join(LINES))).run()


def retext(folder, lines):
    folder.text[0].write_text("\n".join(lines))
    return folder.run()


def other_relation(folder, place):
    """Return the cells that change the first relation that may be changed."""
    heads = folder.sentences()[place].heads
    return {"word": next(n for n, head in enumerate(heads, 1) if head >= 0), "deprel": "vocative"}


def test_a_draft_teaches_nothing_and_is_written_alike_again(folder):
    before = folder.corpus.read_bytes()
    assert folder.run().corpus.read_bytes() == before and not folder.learnt()
    assert all(s.comment("model_labelled") == "UPOS HEAD DEPREL" for s in folder.sentences())


def test_a_changed_tag_is_learnt_alone_and_outlasts_every_rerun(folder):
    edit(folder.corpus, 0, 2, upos="SYM", lemma="hen", comment="note = ask again")
    for _ in range(3):
        found, [lesson] = folder.run().sentences()[0], folder.learnt()
        assert found.tokens[1][:3] == ("hens", "hen", "SYM") and found.comment("note")
        assert lesson.tags == ["_", "SYM", "_", "_", "_"] and not lesson.has("head", "deprel")
        assert not found.comment("corrected")


@pytest.mark.parametrize("is_marked", [False, True])
def test_a_changed_relation_or_the_mark_vouches_for_the_whole_tree(folder, is_marked):
    change = {"comment": "Checked=YES"} if is_marked else other_relation(folder, 1)
    edit(folder.corpus, 1, **change)
    labels = [token[:7] for token in folder.sentences()[1].tokens]
    for _ in range(2):
        found, [lesson] = folder.run().sentences()[1], folder.learnt()
        assert [token[:7] for token in found.tokens] == [t[:7] for t in lesson.tokens] == labels
        assert found.comment("corrected") and "HeadProb" not in blocks(folder.corpus)[1]


def test_an_editor_that_reorders_notes_and_line_endings_makes_no_edit(folder):
    def resaved(block):
        lines = block.split("\n")
        rows = [line.rpartition("\t") for line in lines if line[0] != "#"]
        rows = [row + tab + "|".join(misc.split("|")[::-1]) for row, tab, misc in rows]
        return "\n".join(sorted(line for line in lines if line[0] == "#") + rows)

    before = folder.corpus.read_bytes()
    text = save(folder.corpus, map(resaved, blocks(folder.corpus))).read_text()
    folder.corpus.write_text(text, "utf-8-sig", newline="\r\n")
    assert folder.run().corpus.read_bytes() == before and not folder.learnt()


def test_an_edit_whose_line_changes_is_kept_outside_and_comes_back_with_it(folder):
    edit(folder.corpus, 1, **other_relation(folder, 1))
    retext(folder, [LINES[0], "A fox came by day.", *LINES[2:]])
    [outside], drafted = folder.sentences("outside.conllu"), folder.sentences()[1]
    assert "vocative" in outside.relations and "vocative" not in drafted.relations
    assert drafted.text == "A fox came by day." and "outside.conllu" in folder.said
    assert [lesson.forms for lesson in folder.learnt()] == [outside.forms]
    assert "vocative" in retext(folder, ["New line.", *LINES]).sentences()[2].relations
    assert not folder.sentences("outside.conllu")


def test_of_two_like_lines_only_the_edited_one_has_the_edit(folder):
    edit(folder.corpus, 4, 1, misc="Gloss=really")
    found = folder.run().sentences()
    assert [any(sentence.glosses) for sentence in found] == [False] * 4 + [True]
    assert [s.tokens[0].has_drafted_gloss for s in found] == [False, False, True, False, False]


def test_a_mended_word_a_deletion_an_addition_and_a_new_order_are_edits_too(folder):
    first, second, _, fourth, fifth = blocks(edit(folder.corpus, 0, 2, form="ducks"))
    added = "# sent_id = mine\n1\tHello\t_\tINTJ\t_\t_\t0\troot\t_\t_"
    save(folder.corpus, [second, first, added, fourth, fifth])
    for _ in range(2):
        texts = [sentence.text for sentence in folder.run().sentences()]
        assert texts == [LINES[1], "The ducks lay eggs.", "Hello", *LINES[3:]]


def test_an_edit_that_is_saved_while_the_corpus_is_written_is_kept(folder, monkeypatch):
    records = stages._drafts

    def while_editing(*arguments):
        monkeypatch.undo()
        yield from records(*arguments)
        edit(folder.corpus, 3, 4, upos="SYM")

    monkeypatch.setattr(stages, "_drafts", while_editing)
    assert folder.run().sentences()[3].tags[3] == "SYM"


def test_a_broken_edit_is_named_and_left_as_it_is(folder):
    before = edit(folder.corpus, 0, 1, head=1).read_bytes()
    with pytest.raises(InputError, match=r"corpus.conllu, line \d+: "):
        folder.run()
    assert folder.corpus.read_bytes() == before


def test_of_a_review_only_what_was_corrected_is_learnt(folder, tmp_path):
    review = shutil.copy(folder.out / "review.conllu", tmp_path / "review.conllu")
    edit(review, 0, comment="checked = yes")
    alone = Folder(
        tmp_path / "b", *folder.text, examples=[save(tmp_path / "c", blocks(review)[:1])]
    )
    folder.examples = [review]
    assert folder.run().lessons.read_bytes() == alone.run().lessons.read_bytes()
    assert folder.tally[:3] == (1, 0, 3)
    said = " ".join(folder.tally.describe())
    assert re.search("supervised: it took 1 .* passed over.*: 3", said)


def test_a_file_from_anywhere_else_counts_whole_and_is_kept_when_withdrawn(folder, write):
    tree = "1\tYes\t_\tINTJ\t_\t_\t0\troot\t_\t_\n2\t.\t_\tPUNCT\t_\t_\t1\tpunct\t_\t_\n"
    folder.examples = [write("b.conllu", tree)]
    assert folder.run().sentences()[2].tags == ["INTJ", "PUNCT"] and folder.tally.trees == 1
    folder.examples = []
    assert not folder.run().learnt() and folder.sentences("withdrawn.conllu")[0].tags[0] == "INTJ"


@pytest.mark.parametrize("has_parses", [True, False])
def test_a_draft_of_368f6e2_is_held_against_its_runs_parse_or_needs_the_mark(tmp_path, has_parses):
    out = shutil.copytree(CHECKOUT / "tests/fixtures/v3/run", tmp_path / "out")
    if not has_parses:
        shutil.rmtree(out / "parses")
    folder = Folder(out, out / "story.txt")
    edit(edit(folder.corpus, 0, 2, upos="SYM"), 1, comment="checked = yes")
    for _ in range(2):
        assert folder.run().sentences()[0].tags[1] == "SYM"
        assert (folder.tally.trees, folder.tally.parts) == (1, has_parses)
        assert bool(folder.tally.unknown) != has_parses


def test_several_processes_write_what_one_does_around_the_edits(folder, monkeypatch):
    retext(folder, LINES * 6)
    edit(folder.corpus, 21, **other_relation(folder, 21))
    edit(folder.corpus, 13, 2, upos="SYM")
    alone = folder.run().corpus.read_bytes()
    for name in ("_MANY_LINES", "SAMPLE_TOKENS"):
        monkeypatch.setattr(stages, name, 10)
    monkeypatch.setattr(turns, "_TURN", 2)
    assert folder.run(threads=3).corpus.read_bytes() == alone
