"""The tabular parser, and the lexicon over words that needs it."""

from collections import Counter, defaultdict
from itertools import product
from math import exp, log

import numpy as np
import pytest

from groundgram import mg
from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.lexicon import Item, Lexicon
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.io.conllu_writer import conllu
from pipeline_pkg.io.lexicon import lexicon_lines
from pipeline_pkg.minimalist import parsing, tabular
from pipeline_pkg.minimalist.derivation import derive
from pipeline_pkg.minimalist.refined import Refined
from pipeline_pkg.minimalist.stages.text import propose_items, weigh_items
from tests.minimalist.enumeration import derivations
from tests.minimalist.test_experiments import random_trees
from tests.minimalist.test_parser import random_lexicon
from tests.parser.treebank import demo_trees
from tests.running import jobs_in, run_command


def without_movement(seed):
    """A sentence of three words takes at most seven items."""
    items = {
        Item(w, tuple(f for f in fs if f[0] not in "+-")) for w, fs in random_lexicon(seed).items
    }
    items |= {Item("", ("=x", "t")), Item("", ("=t", "y=", "c")), Item("", ("t=", "=x", "=y", "c"))}
    return Lexicon(sorted(items), np.random.default_rng(seed).uniform(0.1, 1, len(items)))


def test_the_table_equals_enumeration():
    ambiguous = 0
    for grammar in map(without_movement, range(10)):
        parser, weights = tabular.TabularParser(grammar), grammar.log_probabilities().tolist()
        expected = defaultdict(list)
        for words, used in derivations(grammar, 5):
            expected[words].append(used)
        for words in (w for n in (1, 2, 3) for w in product("ab", repeat=n)):
            table, uses = parser.parse(words), Counter()
            scores = [exp(sum(weights[item] for item in used)) for used in expected[words]]
            ranked = list(table.ranked(grammar.items, weights))
            assert (table.count(), bool(table)) == (len(scores), bool(scores))
            assert [exp(item) for item, _ in ranked] == pytest.approx(sorted(scores, reverse=True))
            assert all(tuple(derive(item).words) == words for _, item in ranked)
            for used, score in zip(expected[words], scores, strict=True):
                for item in used:
                    uses[item] += score / sum(scores)
            if scores:
                total, counts = table.expected_counts(weights)
                assert total == table.total(weights) == pytest.approx(log(sum(scores)))
                assert counts == pytest.approx(uses)
            ambiguous += len(scores) > 2
    assert ambiguous > 10


@pytest.mark.parametrize("item", ["ε :: x", "b :: x -f", "b :: =>c x", "ε :: =c c"])
def test_the_agenda_takes_what_the_table_cannot(item):
    with pytest.raises(tabular.UnsuitedError):
        tabular.TabularParser(mg.loads(f"a :: c\n{item}")._lexicon)


def test_a_sentence_past_the_table_is_refused(monkeypatch):
    monkeypatch.setattr(parsing, "AGENDA_EMPTY_ITEMS", 0)
    monkeypatch.setattr(tabular, "MAX_CELLS", 50)
    with pytest.raises(InputError, match="limit of 50 cells"):
        mg.loads("a :: c\nε :: =c c= c").parse("a " * 9)


def test_a_refined_lexicon_opens_again():
    lexicon = Refined(list(random_trees(9, 0))).lexicon()
    assert mg.loads("\n".join(lexicon_lines(lexicon)))._lexicon.items == lexicon.items


def test_a_word_without_an_item_is_read_by_its_spelling():
    text = "the :: a\n<-ing> :: b\n<-g> :: d\n<Capital> :: e\n<number> :: f\n<unk> :: g\n"
    text += "x :: =a =b =d =e =f =g c\n"
    sentence = "x The going dog Oslo 1st zzz"
    assert (
        mg.loads(f"{text}unknown: classes").parse(sentence).derivations[0].words == sentence.split()
    )
    assert len(mg.loads(text).parse(sentence).unknown_words) == 6


def test_a_parsed_text_gives_a_lexicon_that_parses_new_words(write, tmp_path):
    words = enumerate(["#tag", "ε", "New York"])
    odd = "".join(f"{n + 1}\t{word}\t_\tNOUN\t_\t_\t{n}\t_\n" for n, word in words)
    trees = {
        split: [
            Sentence.of(n.word for n in tree[:-1])
            .with_columns(
                upos=[n.tag for n in tree[:-1]],
                head=[n.head for n in tree[:-1]],
                deprel=[n.relation for n in tree[:-1]],
            )
            .with_function_heads()
            for tree in demo_trees(split)
        ]
        for split in ("dev", "test")
    }
    corpus, test = (write(split, "".join(map(conllu, trees[split])) + odd) for split in trees)
    proposal, lexicon = (tmp_path / "items", tmp_path / "derivations"), tmp_path / "lexicon.mg"
    propose_items(corpus, corpus, *proposal)
    weigh_items(*proposal, lexicon, "a test")
    assert "model-labelled" in lexicon.read_text() and "\nkite :: NOUN @" in lexicon.read_text()
    grammar, right = mg.load(lexicon), []
    for tokens in [sentence.tokens for sentence in read_treebank(test)][:30]:
        [found] = grammar.parse([token.form for token in tokens]).derivations
        right += [head == token.head + 1 for head, token in zip(found.heads, tokens, strict=True)]
    assert np.mean(right) > 0.95
    [found] = grammar.parse("A wombat holds the kite").derivations
    assert found.heads == [2, 3, 0, 5, 3] and "wombat" in found.brackets()
    sentences = ["the girl holds a kite", "a dog rests in the barn"]
    bounds = grammar.train(sentences, iterations=2).bounds
    assert bounds == sorted(bounds)


def test_one_option_adds_the_stages_and_they_read_no_gold(tmp_path, write, command):
    options = ["run", "--out", tmp_path / "out", "--minimalist", "--encoder", "none"]
    result = run_command(*options, "--text", write("a.txt", "A dog sleeps."), "--", "--dry-run")
    jobs = jobs_in(result.stdout + result.stderr)
    assert (jobs["mg_propose"], jobs["mg_learn"], jobs["gold"], jobs["mg_treebank"]) == (1, 1, 0, 0)
    assert "Give --text FILE" in command("run", "--out", tmp_path, "--minimalist")[2]
