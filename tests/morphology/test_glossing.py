from functools import partial
from itertools import combinations_with_replacement, pairwise
from zlib import crc32

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.morphology import glossing
from pipeline_pkg.morphology.glossing import Glosser, held_out_scores
from pipeline_pkg.morphology.segments import best_cuts
from tests.morphology.language import clauses

GLOSSER = Glosser.fitted(clauses())


def drafted(glosser, *forms, translation=""):
    found = glosser.annotate(Sentence.of(forms).with_comment("translation", translation))
    return [(token.note("MSeg"), token.note("Gloss")) for token in found.tokens]


def test_known_parts_gloss_a_new_word_and_an_unknown_stem_is_left_open():
    assert drafted(GLOSSER, "Sabeni", "zuvonita", "xxxxx", "!") == [
        ("sabe-ni", "fish-PL"),
        ("zuvo-ni-ta", "***-PL-ACC"),
        ("", ""),
        ("", ""),
    ]


def test_glosses_without_morphemes_are_cut_by_their_letters_and_give_no_morphemes():
    bare = [s._replace(tokens=[t.noting("MSeg") for t in s.tokens]) for s in clauses()]
    assert drafted(Glosser.fitted(bare), "sabeni") == [("", "fish-PL")]


def test_a_draft_is_marked_until_a_person_changes_it_and_a_given_gloss_stands():
    given = Sentence.of(["pula", "pula"]).with_columns(misc=[None, "Gloss=kid"])
    found = GLOSSER.annotate(given)
    assert found.tokens[0].has_drafted_gloss and found.glosses == ["", "kid"]
    assert not found.tokens[0].noting("Gloss", "sheep").has_drafted_gloss


def test_the_translation_chooses_among_a_words_glosses():
    def line(gloss):
        sentence = Sentence([Token("ba", misc=f"Gloss={gloss}")])
        return sentence.with_comment("translation", f"The {gloss}.")

    glosser = Glosser.fitted([line("river")] * 5 + [line("money")] * 3)
    assert drafted(glosser, "ba", translation="Our money.") == [("", "money")]
    assert drafted(glosser, "ba") == [("", "river")] and glosser.commonest("ba") == "river"


def test_held_out_drafts_beat_the_commonest_gloss():
    counts = held_out_scores(clauses()[::2] + clauses()[1::2], 2)
    assert counts["words"] == 60 > counts["commonest"] < counts["drafted"]


@settings(max_examples=50)
@given(st.text("ab", max_size=5), st.integers(1, 4))
def test_no_cuts_score_more(form, size):
    scores = [partial(lambda at, run: crc32(f"{at}{run}".encode()) % 50, at) for at in range(size)]

    def total(runs):
        return sum(score(run) for score, run in zip(scores, runs, strict=True))

    places = combinations_with_replacement(range(len(form) + 1), size - 1)
    rivals = ([form[a:b] for a, b in pairwise([0, *cuts, len(form)])] for cuts in places)
    found = best_cuts(form, scores)
    assert "".join(found) == form and total(found) == max(map(total, rivals))


@pytest.mark.parametrize("form", ["pulanita", "enemita", "nita", "ewelani", "tanie", "zuvo"])
def test_no_segments_are_likelier(form):
    def every(rest):
        yield from [[]] * (not rest)
        for end in range(1, len(rest) + 1):
            for reading in GLOSSER.readings(rest[:end], ()):
                yield from ([reading, *others] for others in every(rest[end:]))

    def total(readings):
        kinds = [glossing._EDGE, *(glossing._kind(s) for s, _ in readings), glossing._EDGE]
        steps = (GLOSSER.step(*pair) for pair in pairwise(kinds))
        return sum(score for _, score in readings) + sum(steps)

    best = [segment for segment, _ in max(every(form), key=total)]
    is_known = any(segment.gloss != "***" for segment in best)
    assert list(GLOSSER.best_segments(form, frozenset())) == best * is_known
