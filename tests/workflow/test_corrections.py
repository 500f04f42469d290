"""A large text is parsed, corrected and parsed again, as a user would, without the encoder."""

import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import spacy

import groundgram
from pipeline_pkg.base.files import digest
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.parser.pretrain.trees import words_of
from pipeline_pkg.store.sentences import lengths_in, read_sentences
from pipeline_pkg.treebank.stages import choose_review
from tests.parser.treebank import as_conllu, demo_trees
from tests.privacy import check_private
from tests.running import run_command
from tests.treebank.folder import blocks, edit, save

pytestmark = pytest.mark.xdist_group("corrections")

TREES = demo_trees("dev")[:200]
LINES = [" ".join(line) for line in words_of(TREES)] + ["?!", "a " * 251]
PARSES = "parses/transfer/1/train.mbr.priors-on.parquet"
OPTIONS = [
    *("--text", "a.txt", "--encoder", "none", "--dev-deps", "gold.conllu", "--protocol", "ud"),
    *("--set", "training.max_sentences=200", "--set", "device=cpu", "--cores", "1"),
    *("--set", "corpus.encoded_tokens=1200", "--set", "corpus.shard_size=600", "--out", "out"),
]
# The last sentence has a head that no model would choose, and leaves all else open.
PARTIAL = [node._replace(tag="_", head=-1, relation="_") for node in TREES[199]]
EXAMPLES = as_conllu([*TREES[:20], demo_trees("test")[99]])
EXAMPLES += (
    as_conllu([PARTIAL]).replace("\t0\t", "\t_\t").replace("\t_\t_\t_\t_\n", "\t4\t_\t_\t_\n", 1)
)


def run_in(folder, *options):
    result = run_command("run", *OPTIONS, *options, cwd=folder)
    assert result.returncode == 0, result.stderr
    return result.stdout + result.stderr


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """The folders and the output before the examples, and after."""
    first, second = tmp_path_factory.mktemp("first") / "copy", tmp_path_factory.mktemp("second")
    (second / "a.txt").write_text("\n".join(LINES))
    (second / "gold.conllu").write_text(as_conllu(demo_trees("test")[:60]))
    (second / "examples.conllu").write_text(EXAMPLES)
    before = run_in(second)
    shutil.copytree(second / "out", first)
    with (second / "out/review.conllu").open("a") as file:
        file.write("# my note\n")
    after = run_in(second, "--examples", "examples.conllu", "--minimalist")
    return (first, before), (second / "out", after)


def sentences_in(path):
    return [[(t.form, t.upos, t.head, t.deprel) for t in s.tokens] for s in read_treebank(path)]


def forms_in(path):
    return [sentence.forms for sentence in read_treebank(path)]


def check_valid(path):
    validator = [sys.executable, "-m", "udtools.cli", "--lang", "ud", "--level", "3", path]
    result = subprocess.run(validator, capture_output=True, text=True)
    assert "PASSED" in result.stderr, result.stderr


def test_a_large_text_is_shared_between_two_models_and_comes_out_whole(runs):
    out, said = runs[0]
    found = forms_in(out / "corpus.conllu")
    assert list(map("".join, found)) == [line.replace(" ", "") for line in LINES]
    check_valid(out / "corpus.conllu")
    assert 1000 < lengths_in(out / "artifacts/tokens/train.parquet").sum() <= 1200
    assert len(list(out.glob("parses/light/1/rest/*"))) > 1
    text = (out / "corpus.conllu").read_text()
    assert min(text.count(f"# parser = {name}\n") for name in ("transfer", "light")) > 50
    assert "light model parses the rest" in said and "corpus.encoded_tokens" in said


def test_the_light_model_is_a_parser_like_any_other(runs):
    folder = runs[1][0] / "models/light/1"
    [parsed] = groundgram.load(folder).parse(["a girl is holding a kite in the park ."])
    assert parsed.tags == "DET NOUN AUX VERB DET NOUN ADP DET NOUN PUNCT".split()
    assert parsed.relations[:4] == ["det", "nsubj", "aux", "root"] and parsed.tree.label() == "S"
    assert parsed.marginals.arcs[0].sum() == pytest.approx(1, abs=0.01)
    nlp = spacy.blank("en")
    nlp.add_pipe("groundgram", config={"model": str(folder)})
    assert [token.pos_ for token in nlp(" ".join(parsed.tokens))] == parsed.tags


def test_examples_improve_both_models_and_every_table_says_so(runs):
    before, after = (pd.read_parquet(o / "scores.parquet").set_index("experiment") for o, _ in runs)
    for name in ("transfer", "light"):
        assert after.las[name] > max(before.las[name] + 10, 80)
    assert after.supervised["light"] and not after.supervised["next_word"]
    out, said = runs[1]
    assert "supervised" in said and "supervised" not in runs[0][1]
    for table in ("table2_dev", "calibration_heads_dev", "relation_dev", "tags_transfer"):
        assert "supervised" in (out / f"report/tables/{table}.md").read_text()
    assert "Calibration of the chosen heads on dev" in (out / "report/index.html").read_text()


def test_the_stored_model_has_learnt_them(runs):
    parsed = groundgram.load(runs[1][0] / "models/transfer/1").parse(words_of(TREES[:20]))
    right = [
        item.tags == [node.tag for node in tree] for item, tree in zip(parsed, TREES, strict=False)
    ]
    assert sum(right) >= 18


def test_the_stored_model_parses_as_the_run_did(runs):
    for out, _ in runs:
        stored = list(read_sentences(out / PARSES))[:30]
        found = groundgram.load(out / "models/transfer/1").parse(s.forms for s in stored)
        assert [parsed.heads for parsed in found] == [[h + 1 for h in s.heads] for s in stored]


def test_examples_stand_in_the_corpus_and_a_partial_one_is_completed(runs):
    out, said = runs[1]
    found = sentences_in(out / "corpus.conllu")
    assert len(found) == len(LINES) and "not in the text or in corpus.conllu: 1 " in said
    assert found[:20] == [[node[:4] for node in tree] for tree in TREES[:20]]
    assert found[199][0][1:3] == (TREES[199][0].tag, 3)
    check_valid(out / "corpus.conllu")


def test_the_review_has_fifty_doubtful_sentences_with_every_posterior(runs):
    out = runs[0][0]
    check_valid(out / "review.conllu")
    chosen, whole = (
        {
            block.split("sent_id = ")[1].split()[0]: block
            for block in path.read_text().split("\n\n")[:-1]
        }
        for path in (out / "review.conllu", out / "corpus.conllu")
    )

    rows = [row for item in chosen.values() for row in item.splitlines() if row[0] != "#"]
    assert len(chosen) == 50 and all("HeadProb=" in row for row in rows)
    assert all(f"# text = {LINES[int(number) - 1]}\n" in item for number, item in chosen.items())
    sample = [number for number, item in whole.items() if "parser = transfer" in item]
    doubts = {True: [], False: []}
    for number, parse in zip(sample, read_sentences(out / PARSES), strict=True):
        errors = 1 - np.array([parse.tokens[word].head_probability for word in parse.positions])
        doubts[number in chosen].append(np.sqrt(errors.clip(0)).sum() / (len(errors) + 2))
    assert min(doubts[True]) >= max(doubts[False]) and len(doubts[False]) > 20


def test_an_edited_review_is_kept_and_the_next_has_no_corrected_sentence(runs):
    (first, _), (out, said) = runs
    assert (out / "review.conllu").read_text() == (
        first / "review.conllu"
    ).read_text() + "# my note\n"
    assert f"next are in {out / 'review-2.conllu'}" in said
    following = forms_in(out / "review-2.conllu")
    assert len(following) == 50 and not any(item in following for item in words_of(TREES[:20]))


def test_a_review_is_replaced_only_while_it_is_untouched_and_not_an_example(runs, tmp_path):
    def write_review(out, **options):
        files = (
            out / "artifacts/tokens/train.parquet",
            out / PARSES,
        )
        choose_review(*files, tmp_path / "made", tmp_path, "a model", **options)
        return sorted(path.name for path in tmp_path.glob("review*"))

    assert write_review(runs[0][0]) == write_review(runs[1][0]) == ["review.conllu"]
    assert (tmp_path / "review.conllu").read_text() == (tmp_path / "made").read_text()
    assert len(write_review(runs[0][0], files=[tmp_path / "review.conllu"])) == 2


def test_a_minimalist_lexicon_is_learnt_from_the_parsed_text(runs):
    lexicon = runs[1][0] / "lexicon.mg"
    [found] = groundgram.mg.load(lexicon).parse(LINES[0]).derivations
    assert found.heads == [node.head + 1 for node in TREES[0]]
    assert "the model light" in lexicon.read_text()


def test_correcting_ten_of_fifty_gives_the_model_of_those_ten(runs, tmp_path):
    review = shutil.copy(runs[0][0] / "review.conllu", tmp_path / "all.conllu")
    for place in range(10):
        edit(review, 5 * place, comment="checked = yes")
    models, target = [], "models/transfer/1"
    for given in (review, save(tmp_path / "ten.conllu", blocks(review)[::5])):
        out = shutil.copytree(runs[0][0], tmp_path / given.stem)
        result = run_command("run", "--out", out, "--examples", given, "--", target)
        assert result.returncode == 0, result.stderr
        models.append(digest(out / target))
    assert models[0] == models[1] != digest(runs[0][0] / target)


def test_the_summary_counts_the_examples(runs):
    assert "supervised: it took 22 of your sentences as examples (21 whole and 1 in" in runs[1][1]


def test_a_model_can_be_given_away(runs):
    for name in ("transfer", "light"):
        check_private(runs[1][0] / "models" / name / "1", " ".join(LINES).split())


def test_a_loaded_model_does_not_change_with_its_folder(runs, tmp_path):
    first, second = (out / "models/transfer/1" for out, _ in runs)
    model = groundgram.load(shutil.copytree(first, tmp_path / "model"))
    shutil.copytree(second, tmp_path / "model", dirs_exist_ok=True)
    found, *others = (
        [parsed.tags for parsed in each.parse(LINES[:20])]
        for each in (model, groundgram.load(first), groundgram.load(second))
    )
    assert found == others[0] != others[1]
