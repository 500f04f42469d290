"""Corrected trees, as people write them."""

import pytest

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.io.conllu_writer import conllu
from pipeline_pkg.treebank import examples

WHOLE = """\
# sent_id = mine-1
# text = Va al mare.
1	Va	andare	VERB	V	Mood=Ind	0	root	_	Gloss=goes
2-3	al	_	_	_	_	_	_	_	_
2	a	a	ADP	E	_	4	case	_	_
3	il	il	DET	RD	_	4	det	_	_
4	mare	mare	NOUN	S	_	1	obl:arg	_	SpaceAfter=No
5	.	.	PUNCT	FS	_	1	punct	_	_

"""


def read_examples(path):
    return examples.read_examples([path], path.parent / "out").all()


def sentence(*labels):
    rows = (row.split() for row in labels)
    return "".join(
        f"{i}\tw{i}\t_\t{t}\t_\t_\t{h}\t{r}\t_\t_\n" for i, (t, h, r) in enumerate(rows, 1)
    )


def test_an_underscore_leaves_a_label_open(write):
    text = sentence("_ 2 _", "VERB _ root", "_ _ obj") + "\n" + sentence("_ _ _")
    [found] = read_examples(write("a.conllu", text))
    labels = [(token.upos, token.head, token.deprel) for token in found.tokens]
    assert labels == [(None, 1, None), ("VERB", -1, "root"), (None, None, "obj")]


@pytest.mark.parametrize(
    "saved",
    [
        ("\ufeff" + WHOLE).replace("\n", "\r\n"),
        WHOLE.encode("utf-16"),
        WHOLE.replace("\t", "  "),
        "\n\n" + WHOLE.strip(),
        WHOLE.replace("VERB", "verb").replace("case", "CASE"),
    ],
)
def test_a_file_as_people_save_it_stands_as_the_clean_one(write, saved):
    [found] = read_examples(write("a.conllu", saved))
    assert conllu(found) == WHOLE


def test_features_are_mended_or_refused_with_their_line(write):
    [found] = read_examples(write("a.conllu", WHOLE.replace("Mood=Ind", "Tense= Pres|Mood=Ind")))
    assert found.tokens[0].feats == "Mood=Ind|Tense=Pres"
    with pytest.raises(InputError, match=r"line 3: 'pres\|sg' is not in UD's notation"):
        read_examples(write("a.conllu", WHOLE.replace("Mood=Ind", "pres|sg")))


@pytest.mark.parametrize(
    ("labels", "line", "message"),
    [
        (["_ 0 _", "_ 3 _", "_ 2 _"], 2, "cycle: 2 > 3 > 2"),
        (["_ 2 _", "_ 3 _", "_ 3 _"], 3, "cycle: 3 > 3"),
        (["_ 0 _", "_ _ _", "_ 0 _"], 3, "second root, after word 1"),
        (["_ 0 _", "_ _ root"], 2, "second root"),
        (["_ 0 _", "_ 3 _"], 2, "a number from 0 to 2"),
        (["_ 0 _", "_ -1 _"], 2, "not a head"),
        (["NN 0 _"], 1, "not a universal tag"),
        (["_ 0 _", "_ 1 dobj"], 2, "not a universal relation"),
        (["_ 0 obj"], 1, "go together"),
        (["_ 0 _"] + ["_ 1 _"] * 250, 1, "over 250 tokens"),
    ],
)
def test_a_fault_is_refused_with_its_line(write, labels, line, message):
    with pytest.raises(InputError, match=rf"a\.conllu, line {9 + line}: .*{message}"):
        list(read_examples(write("a.conllu", WHOLE + sentence(*labels))))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no head, tag or relation"),
        ("Just a sentence.", "line 1"),
        ((sentence(*["X _ _"] * 250) + "\n") * 401, "over 100,000 tokens"),
    ],
    ids=["empty", "text", "long"],
)
def test_a_file_that_is_no_set_of_examples_is_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        read_examples(write("a.conllu", text))
