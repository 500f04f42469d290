"""Any guesses become a tree that the official validator passes at level 3."""

import numpy as np
import pytest

from pipeline_pkg.doc import RELATIONS, ROOT, TAGS, Sentence, Token, Tree, with_tree
from pipeline_pkg.doc.conforming import Odds, conformed, faults_in
from pipeline_pkg.doc.tree import cycle_in
from tests.validity import errors_in

WORD_TAGS = [tag for tag in TAGS if tag != "PUNCT"]


def guessed(random):
    """Return a tree whose arcs may cross, with any labels, and odds to match."""
    size = random.integers(1, 12)
    forms = [*random.choice(["w", ","], size - 1, p=[0.7, 0.3]), "w"]
    random.shuffle(forms)
    words = random.permutation([at for at, form in enumerate(forms) if form == "w"]).tolist()
    heads = {word: words[random.integers(at)] if at else ROOT for at, word in enumerate(words)}
    names = [name for name in RELATIONS if name != "root"]
    tokens = [
        Token("w", upos=random.choice(WORD_TAGS), head=heads[at], deprel=random.choice(names))
        if at in heads
        else Token(",", upos="PUNCT", head=int(random.choice(words)), deprel="punct")
        for at in range(size)
    ]
    tokens[words[0]] = tokens[words[0]]._replace(deprel="root")
    odds = [
        Odds(
            dict(enumerate(-random.random(size))),
            -random.random(len(TAGS)),
            {0: -random.random(len(RELATIONS))},
        )
        for _ in tokens
    ]
    return Sentence().with_tokens(tokens), odds


@pytest.mark.parametrize("has_odds", [True, False])
@pytest.mark.parametrize("may_cross", [True, False])
def test_any_guesses_become_valid(tmp_path, has_odds, may_cross):
    random = np.random.default_rng(0)
    guesses = [guessed(random) for _ in range(300)]
    found = [
        conformed(tree, (), odds.__getitem__ if has_odds else None, True, may_cross)
        for tree, odds in guesses
    ]
    assert errors_in([tree for tree, _ in guesses], tmp_path)
    assert not errors_in(found, tmp_path)
    assert all(tree.heads.count(ROOT) == 1 and not cycle_in(tree.heads) for tree in found)
    assert [conformed(tree) for tree in found] == found


def test_given_cells_stay_and_the_rest_is_made_to_fit_them(tmp_path):
    random, found = np.random.default_rng(1), []
    for tree, odds in (guessed(random) for _ in range(300)):
        given = [Token(t.form, upos=t.upos if random.random() < 0.6 else None) for t in tree.tokens]
        found.append(conformed(tree, given, odds.__getitem__))
        assert all(a.upos in (None, b.upos) for a, b in zip(given, found[-1].tokens, strict=True))
        assert conformed(tree, tree.tokens, odds.__getitem__) == tree
    assert not errors_in(found, tmp_path)


def tree_of(text):
    rows = (row.split("/") for row in text.split())
    return Sentence().with_tokens([Token(f, upos=t, head=int(h), deprel=r) for f, t, h, r in rows])


def test_the_less_likely_of_two_subjects_takes_its_next_relation():
    tree = tree_of("she/PRON/2/nsubj it/PRON/2/nsubj saw/VERB/-1/root")

    def odds(word):
        relations = np.full(len(RELATIONS), -9.0)
        relations[[RELATIONS.index("nsubj"), RELATIONS.index("obj")]] = -0.1, [-5, -1, -9][word]
        return Odds({2: 0}, np.where(np.array(TAGS) == "PRON", 0, -9), {2: relations})

    assert list(faults_in(tree)) == [(1, 0)]
    assert conformed(tree, (), odds).relations == ["nsubj", "obj", "root"]
    given = [Token("she"), Token("it", deprel="nsubj"), Token("saw")]
    assert conformed(tree, given, odds).relations == ["obj", "nsubj", "root"]


def test_no_typing_error_is_guessed():
    tree = tree_of("in/ADP/-1/root to/X/0/goeswith")
    assert conformed(tree).relations == ["root", "dep"] and conformed(tree, tree.tokens) == tree


def test_a_flat_tree_is_valid_as_it_is(tmp_path):
    found = with_tree(Sentence.of('" a , b ; ) c .'.split()), Tree.flat(3))
    assert not errors_in([found], tmp_path)


def test_with_function_heads_an_adposition_keeps_its_noun():
    tree = tree_of("sits/VERB/-1/root in/ADP/0/obl ,/PUNCT/0/punct town/NOUN/1/case")
    found = conformed(tree, is_strict=False)
    assert found.heads == [-1, 0, 1, 1] and found.relations == tree.relations


def test_passing_over_unlikely_heads_changes_no_tree(monkeypatch):
    random = np.random.default_rng(2)
    guesses = [guessed(random) for _ in range(200)]

    def mended():
        return [conformed(t, (), odds) for t, each in guesses for odds in (each.__getitem__, None)]

    found = mended()
    monkeypatch.setattr("pipeline_pkg.doc.conforming._ROUNDING", np.inf)
    assert found == mended()
