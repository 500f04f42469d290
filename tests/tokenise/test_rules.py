"""Words and sentences, as they are cut with no language named and no example given."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.io.reading import has_comments
from pipeline_pkg.io.records import untokenised
from pipeline_pkg.tokenise.sentences import split_sentences
from pipeline_pkg.tokenise.words import Tokeniser, is_unsegmented
from tests.reading import sentences_in


def tokenised(text, language="und"):
    return Tokeniser(language)(untokenised(text))


@pytest.mark.parametrize(
    "marked",
    [
        "Ո\u055eվ| եկավ|\u0589",
        'צה"ל| וכו\u05f3|.',
        "ཁྱི་| ཆུང་ཆུང་| འདུག|།",
        "ᠭᠡᠷ\u202fᠲᠦ| ᠢᠷᠡᠨ\u180eᠡ|\u1803",
        "so\u2018z| 'ya'ya| tz'i'| ἀπ\u2019| 'aina'|.",
        "said| '|go| home|,|'| and| '|stay| there|'|.",
        "\u2018|Yes|\u2019| the| dogs'| bowl",
        "to| a.b+c@post.example.org| or| example.net|.|Then",
        "12\xa0000\u202f000,50| km|\xa0?",
        "l'an| \u0600| 12",
        "@ana_b| #maps| :-)| C|#| (|see|:|)",
        "\u02c8sa\u02e7\u02e9| ni⁵⁵| ta\u02d0| ke:lo| A|:| i=| =ne| x|=|5",
    ],
)
def test_a_word_is_cut_only_at_its_ends(marked):
    assert tokenised(marked.replace("|", "")).forms == [form.strip() for form in marked.split("|")]


def test_a_named_language_keeps_numbers_and_tags_whole_too():
    found = tokenised("It's 12\xa0000, #maps.", "en").forms
    assert found == ["It", "'s", "12\xa0000", ",", "#maps", "."]


def test_a_clitic_makes_a_multiword_token():
    found = tokenised("sa ne=pula=ku.")
    assert found.forms == ["sa", "ne", "pula", "ku", "."]
    assert [(token.id, token.form) for token in found.multiwords] == [("2-4", "ne=pula=ku")]


def test_tibetan_without_spaces_is_noticed():
    assert is_unsegmented(tokenised("ཁྱི་ཆུང་ཆུང་ཞིག་འདུག།").forms)


@given(st.text("ab A.'\u2018\u2019=-:1\xa0\"?»"))
def test_no_sign_is_lost_or_added(text):
    letters = "".join(text.split())
    assert "".join("".join(t.form for t in tokenised(text).surface).split()) == letters
    assert "".join("".join(found for _, found in split_sentences([text])).split()) == letters


@pytest.mark.parametrize(
    "marked",
    [
        "Ποιος ήρθε;| Ξέρω.",
        "Շունը եկավ:| Կատուն գնաց\u0589",
        "ውሻው መጣ፡፡| ድመቱ፡ሄደ።|ዝናብ፡ዘነበ።",
        "कुत्ता आया।|बिल्ली गई।",
        "הכלב בא.\u200f| החתול הלך.",
        "« Il pleut. »| Elle rit.| « Viens ! »| Il vient.",
        "Sie rief.| »Komm!«| Er kam.",
        "“Who is it?” he asked her.| “Me.”| He saw her.| “Hello.”",
        "Am 9. Juni kam er.| Er war 12.| Er blieb.| Dann ging er.",
        "pula nemi.| sa nemi.| ku nemi.| ta nemi.",
        "Wait; it is 10:30 at example.org: go.",
    ],
)
def test_a_sentence_is_cut_only_at_its_end(marked):
    found = [text for _, text in split_sentences([marked.replace("|", "")])]
    assert found == [text.strip() for text in marked.split("|")]


def test_a_bar_is_a_stop_in_devanagari_alone():
    found = [text for _, text in split_sentences(["कुत्ता आया | बिल्ली गई |", "", "a | b"])]
    assert found == ["कुत्ता आया |", "बिल्ली गई |", "a | b"]


def test_titles_broken_words_and_paragraphs(write):
    lines = [
        "# newdoc id = rain",
        "The Rain",
        "It had been raining since the mor\xad",
        "ning, and the river of Monday was well-",
        "known. Everything stood under water in",
        "Upper Town. Every-",
        "thing was wet.",
        "After",
        "Then the sun came out over the valley.",
    ]
    found = sentences_in(write("a.txt", "\n".join(lines)), is_running=True)
    assert [(s.text, s.comments[:-1]) for s in found] == [
        ("The Rain", ["# newdoc id = rain", "# newpar"]),
        (
            "It had been raining since the morning, and the river of Monday was well-known.",
            ["# newpar"],
        ),
        ("Everything stood under water in Upper Town.", []),
        ("Everything was wet.", []),
        ("After", ["# newpar"]),
        ("Then the sun came out over the valley.", ["# newpar"]),
    ]


def test_a_comment_goes_with_the_next_line_and_a_tag_is_text(write):
    path = write("a.txt", "# sent_id = g1\n# text_en = Goats sleep.\npulak nemi\n#goats = 3\n")
    first, second = sentences_in(path)
    assert (first.comment("sent_id"), first.comment("translation")) == ("g1", "Goats sleep.")
    assert (second.comment("sent_id"), second.text) == ("4", "#goats = 3")
    assert has_comments(path) and not has_comments(write("b.txt", "#goats = 3\n"))


def test_parse_takes_running_text_and_keeps_paragraphs(command, write):
    text = write("a.txt", "A dog runs. A cat\nsleeps.\n\nA bird sings.\n")
    _, output, _ = command("parse", text, "--split-sentences", "--format", "conllu")
    found = [(s.text, "# newpar" in s.comments) for s in read_treebank(write("b.conllu", output))]
    assert found == [("A dog runs.", True), ("A cat sleeps.", False), ("A bird sings.", True)]
