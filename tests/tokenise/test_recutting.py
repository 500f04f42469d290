from pipeline_pkg.doc import Token
from pipeline_pkg.tokenise.recutting import recut

TOKENS = [
    Token("sa", misc="Gloss=1SG"),
    Token("pulanipe", xpos="n", misc="MSeg=pula-ni=pe|Gloss=goat-PL=LOC"),
    Token("ne", misc="Gloss=NEG"),
    Token("mi", misc="Gloss=go"),
]


def glosses(*forms):
    found = recut(TOKENS, forms)
    assert [token.form for token in found] == list(forms)
    return [token.note("Gloss") for token in found]


def test_a_split_beside_a_join_moves_no_gloss_to_another_word():
    assert glosses("sa", "pulani", "pe", "nemi") == ["1SG", "goat-PL", "LOC", "NEG-go"]
    assert recut(TOKENS[1:2], ["pulani", "pe"])[0] == Token(
        "pulani", xpos="n", misc="MSeg=pula-ni|Gloss=goat-PL"
    )


def test_a_cut_inside_a_morpheme_leaves_the_gloss_whole_and_a_respelt_word_keeps_its_own():
    assert glosses("sa", "pulanip", "e", "ne", "mi") == ["1SG", "goat-PL=LOC", "", "NEG", "go"]
    assert glosses("za", "pulanipe", "ne", "my") == ["1SG", "goat-PL=LOC", "NEG", "go"]
    assert glosses("sa", "pulanipe", "n", "emi") == ["1SG", "goat-PL=LOC", "", ""]
