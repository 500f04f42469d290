from pipeline_pkg.doc.universal import raise_adpositions


def test_an_adposition_takes_its_noun_s_place_and_what_lies_beyond():
    # sleeps right in the park
    tags = ["VERB", "ADV", "ADP", "DET", "NOUN"]
    relations = ["root", "advmod", "case", "det", "obl"]
    assert raise_adpositions([-1, 4, 4, 4, 0], tags, relations) == (
        [-1, 2, 0, 4, 2],
        ["root", "advmod", "obl", "det", "case"],
    )
