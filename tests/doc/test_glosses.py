import pytest

from pipeline_pkg.doc.glosses import LABELS, parse_gloss


@pytest.mark.parametrize(
    ("gloss", "plain", "labels"),
    [
        ("dog-PL", "dog", "PL"),
        ("LOC", "in", "LOC"),
        ("3PL", "they", "3 PL"),
        ("1sg.abs", "I", "1 SG ABS"),
        ("3Sing.Fut", "will", "3 SG FUT"),
        ("3SG.M-take_shelter\\PFV", "take shelter", "3 SG M PFV"),
        ("pass-PST", "pass", "PST"),
        ("all", "all", ""),
        ("I", "I", ""),
        ("Moussa", "Moussa", ""),
        ("9.bacteria", "bacteria", ""),
        ("сказать-CVB", "сказать", "CVB"),
    ],
)
def test_a_gloss_as_plain_words_and_labels(gloss, plain, labels):
    found = parse_gloss(gloss)
    assert (found.plain, [row.label for row in found.labels]) == (plain, labels.split())


def test_no_spelling_names_two_labels():
    names = [name for row in LABELS for name in [row.label, *row.also.split()]]
    assert len(names) == len(set(names))
