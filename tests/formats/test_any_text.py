import gzip

import pytest

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.words import unescape
from pipeline_pkg.formats.captions import read_entries
from pipeline_pkg.formats.tokeniser import is_unsegmented, make_tokeniser
from pipeline_pkg.formats.treebanks import list_treebanks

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
        ("a.txt", "\ufeff\r\n" + ROWS.replace("\n", "\r\n")),
        ("a.mrg", TREES),
        ("a.txt", TREES),
    ],
    ids=range(5),
)
def test_a_treebank_gives_its_own_tokens(write, name, content):
    found = [list(map(unescape, entry.tokens)) for entry in read_entries(write(name, content))]
    assert found == TOKENS


def test_brackets_in_plain_text_do_not_make_it_a_treebank(write):
    lines = ["((laughs)) I did (not now)", "(a) first", "(see above) and then (he left)"]
    assert [entry.caption.text for entry in read_entries(write("a.txt", "\n".join(lines)))] == lines


def test_running_text_is_split_into_sentences_on_request(write):
    text = (
        "A title\n\nIt rained.  Did it\nstop? Yes!\n\n"
        + "यह घर है। " * 2000
        + "\n\n雨 だ 。「 本当 \uff1f」はい"
    )
    found = [entry.caption.text for entry in read_entries(write("a.txt", text), is_running=True)]
    first, last = (
        ["A title", "It rained.", "Did it stop?", "Yes!"],
        ["雨 だ 。", "「 本当 \uff1f」", "はい"],
    )
    assert found == [*first, *["यह घर है।"] * 2000, *last]
    with pytest.raises(InputError, match=r"line 6: .*--split-sentences"):
        list(read_entries(write("a.txt", text)))


def test_a_folder_of_treebanks_and_its_index(tmp_path, write):
    for name in ("aa_one/train.conllu", "bb_two/test.CONLLU.gz", "mine.conllu", "notes/a.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write(name, "")
    write("index.tsv", "Name;Role;Licence\naa_one;Target;CC BY 4.0\nbb_two;source;\n")
    found = {name: (own.role, own.licence) for name, own in list_treebanks(tmp_path).items()}
    assert found == {"aa_one": ("target", "CC BY 4.0")} | dict.fromkeys(
        ["bb_two", "mine"], ("source", "not stated")
    )
    write("index.tsv", "name,role\naa_one,tagret\n")
    with pytest.raises(InputError, match="line 2: 'tagret' is not a role"):
        list_treebanks(tmp_path)
