import gzip
import sys

import pytest

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.words import normalise, unescape
from pipeline_pkg.io.treebanks import list_treebanks
from pipeline_pkg.tokenise.words import is_unsegmented, make_tokeniser
from tests.reading import sentences_in

TOKENS = [["Don't", "go", "."], ["(", "Kůň", "1.5", ")"]]
ROWS = "\n".join(
    "".join(f"{i}\t{word}\t_\t_\t_\t_\t_\t_\t_\t_\n" for i, word in enumerate(line, 1))
    for line in TOKENS
)
TREES = "(S (VP (V Don't) (V go)) (. .))\n"
TREES += "( (NP (P -LRB-)\n  (N Kůň)\n  (-NONE- *) (CD 1.5) (P -RRB-)))"


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("«Wait...» she said (twice)!", "« Wait ... » she said ( twice ) !"),
        ("l'uomo, well-known: 3,5% at 10:30.", "l'uomo , well-known : 3,5 % at 10:30 ."),
        ("मैं हिन्दी बोलता हूँ।", "मैं हिन्दी बोलता हूँ ।"),
        ("ሰላም፡ነው። می\u200cروم؟", "ሰላም ፡ ነው ። می\u200cروم ؟"),
        ("See https://example.org/a?b=1. 👩\u200d🔬", "See https://example.org/a?b=1 . 👩\u200d🔬"),
        ("ខ្ញុំ\u200bទៅ", "ខ្ញុំ ទៅ"),
    ],
)
def test_the_neutral_tokeniser(text, tokens):
    assert make_tokeniser("und")(text) == tokens.split()


@pytest.mark.parametrize(
    "words",
    ["小狗 在 草地 上 跑 。", "子犬 が 芝生 を 走っ て いる", "ลูกสุนัข วิ่ง บน สนามหญ้า หน้า บ้าน"],
)
def test_a_script_without_spaces_is_noticed(words):
    assert is_unsegmented(["".join(words.split())]) and not is_unsegmented(words.split())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conllu", "# text = no matter\n1-2\tDon'tgo" + "\t_" * 8 + "\n" + ROWS),
        ("a.CONLLX.gz", gzip.compress(ROWS.encode())),
        ("a.conll", "\ufeff\r\n" + ROWS.replace("\n", "\r\n")),
        ("a.mrg", TREES),
        ("a.trees", TREES),
    ],
    ids=range(5),
)
def test_a_treebank_gives_its_own_tokens(write, name, content):
    found = [list(map(unescape, sentence.forms)) for sentence in sentences_in(write(name, content))]
    assert found == TOKENS


def test_brackets_in_plain_text_do_not_make_it_a_treebank(write):
    lines = ["((laughs)) I did (not now)", "(a) first", "(see above) and then (he left)"]
    assert [sentence.text for sentence in sentences_in(write("a.txt", "\n".join(lines)))] == lines


def test_running_text_is_split_into_sentences_on_request(write, caplog):
    text = (
        "A title\n\nIt rained.  Did it\nstop? Yes!\n\n"
        + "यह घर है। " * 2000
        + "\n\n雨 だ 。「 本当 \uff1f」はい"
    )
    found = [sentence.text for sentence in sentences_in(write("a.txt", text), is_running=True)]
    first = ["A title", "It rained.", "Did it stop?", "Yes!"]
    last = ["雨 だ 。", "「 本当 \uff1f」", "はい"]
    assert found == [*first, *["यह घर है।"] * 2000, *last]
    assert len(sentences_in(write("a.txt", text), is_running=False)) == 5
    assert "line 6)" in caplog.text and "--split-sentences" in caplog.text


def test_a_folder_of_treebanks_and_its_index(tmp_path, write):
    for name in ("aa_one/train.conllu", "bb_two/test.CONLLU.gz", "mine.conllu", "notes/a.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write(name, "")
    write("index.tsv", "Name;Role;Licence\naa_one;Target;CC BY 4.0\nbb_two;source;\n")
    found = {
        name: (treebank.role, treebank.licence)
        for name, treebank in list_treebanks(tmp_path).items()
    }
    assert found == {"aa_one": ("target", "CC BY 4.0")} | dict.fromkeys(
        ["bb_two", "mine"], ("source", "not stated")
    )
    write("index.tsv", "name,role\naa_one,tagret\n")
    with pytest.raises(InputError, match="line 2: 'tagret' is not a role"):
        list_treebanks(tmp_path)


@pytest.mark.parametrize("language", ["en", "und"])
@pytest.mark.parametrize(
    "spellings",
    [
        ["café", "CAFE\u0301", "ca\u200bfé", "ca\xadfe\u0301", "café\u200e"],
        ["iki", "İki", "I\u0307Kİ"],
        ["fin", "\ufb01n", "\uff46\uff49\uff4e"],
    ],
)
def test_a_word_is_one_word_however_it_is_spelt(language, spellings):
    for spelling in spellings:
        first, word, stop = make_tokeniser(language)(f"a {spelling}.")
        assert (first, normalise(word), stop) == ("a", spellings[0], ".")
        assert word.rstrip("\u200e") == spelling.rstrip("\u200e")
    assert normalise("t\u02b0a") != "tha"


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("zh", "小狗 在 草地 上 跑 。"),
        ("ja", "子犬 が 芝生 を 走っ て いる"),
        ("th", "ลูกสุนัข วิ่ง บน สนามหญ้า"),
        ("und", "It 's l' U.S. -LRB- do n't -RRB- ."),
    ],
)
def test_text_that_is_segmented_is_not_cut_again(language, text):
    assert make_tokeniser(language)(text) == text.split()


@pytest.mark.parametrize(("language", "package"), [("ja", "sudachipy"), ("ko", "natto")])
def test_a_missing_tokeniser_names_its_package(monkeypatch, language, package):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(InputError, match=f"pip install {package}"):
        make_tokeniser(language)("子犬が芝生を走っている")
