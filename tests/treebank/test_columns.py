"""Drafted lemmas, features, subtypes and glosses in the master copy, and edits of them."""

import re

import pytest
from udapi.core.document import Document

from pipeline_pkg.io.conllu_writer import conllu, finished
from tests.morphology.language import clauses
from tests.treebank.folder import Folder, blocks, edit, save
from tests.validity import errors_of

TOOLBOX = """\
\\ref 1
\\tx pulanipe      nemi
\\mb pula -ni =pe  nemi
\\ge goat -PL =LOC see
\\ft See by the goats.

\\ref 2
\\tx welape    doru
\\mb wela =pe  doru
\\ge dog  =LOC buy

\\ref 3
\\tx welani nemi

\\ref 4
\\tx welani doru
"""


@pytest.fixture
def folder(tmp_path, write):
    return Folder(tmp_path / "out", write("story.txt", TOOLBOX), heads="content").run()


def test_drafts_are_marked_and_teach_nothing(folder):
    found = folder.sentences()[2]
    assert found.tokens[0][:5:4] == ("welani", "Number=Plur") and found.tokens[0].lemma == "wela"
    assert found.tokens[0].note("Gloss") == "dog-PL" and found.tokens[0].has_drafted_gloss
    assert found.comment("model_labelled") == "LEMMA UPOS FEATS HEAD DEPREL Gloss"
    before = folder.corpus.read_text()
    assert folder.run().corpus.read_text() == before and not any(folder.tally)


@pytest.mark.parametrize(("column", "field"), [("lemma", "lemma"), ("feats", "feats")])
@pytest.mark.parametrize("value", ["_", "Number=Coll"])
def test_a_changed_or_emptied_cell_stays_and_reaches_the_same_word(folder, column, field, value):
    edit(folder.corpus, 2, 1, **{column: value})
    for _ in range(3):
        found = [getattr(s.tokens[0], field) or "_" for s in folder.run().sentences()[2:]]
        assert found == [value, value]
    assert not folder.learnt() and folder.sentences()[2].tokens[1].lemma == "nemi"


def test_a_changed_gloss_is_the_users_and_one_that_is_only_checked_stays_the_models(folder):
    parts = blocks(edit(folder.corpus, 3, comment="checked = yes"))
    parts[2] = parts[2].replace("Gloss=dog-PL", "Gloss=wolf-PL")
    save(folder.corpus, parts)
    for _ in range(2):
        changed, checked = (sentence.tokens[0] for sentence in folder.run().sentences()[2:])
        assert changed.note("Gloss") == "wolf-PL" and not changed.note("GlossedBy")
        assert checked.note("Gloss") == "dog-PL" and checked.has_drafted_gloss


def test_a_clitic_that_is_split_in_glossed_text_is_split_elsewhere_with_its_gloss(folder, write):
    example = (
        "1-2 pulanipe\n1 pulani _ NOUN _ _ 3 obl\n2 pe _ ADP _ _ 1 case\n3 nemi _ VERB _ _ 0 root\n"
    )
    folder.examples = [write("a.conllu", example)]
    first, second = folder.run().sentences()[:2]
    assert first.glosses == ["goat-PL", "LOC", "see"]
    assert (second.forms, second.glosses) == (["wela", "pe", "doru"], ["dog", "LOC", "buy"])
    assert second.multiwords[0].note("Gloss") == "dog=LOC"


def test_a_change_from_one_drafted_subtype_to_another_is_a_correction(tmp_path, write):
    relations = ["nsubj", "obj", "iobj", "csubj", "ccomp"]
    examples = [
        sentence.with_columns(deprel=[f"{relations[at % 5]}:mine"] * 2 + ["root"])
        for at, sentence in enumerate(clauses())
    ]
    given = write("a.conllu", "".join(conllu(finished(example)) for example in examples))
    folder = Folder(tmp_path / "out", write("a.txt", "ku ra\n"), examples=[given]).run()
    assert ":mine" in folder.corpus.read_text()
    folder.corpus.write_text(folder.corpus.read_text().replace(":mine", ":yours"))
    assert ":yours" in folder.run().corpus.read_text() and folder.tally.trees == len(examples) + 1


def test_a_draft_is_made_to_fit_the_tags_that_its_line_has(tmp_path, write):
    rows = "1 a _ PRON\n2 b _ PRON\n3 - _ SYM\n4 {} _ VERB\n5 e _ PRON\n6 f _ ADP\n\n"
    text = write("a.conllu", "".join(map(rows.format, range(20))))
    assert errors_of(Folder(tmp_path / "loose", text).run().corpus)
    folder = Folder(tmp_path / "out", text, heads="content").run()
    assert not errors_of(folder.corpus)
    assert {" ".join(s.tags) for s in folder.sentences()} == {"PRON PRON SYM VERB PRON ADP"}


def test_a_review_comes_back_from_udapi_with_its_glosses_and_only_the_changes_count(folder):
    review = folder.out / "review.conllu"
    document = Document()
    document.from_conllu_string(review.read_text())
    tree = next(tree for tree in document.trees if tree.sent_id == "1")
    assert "translation = See by the goats." in tree.comment
    assert tree.descendants[0].misc["Gloss"] == "goat-PL=LOC"
    next(node for node in tree.descendants if node.deprel != "root").deprel = "vocative"
    review.write_text(document.to_conllu_string())
    folder.examples = [review]
    assert (folder.run().tally.trees, folder.tally.parts, folder.tally.unchanged) == (1, 0, 3)
    found = folder.sentences()[0]
    assert "vocative" in found.relations and found.glosses == ["goat-PL=LOC", "see"]
    assert found.comment("translation") and found.comment("corrected")
    document = Document()
    document.from_conllu_string(folder.corpus.read_text())
    folder.corpus.write_text(document.to_conllu_string())
    assert folder.run().tally.taken == 1
    assert len(re.findall("# model_labelled", folder.corpus.read_text())) == 3


def test_a_clitic_sign_divides_glossed_text_as_it_does_any(tmp_path, write):
    text = write("a.txt", "\\ref 1\n\\tx ka=mina\n\\mb ka= mina\n\\ge 1SG= go\n")
    [found] = Folder(tmp_path / "out", text).run().sentences()
    assert (found.forms, found.glosses) == (["ka", "mina"], ["1SG", "go"])


def test_a_cell_that_is_emptied_in_a_review_is_no_edit_of_the_corpus(folder, tmp_path):
    (review := tmp_path / "a.conllu").write_text(blocks(folder.corpus)[2] + "\n\n")
    folder.examples = [edit(review, 0, 1, lemma="_")]
    assert folder.run().run().sentences()[2].tokens[0].lemma is None
    edit(review, 0, 1, lemma="wel")
    assert folder.run().sentences()[2].tokens[0].lemma == "wel"
