"""Dictionaries, and how they reach a sentence."""

import pytest

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.doc.dictionary import Entry, looked_up
from pipeline_pkg.io.dictionary import read_dictionary

LIFT = """<lift version="0.13">
<entry><lexical-unit><form lang="qaa"><text>nem</text></form></lexical-unit>
<citation><form lang="qaa"><text>nemi</text></form></citation>
<sense><grammatical-info value="Intransitive verb"/>
<gloss lang="en"><text>sleep</text></gloss></sense></entry>
<entry><lexical-unit><form lang="qaa"><text>ek</text></form></lexical-unit>
<trait name="morph-type" value="suffix"/>
<sense><gloss lang="en"><text>PL</text></gloss></sense></entry>
<entry dateDeleted="2020-01-01">
<lexical-unit><form lang="qaa"><text>old</text></form></lexical-unit></entry>
</lift>"""


def test_senses_are_joined_and_only_what_they_agree_on_is_kept(write, caplog):
    rows = "My words\n\nWord;POS;Gloss\nPula;n;goat\nnemi;vi;sleep\n"
    rows += "nemi;NOUN;a nap\nka;ideo;thud\nsa ka;n;x\nbare\n"
    assert read_dictionary(write("a.csv", rows)) == {
        "pula": Entry(["NOUN"], "", "goat"),
        "nemi": Entry(["NOUN", "VERB"]),
        "ka": Entry([], "", "thud"),
    }
    assert "'ideo'" in caplog.text and "--tag-map" in caplog.text
    mapped = read_dictionary(write("a.csv", rows), write("m.tsv", "tag\tupos\nideo\tADV\n"))
    assert mapped["ka"].tags == ["ADV"]


def test_lift_leaves_out_affixes_and_deleted_entries(write):
    entry = Entry(["VERB"], "nemi", "sleep")
    assert read_dictionary(write("a.lift", LIFT)) == {"nem": entry, "nemi": entry}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,colour\npula,red\n", "gives no word a tag"),
        ("a,b\n", "no header"),
        ("word,tag\n,n\n", "line 2"),
    ],
)
def test_a_table_that_says_nothing_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        read_dictionary(write("a.csv", content))


def test_a_wrong_universal_tag_in_the_map_is_refused(write):
    with pytest.raises(InputError, match="line 2: 'NOUNS'"):
        read_dictionary(write("a.csv", "word,tag\npula,n\n"), write("m.csv", "tag,upos\nn,nouns\n"))


def test_what_the_text_came_with_stands():
    dictionary = {"pula": Entry(["NOUN"], "pula", "goat")}
    given = Token("pula", "Pula", "PROPN", misc="Gloss=Pula")
    found = looked_up(Sentence([Token("Pula"), given]), dictionary)
    assert found.tokens == [Token("Pula", "pula", "NOUN", misc="Gloss=goat"), given]
