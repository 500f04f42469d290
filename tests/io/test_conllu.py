"""All the CoNLL-U that commands write is held to the official validator and scorer."""

import io
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from udtools import udeval

from pipeline_pkg.doc import TAGS
from pipeline_pkg.io.conllu import read_conllu
from pipeline_pkg.io.conllu_writer import conllu
from pipeline_pkg.store.sentences import read_sentences, write_sentences
from tests.running import CHECKOUT, run_command

TEXT = [
    "A girl, (with a hat)  eats\ta melon.",
    "",
    "dog",
    " ... ! ",
    "# text = a 12 _ cafe\u0301 e \u0301 a\u200bb\xa0c|d",
    "a dog " * 40,
    "",
]
GIVEN = """\
# newdoc id = d

# sent_id = first
# text = Don't feed 10 000 dogs.
# note = kept
1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\tGloss=x
1\tDo\tdo\tAUX\tVB\tMood=Imp\t3\taux\t_\t_
2\tn't\tnot\tPART\tRB\t_\t3\tadvmod\t_\tHeadProb=9
3\tfeed\tfeed\tVERB\tVB\t_\t0\troot\t_\t_
4\t10 000\t10 000\tNUM\tCD\t_\t5\tnummod\t_\t_
5\tdogs\tdog\tNOUN\tNNS\tNumber=Plur\t3\tobj\t_\tSpaceAfter=No|Gloss=y
6\t.\t.\tPUNCT\t.\t_\t3\tpunct\t_\t_

1\tA\t_\tDT\t_\t_\t_\t_\t_\t_
2\tcat\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
3\t!\t_\t_\t_\t_\t_\t_\t_\t_
"""


def validate(text, write):
    validator = [sys.executable, "-m", "udtools.cli", "--lang", "ud", "--level", "2"]
    result = subprocess.run([*validator, write("out.conllu", text)], capture_output=True, text=True)
    assert "PASSED" in result.stderr, result.stdout + result.stderr
    assert udeval.load_conllu(io.StringIO(text), "out", {}).words


def rows_of(text):
    return [line.split("\t") for line in text.splitlines() if line[:1].isdecimal()]


@pytest.mark.parametrize("options", [[], ["--tokenized", "--decoder", "viterbi"]])
def test_parsed_text_is_valid_and_numbered_by_its_lines(command, write, options):
    output = command("parse", "--format", "conllu", *options, write("a", "\n".join(TEXT)))[1]
    validate(output, write)
    ids = [line.split()[-1] for line in output.splitlines() if line.startswith("# sent_id")]
    assert ids == ["1", "3", "4", "5", "6"]
    assert "# text = A girl, (with a hat) eats a melon.\n" in output


def test_given_conllu_keeps_all_but_its_heads(command, write):
    output = command("parse", write("a.conllu", GIVEN))[1]
    validate(output, write)
    assert output.startswith("# newdoc id = d\n" + "".join(GIVEN.splitlines(True)[2:5]))
    before, after = rows_of(GIVEN), rows_of(output)
    assert [row[:6] for row in after[:7]] == [row[:6] for row in before[:7]]
    assert after[5][9].startswith("SpaceAfter=No|Gloss=y|HeadProb=") and "=9" not in after[2][9]
    assert {row[7] for row in after} == {"_", "root", "dep", "punct"}
    assert "# sent_id = 2\n# text = A cat!\n1\tA\t_\tX\tDT\t" in re.sub(
        r"# (model_labelled|groundgram) .*\n", "", output
    )
    assert command("parse", write("b.conllu", output))[1] == output
    saved = b"\xef\xbb\xbf\r\n" + GIVEN.replace("\n", "\r\n").encode()
    assert command("parse", write("c.CONLLU", saved))[1] == output
    assert (
        len(command("parse", "--format", "brackets", write("d.conllu", GIVEN))[1].splitlines()) == 2
    )


def test_no_enhanced_graph_stands_beside_a_new_tree(write):
    rows = ["1 a _ _ _ _ _ _ 2:det _", "1.1 is _ AUX _ _ _ _ 2:cop _", "2 cat _ _ _ _ _ _ 0:root _"]
    result = run_command(
        "parse", "--input-format", "conllu", input="\n".join(row.replace(" ", "\t") for row in rows)
    )
    validate(result.stdout, write)
    assert [(row[0], row[8]) for row in rows_of(result.stdout)] == [("1", "_"), ("2", "_")]


def test_a_broken_row_is_named(command, write):
    status, _, errors = command("parse", write("a.conllu", GIVEN.replace("3\tfeed", "9\tfeed")))
    assert status == 1 and "a.conllu, line 9" in errors


def test_samples_and_minimalist_parses_are_valid(command, write):
    validate(command("sample", "--format", "conllu")[1], write)
    lexicon = ["--lexicon", CHECKOUT / "pipeline_pkg/minimalist/lexicons/questions.mg"]
    validate(command("mg", "sample", *lexicon, "--format", "conllu")[1], write)
    text = write("a", "no such words\n\n" + command("mg", "sample", *lexicon)[1])
    validate(command("mg", "parse", *lexicon, "--format", "conllu", text)[1], write)


@pytest.mark.parametrize(
    "text",
    [
        "1\tNew York\t_\t_\t_\t_\t_\t_\t_\t_\n2\t3 000\t_\t_\t_\t_\t_\t_\t_\t_\n",
        "# sent_id = a\n1\tWe\t_\t_\t_\t_\t_\t_\t_\t_\n\n" * 2,
        "1\tWe\twe\tPRP\tPRP\t_\t2\tSBJ\t2\tSBJ\n2\tran\trun\tVBD\tVBD\t_\t0\tROOT\t0\tROOT\n",
        "# corrected = yes\n1\tWe\t_\tPRON\t_\tPerson= 1|Case=Nom\t0\troot\t_\t_\n",
    ],
    ids=["spaces", "same ids", "PHEAD", "signed"],
)
def test_any_conllu_is_parsed_into_valid_conllu_with_its_forms(command, write, text):
    output = command("parse", write("a.conllu", text))[1]
    validate(output, write)
    assert [row[1] for row in rows_of(output)] == [row[1] for row in rows_of(text)]
    assert "corrected" not in output


def test_a_column_that_would_be_lost_is_refused(command, write):
    text = "# global.columns = ID FORM UPOS NER\n1\tOslo\tPROPN\tB-LOC\n"
    status, _, errors = command("parse", write("a.conllu", text))
    assert status == 1 and "line 2: " in errors and "CoNLL-U Plus" in errors


_WORD = st.text(st.characters(categories=["L", "M", "N", "P", "S"]), min_size=1, max_size=4)
_CELL = st.one_of(st.just("_"), _WORD, st.builds("{} {}".format, _WORD, _WORD))


@st.composite
def sentences(draw):
    size = draw(st.integers(1, 12))
    order, covered = draw(st.permutations(range(1, size + 1))), 0
    lines = draw(st.lists(st.builds("# {} = {}".format, _WORD, _CELL) | _CELL.map("#{}".format)))

    def row(name, head="_", relation="_"):
        labels = draw(st.sampled_from(["_", *TAGS])), draw(_CELL)
        feats = draw(st.sampled_from(["_", "Case=Acc,Nom|Number[psor]=Sing", "NumType=Ord"]))
        graph = draw(st.sampled_from(["_", "0:root", "1.1:obl:in|2:conj"]))
        cells = draw(_CELL), draw(_CELL), *labels, feats, head, relation, graph, draw(_CELL)
        lines.append("\t".join(map(str, [name, *cells])))

    for word in range(size + 1):
        if covered < word < size and draw(st.booleans()):
            row(f"{word}-{(covered := draw(st.integers(word + 1, size)))}")
        if word:
            head = draw(st.sampled_from(order[: order.index(word)] or [0]))
            row(word, *draw(st.sampled_from([(head, "nmod:poss" if head else "root"), ()])))
        for node in range(draw(st.integers(0, 2))):
            row(f"{word}.{node + 1}")
    return "\n".join([*lines, "", ""])


@settings(max_examples=60)
@given(st.lists(sentences(), min_size=1, max_size=3).map("".join))
def test_any_valid_conllu_comes_back_from_parquet_the_same(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("round")
    (folder / "a.conllu").write_text(text)
    write_sentences(folder / "a.parquet", read_conllu(folder / "a.conllu"))
    assert "".join(map(conllu, read_sentences(folder / "a.parquet"))) == text
