from collections import Counter, defaultdict
from itertools import islice, pairwise, product
from math import exp, log
from random import Random

import numpy as np
import pytest

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.lexicon import Item, Lexicon
from pipeline_pkg.io.lexicon import lexicon_lines, read_lexicon
from pipeline_pkg.minimalist import chart
from pipeline_pkg.minimalist.bayes import fit
from pipeline_pkg.minimalist.chart import Parser
from pipeline_pkg.minimalist.derivation import derive
from pipeline_pkg.minimalist.sampling import samples
from tests.minimalist.enumeration import derivations

# The object leaves the verb phrase, and then what remains of the phrase moves past it.
REMNANT = """
start: s
it :: d -k
sees :: =d v -f
ε :: =v +k t
she :: =t +f s
"""
WORDS = 4


@pytest.fixture
def lexicon(write):
    return lambda text: read_lexicon(write("lexicon.mg", text))


def random_lexicon(seed):
    """Empty items make only the start category, once, so a sentence has few derivations."""
    random, items = Random(seed), set()
    for _ in range(12):
        taken = [
            random.choice(["=x", "x=", "=y", "y="]) for _ in range(random.choice([0, 0, 1, 1, 2]))
        ]
        licensors = random.choices(["+f", "+g"], k=random.choice([0, 1, 1, 2]) * bool(taken))
        features = taken[:1] + random.sample(taken[1:] + licensors, len(taken[1:] + licensors))
        licensees = random.choices(["-f", "-g"], k=random.choice([0, 0, 1, 1, 2]))
        items.add(Item(random.choice("ab"), (*features, random.choice("xy"), *licensees)))
    items |= {Item("", tuple(f.split())) for f in ["=x c", "y= +f c", "=y +g +f c", "=x +f +g c"]}
    return Lexicon(sorted(items), np.array([random.uniform(0.1, 1) for _ in items]))


def with_head_movement(seed):
    """Half of the first selectors raise a head. An empty item may be raised too."""
    random, grammar = Random(seed), random_lexicon(seed)
    items = {
        Item(word, (random.choice(["=>", "<="]) + first.strip("="), *rest))
        if "=" in first and random.random() < 0.5
        else Item(word, (first, *rest))
        for word, (first, *rest) in grammar.items
    }
    items |= {Item("", ("<=x", "t")), Item("a", ("=>t", "c")), Item("b", ("<=t", "+f", "c"))}
    return Lexicon(sorted(items), np.array([random.uniform(0.1, 1) for _ in items]))


@pytest.mark.parametrize("make", [random_lexicon, with_head_movement])
def test_the_chart_equals_enumeration_on_random_lexicons(make):
    moves = 0
    for grammar in map(make, range(40)):
        parser, weights = Parser(grammar), grammar.log_probabilities().tolist()
        expected = defaultdict(list)
        for words, used in derivations(grammar, WORDS + 1):
            expected[words].append(used)
        for words in (w for n in range(WORDS + 1) for w in product("ab", repeat=n)):
            forest = parser.parse(words)
            assert forest.count() == len(expected[words])
            if not forest:
                continue
            scores = [exp(sum(weights[item] for item in used)) for used in expected[words]]
            uses = Counter()
            for used, score in zip(expected[words], scores, strict=True):
                for item in used:
                    uses[item] += score / sum(scores)
            total, counts = forest.expected_counts(weights)
            assert total == pytest.approx(log(sum(scores))) and counts == pytest.approx(uses)
            logs, ranked = zip(*forest.ranked(grammar.items, weights), strict=True)
            assert list(map(exp, logs)) == pytest.approx(sorted(scores, reverse=True))
            assert len(set(ranked)) == len(ranked)
            for score, derivation in zip(logs, ranked, strict=True):
                assert score == pytest.approx(
                    sum(weights[grammar.items.index(i)] for i in derivation.items())
                )
            best = ranked[0]
            found = derive(best)
            assert tuple(found.words) == words and parser.parse(words, found.heads)
            moves += sum(f[0] == "+" for item in best.items() for f in item.features) > 1
    assert moves > 20


@pytest.mark.parametrize("make", [random_lexicon, with_head_movement])
def test_gold_dependencies_divide_the_derivations(make):
    for grammar in map(make, range(10)):
        parser = Parser(grammar)
        for words in product("ab", repeat=3):
            parts = [
                parser.parse(words, heads).count() for heads in product(range(-1, 3), repeat=3)
            ]
            assert sum(parts) == parser.parse(words).count()


def test_remnant_movement(command, write):
    options = ["mg", "parse", "--lexicon", write("a.mg", REMNANT), write("a.txt", "sees she it")]
    assert command(*options, "--count")[1] == "1\n"
    derived = "(> (2 (< sees t1)) (< she (> (1 it) (< ε t2))))\n"
    assert command(*options, "--format", "derived")[1] == derived
    rows = command(*options, "--format", "conllu")[1].strip().splitlines()[-3:]
    assert [row.split("\t")[6] for row in rows] == ["2", "0", "1"]
    assert command(*options, "--format", "svg")[1].count(">move<") == 2


def test_a_head_moves_from_v_to_t_to_c(command, write):
    path = write("a.mg", "hens :: d\nsing :: d= v\n-ed :: =>v t\nQ :: <=t c")
    options = ["mg", "parse", "--lexicon", path]
    text = write("a.txt", "Q sing -ed hens\nQ hens sing -ed\nsing -ed Q hens")
    assert command(*options, "--count", text)[1].split() == ["1", "0", "0"]
    derived = command(*options, "--format", "derived", text)[1].splitlines()[0]
    assert derived == "(< (+ Q (2 (+ (1 sing) -ed))) (< t2 (> hens t1)))"
    assert command("mg", "sample", "--lexicon", path, "-n", 1)[1] == "Q sing -ed hens\n"


def test_a_huge_derivation_is_counted_but_not_printed(command, write):
    levels = "".join(f"ε :: =x{n} x{n}= x{n + 1}\n" for n in range(40))
    path = write("a.mg", f"ε :: x0\n{levels}b :: =x40 c")
    options = ["mg", "parse", "--lexicon", path, write("a.txt", "b")]
    assert command(*options, "--count")[1] == "1\n"
    assert "line 1: the best derivation has over 100,000 items" in command(*options)[2]


def test_every_checked_count(shared, command, write):
    lexicons = sorted((shared / "mg").glob("*.mg"))
    assert lexicons
    for path in lexicons:
        rows = [row.split("\t") for row in path.with_suffix(".cases.tsv").read_text().splitlines()]
        text = write("cases.txt", "".join(f"{sentence}\n" for sentence, _ in rows))
        _, output, _ = command("mg", "parse", "--lexicon", path, "--count", text)
        assert output.split() == [count for _, count in rows]


def test_counts_are_exact_and_each_line_has_one(command, write):
    text = write("a.txt", "a " * 40 + "\n\nb\n")
    _, output, _ = command(
        "mg", "parse", "--lexicon", write("a.mg", "a :: c\nε :: =c c= c"), "--count", text
    )
    assert output.split() == ["680425371729975800390", "0", "0"]


def test_endless_derivations_are_refused_only_where_they_are_used(lexicon):
    parser = Parser(lexicon("a :: c\nb :: x\nε :: =x y\nε :: =y x\nd :: =x c"))
    assert parser.parse(["a"]).count() == 1
    with pytest.raises(InputError, match=r"infinitely many.*`ε :: =x y`, `ε :: =y x`"):
        parser.parse(["d", "b"])


def test_the_limits_name_their_line(command, write, monkeypatch):
    monkeypatch.setattr(chart, "MAX_STEPS", 100)
    path = write("a.mg", "a :: c\nε :: =c c= c")
    for length, message in [(30, "past the chart's limit"), (251, "over the limit of 250")]:
        status, output, errors = command(
            "mg", "parse", "--lexicon", path, "--count", write("a.txt", "a\n" + "a " * length)
        )
        assert (status, output) == (1, "1\n") and f"line 2: the sentence is {message}" in errors


def test_a_lexicon_as_people_type_it(lexicon):
    found = lexicon(
        "\ufeff# A title\r\n\r\nSTART : s\r\nC#::=x\ts@2  # note\r\n : :: x\r\n:: x -f\r\n"
    )
    assert found.items == [("C#", ("=x", "s")), (":", ("x",)), ("", ("x", "-f"))]
    assert (found.start, found.weights.tolist()) == ("s", [2, 1, 1])
    assert lexicon("\n".join(lexicon_lines(found))).items == found.items


@pytest.mark.parametrize(
    "line",
    [
        "b : c",
        "b ::",
        "b c :: c",
        "b :: =c",
        "b :: c c",
        "b :: +f c",
        "b :: -f c",
        "b :: =c= c",
        "b :: c @ 0",
        "b :: c @ nan",
        "b :: c @",
        "a :: c @ 2",
        "b :: c -",
        "b :: =c =>c c",
        "b :: c<= c",
        "b :: ==>c c",
        "b :: <==c c",
        "b :: c=> c",
        "b :: ~c",
        "b :: =c* c",
        "b :: [=c] c",
        "b :: =c, c",
        "b :: c,-f",
        "b :: =C c",
        "b :: =c +F c -f",
        "notation: chomsky",
        "b :: c= c\nnotation: stabler",
    ],
)
def test_a_bad_line_is_named(lexicon, line):
    with pytest.raises(InputError, match=r"lexicon\.mg, line 2: "):
        lexicon(f"a :: c\n{line}\n")


def test_samples_follow_the_weights_and_never_crash(lexicon):
    grammar = lexicon("a :: c @ 3\nb :: c\nd :: c -f @ 4\ne :: =absent c")
    counts = Counter(derive(d).words[0] for d in islice(samples(grammar, 0), 2000))
    assert counts.keys() == {"a", "b"} and counts["a"] / 2000 == pytest.approx(0.75, abs=0.03)
    with pytest.raises(InputError, match="draws in a row crashed"):
        next(samples(lexicon("a :: c -f"), 0))


def test_training_reaches_a_known_posterior(command, write):
    options = ["--lexicon", write("a.mg", "a :: c\nb :: c"), write("a.txt", "a\na\n\nb\nz\n")]
    _, output, errors = command("mg", "train", *options, "--iterations", 2)
    assert output == "start: c\na :: c @ 0.6\nb :: c @ 0.4\n"
    assert f"iteration 2: bound {log(1 / 12):.6f}" in errors and "1 of 4 sentences" in errors


@pytest.mark.parametrize("alpha", [0.05, 1, 5])
def test_the_bound_never_falls(alpha):
    for grammar in map(random_lexicon, range(8)):
        corpus = list(filter(None, map(Parser(grammar).parse, product("ab", repeat=4))))
        bounds = [posterior.bound for posterior in islice(fit(grammar, corpus, alpha), 8)]
        assert all(later >= earlier - 1e-9 for earlier, later in pairwise(bounds))
