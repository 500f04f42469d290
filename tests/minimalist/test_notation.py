"""Stabler's notation, the bundled lexicons, and what `mg parse` prints."""

import json
from itertools import product
from xml.etree import ElementTree

import pytest

from groundgram import InputError, mg
from tests.minimalist.enumeration import derivations
from tests.minimalist.test_parser import REMNANT, with_head_movement

CLAUSE = "gives :: =d =d =d c @ 3\ngives :: =d =d c\nit :: d @ 3\nhim :: d\nNotation : STABLER"
ATTACHMENT = "a :: c @ 2\nb :: =c c= c\nb :: =c c"


def test_only_an_items_first_argument_is_on_its_right():
    grammar = mg.loads(CLAUSE)
    sentences = ["it gives him", "it him gives it", "gives it him", "it gives him it"]
    assert [grammar.parse(line).count for line in sentences] == [1, 1, 0, 0]
    assert "(=d,=d,c gives)" in grammar.parse("it gives him").derivations[0].brackets()
    learnt = mg.loads(str(grammar.train(["it gives him"])))
    assert learnt.items["gives :: =d =d c"] == pytest.approx(2 / 3, abs=1e-5)
    assert [learnt.parse(line).count for line in sentences] == [1, 1, 0, 0]


def test_stablers_notation_with_head_movement_equals_enumeration():
    found = 0
    for lexicon in map(with_head_movement, range(12)):
        written = {
            (w, tuple(f"={f[:-1]}" if f[-1] == "=" else f for f in fs)) for w, fs in lexicon.items
        }
        lines = [f"{word} :: {' '.join(features)}" for word, features in written]
        grammar = mg.loads("\n".join(["notation: stabler", *lines]))
        items = [
            lexicon.items[0]._make(
                [word, (first, *(f"{f[1:]}=" if f[0] == "=" else f for f in rest))]
            )
            for word, (first, *rest) in written
        ]
        expected = [words for words, _ in derivations(type(lexicon)(items, None), 4)]
        for words in product("ab", repeat=3):
            assert grammar.parse(words).count == expected.count(words)
            found += words in expected
    assert found > 10


def test_the_bundled_lexicon_inverts_the_highest_auxiliary(command, write):
    good = "the otter will eat the melon,will the otter have been sleeping,does the baker sleep"
    good += ",what has the otter been eating,who is sleeping,which melon can the baker see"
    bad = "have the otter will slept,eat the otter the melon,what the otter will eat,will sleep"
    text = write("a.txt", f"{good},{bad}".replace(",", "\n"))
    _, output, _ = command("mg", "parse", "--lexicon", "inversion", "--count", text)
    assert output.split() == ["1"] * 6 + ["0"] * 4
    assert "one of: inversion, movement" in command("mg", "sample", "--lexicon", "invert")[2]
    grammar = mg.load("inversion")
    assert all(grammar.parse(derivation.words).count for derivation in grammar.sample(20, seed=2))


def test_a_file_wins_over_a_bundled_name(write, monkeypatch):
    monkeypatch.chdir(write("recursive", "a :: c").parent)
    assert mg.load("recursive").items == {"a :: c": 1}


def test_the_likeliest_derivations_and_their_probabilities(command, write):
    options = ["mg", "parse", "--lexicon", write("a.mg", ATTACHMENT), "--best", 9]
    text = write("a.txt", "b a b a\na a\nc a d c")
    _, output, errors = command(*options, "--format", "jsonl", text)
    found, failed, unknown = map(json.loads, output.splitlines())
    assert [derivation["probability"] for derivation in found["derivations"]] == pytest.approx(
        [1 / 64] * 2
    )
    assert (found["count"], found["probability"]) == (2, pytest.approx(1 / 32))
    assert sorted(derivation["heads"] for derivation in found["derivations"]) == [
        [0, 3, 1, 3],
        [3, 1, 0, 3],
    ]
    assert (failed["probability"], failed["log_probability"], failed["derivations"]) == (
        0,
        None,
        [],
    )
    assert unknown["unknown_words"] == ["c", "d"]
    assert "line 3 has no derivation. The lexicon lacks: c, d" in errors
    assert list(map(bool, command(*options, text)[1].splitlines())) == [1, 1, 0, 0, 0]
    assert "# sent_id = 1-2" in command(*options, "--format", "conllu", text)[1]
    assert "--count prints no derivation" in command(*options, "--count", text)[2]


def test_a_few_of_very_many_derivations_come_without_the_rest():
    parsed = mg.loads("a :: c\nε :: =c c= c").parse("a " * 40, best=50)
    assert len({derivation.brackets() for derivation in parsed.derivations}) == 50 < parsed.count


def arrows(svg):
    """Return the labels nearest to each arrow's start and end."""
    root, found = ElementTree.fromstring(svg), []
    labels = [(float(t.get("x")), float(t.get("y")), t.text) for t in root.findall("{*}text")]
    for group in root.findall("{*}g"):
        numbers = group[0].get("d")[1:].replace("C", " ").split()
        ends = [list(map(float, pair)) for pair in (numbers[:2], numbers[-2:])]
        found.append(
            tuple(min(labels, key=lambda t: abs(t[0] - x) + 3 * abs(t[1] - y))[2] for x, y in ends)
        )
    return found


def test_an_arrow_goes_from_each_trace_to_where_it_lands():
    [found] = mg.load("inversion").parse("what is the otter eating").derivations
    assert [end for _, end in arrows(found.svg(derived=True))].count("what") == 1
    assert all(start[0] == "t" for start, _ in arrows(found.svg(derived=True)))
    assert sorted(end for _, end in arrows(found.svg())) == ["merge"] * 2 + ["move"] * 2
    [remnant] = mg.loads(REMNANT).parse("sees she it").derivations
    assert ("t1", "it") in arrows(remnant.svg(derived=True))
    [twice] = mg.load("inversion").parse("who can sleep").derivations
    assert len(arrows(twice.svg(derived=True))) == len(arrows(twice.svg())) == 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda grammar: grammar.parse(["a b"]), "is not a sentence"),
        (lambda grammar: grammar.parse("a", best=0), "best cannot be 0"),
        (lambda grammar: grammar.train("a"), "list of sentences"),
        (lambda grammar: grammar.train(["a"], alpha=0), "alpha cannot be"),
        (lambda grammar: grammar.train(["a", "a " * 300]), r"sentences\[1\]: .* 250 words"),
        (lambda _: mg.loads("a :: c\nb"), r"lines\[1\]: 'b' is not an item"),
    ],
)
def test_python_gets_a_clear_error(call, message):
    with pytest.raises(InputError, match=message):
        call(mg.loads(ATTACHMENT))


def test_a_derivation_of_thousands_of_levels_is_refused_without_a_traceback():
    levels = "".join(f"ε :: =x{n} x{n + 1}\n" for n in range(11_000))
    parsed = mg.loads(f"a :: x0\n{levels}ε :: =x11000 c").parse("a")
    assert parsed.count == 1
    with pytest.raises(InputError, match="too deep"):
        list(parsed.derivations)
