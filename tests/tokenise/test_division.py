"""Words that a user has divided, and marks that they have named as letters."""

from random import Random

import pytest

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.io.records import untokenised
from pipeline_pkg.store.text import DIVISION, read_division, write_division
from pipeline_pkg.tokenise.learning import is_as_ruled, learn_division
from pipeline_pkg.tokenise.words import Tokeniser

RULES = Tokeniser("und")


def example(marked):
    """Read `del{de,el} mar|.`, in which a bar parts tokens and _ is a space inside one."""
    tokens, multiwords, text = [], [], []
    for chunk in marked.split():
        parts = [part.replace("_", " ").rstrip("}").partition("{") for part in chunk.split("|")]
        text.append("".join(form for form, _, _ in parts))
        for form, _, listed in parts:
            words = listed.split(",") if listed else [form]
            span = f"{len(tokens) + 1}-{len(tokens) + len(words)}"
            multiwords += [Token(form, id=span)] * bool(listed)
            tokens += map(Token, words)
    return Sentence(multiwords=multiwords).with_tokens(tokens).with_comment("text", " ".join(text))


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("sa pula-ku{pula,ku} nemi|.", "tesi-ku{tesi,ku} nemi pula-ra|."),
        ("sa pulaku{pula,ku} nemi|.", "Tesiku{Tesi,ku} nemi pulara|."),
        ("ne-pula{ne,pula} nemi|.", "sa ne-tesi{ne,tesi} ra-tesi|."),
        ("va al{a,il} mare|.", "Al{A,il} palo|."),
        ("sa l'|acqua nemi|.", "l'|uomo ra'a|."),
        ("sa !ora nemi|.", "!ami pula|!"),
        ("sa San_Juan nemi|.", "San_Juan nemi San Luis|."),
        ("sa ne=pula nemi|.", "ne=pula ku=tesi{ku,tesi}|."),
    ],
)
def test_one_example_is_followed_for_other_hosts_and_changes_nothing_else(
    tmp_path, shown, expected
):
    write_division(tmp_path / "division", learn_division([example(shown)], RULES))
    learnt = Tokeniser("und", division=read_division(tmp_path / "division"))
    assert not is_as_ruled(example(expected), RULES)
    assert is_as_ruled(example(shown), learnt) and is_as_ruled(example(expected), learnt)


def test_an_ending_that_is_mostly_whole_is_split_only_where_it_was():
    shown = ["pulaku{pula,ku} nemi", "taku maku", "soriku weleku", "pulaku{pula,ku} sa"]
    learnt = Tokeniser("und", division=learn_division(map(example, shown), RULES))
    assert learnt(untokenised("pulaku taku niraku")).forms == ["pula", "ku", "taku", "niraku"]


def test_a_script_without_spaces_is_segmented():
    random, words = Random(0), "小狗 在 草地 上 跑 我们 喜欢 吃 苹果 他 看见 了 图书馆".split()
    lines = [example("|".join(random.sample(words, 5)) + "|。") for _ in range(40)]
    learnt = Tokeniser("und", division=learn_division(lines[:20], RULES))
    assert all(is_as_ruled(line, learnt) for line in lines[20:])


def test_named_marks_are_letters_but_a_last_stop_is_a_stop():
    found = Tokeniser("und", letters="!|:=^]")(untokenised("!ora ||ami ta: a=b s!a, nemi! :"))
    assert found.forms == ["!ora", "||ami", "ta:", "a=b", "s!a", ",", "nemi", "!", ":"]


def test_a_damaged_division_is_named(tmp_path):
    DIVISION.write(tmp_path / "division", [{"cue": 1, "weights": [0.0] * 9}])
    with pytest.raises(InputError, match="damaged"):
        read_division(tmp_path / "division")
