"""What a user's file came with reaches corpus.conllu, and a text stays the text that it is."""

import pytest

from pipeline_pkg.base.errors import InputError
from tests.io.test_conllu import validate
from tests.treebank.folder import Folder, blocks

TALK = """\
# newdoc id = market
# sent_id = market-1
# speaker = A
# text_en = No.
# text = nei!
1	nei	nei	INTJ	_	Polarity=Neg	_	_	_	Gloss=no|SpaceAfter=No
2	!	_	PUNCT	_	_	_	_	_	_

# sent_id = market-2
# speaker = A
# text = ku doran
1	ku	ku	PRON	P	_	_	_	_	Gloss=1SG
2-3	doran	_	_	_	_	_	_	_	_
2	dor	doru	VERB	_	Tense=Past	_	_	_	Gloss=buy
3	an	_	_	_	_	_	_	_	_

# sent_id = market-3
# speaker = B
# text_en = Never?
# text = nei!
1	nei	_	PART	_	_	_	_	_	Gloss=never|SpaceAfter=No
2	!	_	PUNCT	_	_	_	_	_	_

"""
GAPPED = """\
# text = Jo sings and Al too
1	Jo	_	PROPN	_	_	2	nsubj	2:nsubj	HeadProb=0.1200
2	sings	_	VERB	_	_	0	root	0:root	_
3	and	_	CCONJ	_	_	4	cc	4.1:cc	_
4	Al	_	PROPN	_	_	2	conj	4.1:nsubj	_
4.1	sings	_	VERB	_	_	_	_	2:conj	_
5	too	_	ADV	_	_	4	orphan	4.1:advmod	_

"""


@pytest.fixture
def drafted(tmp_path, write):
    def run(files, examples=(), **reading):
        text = [write(name, content) for name, content in files.items()]
        given = [write(f"{n}.conllu", content) for n, content in enumerate(examples)]
        return Folder(
            tmp_path / "out", *text, examples=given, **{"is_running": False} | reading
        ).run()

    return run


@pytest.mark.parametrize("examples", [[], [TALK]], ids=["text", "text and examples"])
def test_ids_comments_tokens_and_every_given_cell_stand(drafted, write, examples):
    folder = drafted({"a.conllu": TALK}, examples)
    for given, block in zip(TALK.split("\n\n"), blocks(folder.corpus), strict=False):
        lines = [line.split("\t") for line in block.split("\n")]
        assert {line for line in given.split("\n") if line[0] == "#"} <= set(block.split("\n"))
        rows = [line.split("\t") for line in given.split("\n") if line[0] != "#"]
        for before, after in zip(rows, lines[-len(rows) :], strict=True):
            assert all(
                a == "_" or {*a.split("|")} <= {*b.split("|")}
                for a, b in zip(before, after, strict=True)
            )
    filled = [sentence.comment("model_labelled") for sentence in folder.sentences()]
    assert filled == ["HEAD DEPREL", "UPOS HEAD DEPREL", "LEMMA HEAD DEPREL"]
    assert "corrected" not in folder.corpus.read_text() and bool(folder.learnt()) == bool(examples)
    validate(folder.corpus.read_text(), write)


def test_the_heads_of_a_text_are_replaced_and_never_learnt(drafted):
    folder = drafted({"a.conllu": "# corrected = yes\n# checked = yes\n" + GAPPED}).run()
    [found] = folder.sentences()
    assert not folder.learnt() and "orphan" not in found.relations
    assert not (found.has("deps") or found.empty_nodes or found.comment("corrected"))


def test_an_example_brings_no_stale_probability_and_no_lone_enhanced_graph(drafted, write):
    folder = drafted({"a.txt": "Jo sings and Al too\nIt rains"}, ["# checked = yes\n" + GAPPED])
    assert "orphan" in blocks(folder.corpus)[0] and "HeadProb" not in blocks(folder.corpus)[0]
    assert not any(sentence.has("deps") for sentence in folder.sentences())
    validate(folder.corpus.read_text(), write)


def test_a_table_keeps_its_ids_and_its_other_columns(drafted):
    table = "ID\tSpeaker\tText\tTranslation\nm1\tA\tku dor.\tI bought.\nm2\tB\tnei\tNo\n"
    keys = ("sent_id", "speaker", "translation", "text")
    assert [list(map(s.comment, keys)) for s in drafted({"a.tsv": table}).sentences()] == [
        ["m1", "A", "I bought.", "ku dor."],
        ["m2", "B", "No", "nei"],
    ]


@pytest.mark.parametrize("gap", [" ", "\t", ". "])
def test_rising_numbers_are_words_and_name_no_image(drafted, gap):
    lines = [f"{n}{gap}boats left the bay" for n in (2, 3, 5, 8, 13, 21)]
    found = drafted({"a.txt": "\n".join(lines)}).sentences()
    assert [sentence.text.split() for sentence in found] == [line.split() for line in lines]


def test_a_sentence_is_numbered_by_its_line(drafted):
    found = drafted({"a.txt": "It rained.\n\nWe left.\n\n\nThey stayed.\n"}).sentences()
    assert [sentence.comment("sent_id") for sentence in found] == ["1", "3", "6"]


def test_each_of_several_files_is_a_document(drafted):
    found = drafted({"dawn.txt": "We woke.\nWe ate.", "dusk.txt": "We slept."}).sentences()
    assert [s.comment("newdoc id") for s in found] == ["dawn.txt", None, "dusk.txt"]
    assert [s.comment("sent_id") for s in found] == ["dawn-1", "dawn-2", "dusk-1"]


def test_the_number_of_a_paragraph_is_no_sentence(drafted):
    text = "".join(f"{n}. The gate is shut. Dogs stay outside.\n\n" for n in range(1, 6))
    found = drafted({"a.txt": text}, is_running=True).sentences()
    assert len(found) == 10 and found[2].text == "2. The gate is shut."


def test_paragraphs_on_lines_are_refused_and_no_line_is_dropped_for_its_length(drafted):
    paragraph = "The tide came in. Nobody saw it. Then the boats were gone.\n"
    with pytest.raises(InputError, match="Give --split-sentences"):
        drafted({"a.txt": paragraph * 3})
    found = drafted({"a.txt": "We left.\n" * 4 + "oooooooooooooooooooooooooo " * 400}).sentences()
    assert len(found[-1].tokens) == 400


def test_a_word_on_each_line_is_named_and_then_read(drafted):
    files = {"a.txt": "We\nleft\nearly\n.\n\nIt\nrained\nthen\n.\n"}
    with pytest.raises(InputError, match="--input-format vertical"):
        drafted(files)
    assert [len(s.tokens) for s in drafted(files, format="vertical").sentences()] == [4, 4]
