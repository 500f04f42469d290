from dataclasses import asdict
from itertools import pairwise

import pandas as pd
import pytest
import torch

from pipeline_pkg.config.loading import load_preset, override
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.data.parse import ROOT, read_gold_sentences
from pipeline_pkg.data.scoring import score
from pipeline_pkg.data.trivial import best_binary, left_branching, right_branching
from pipeline_pkg.errors import InputError
from pipeline_pkg.grounding.sentence import Corpus, Sentence
from pipeline_pkg.models.baseline import Materials
from pipeline_pkg.models.matching import MARGIN, Matcher
from pipeline_pkg.models.parser import parse
from pipeline_pkg.models.storage import load_parser
from pipeline_pkg.readers.gold import read_gold
from pipeline_pkg.stages import features, train

SMALL = ["nonterminals=4", "preterminals=6", "dimensions=16", "encoder_dimensions=8"]


def corpus_of(run, split):
    return [run / f"artifacts/{n}/{split}.parquet" for n in ("tokens", "concreteness", "spans")]


@pytest.fixture
def trained(demo_run, tmp_path):
    def build(name, sentences, **more):
        values, built, out = load_preset("demo"), demo_run / "artifacts", tmp_path / name
        for change in [*(f"model.{size}" for size in SMALL), f"training.max_sentences={sentences}"]:
            values = override(values, change)
        settings = Plan(values).systems[name].settings
        if settings.model.images:
            more["images"] = tmp_path / "images.parquet"
            features.run(more["images"], situations=built / "situations/train.parquet")
        if settings.model.grammar:
            more |= {k: built / k / "16d-6.parquet" for k in ("embeddings", "preterminals")}
        train.run(
            **{"name": name, "experiment": asdict(settings), "seed": 1, "code": "en"},
            **{k: built / f"{k}.parquet" for k in ("vocabulary", "language", "ratings", "dice")},
            **{k: out / k for k in ("model", "metrics", "checkpoints")},
            corpus=corpus_of(demo_run, "train"),
            **more,
        )
        return load_parser(out / "model"), pd.read_parquet(out / "metrics")

    return build


@pytest.mark.parametrize(
    ("name", "sentences", "measure"),
    [("dmv", 500, "das"), ("vgnsl", 6000, "corpus_f1"), ("kojima", 3000, "corpus_f1")],
)
def test_a_learnt_system_beats_random_trees(trained, demo_run, name, sentences, measure):
    dev = list(Corpus(*corpus_of(demo_run, "dev")))
    gold = read_gold_sentences(demo_run / "artifacts/gold/dev.parquet")
    found, chance = (score(gold, parse(trained(n, sentences)[0], dev)) for n in (name, "random"))
    assert found[measure] > chance[measure]


def test_the_likelihood_of_dmv_never_falls(trained):
    losses = trained("dmv", 300)[1].loss
    assert len(losses) == 10 and all(later <= earlier + 1e-9 for earlier, later in pairwise(losses))


@pytest.mark.parametrize("name", ["cpcfg", "vcpcfg"])
def test_a_compound_pcfg_learns(trained, demo_run, name):
    dev = list(Corpus(*corpus_of(demo_run, "dev")))
    short, long = (trained(name, count)[0].log_likelihood(dev) for count in (1, 500))
    assert long > short + 0.2


@pytest.mark.parametrize("name", ["dmv", "vgnsl", "kojima", "cpcfg", "vcpcfg", "random"])
def test_every_decoder_gives_a_whole_tree(trained, name):
    parser = trained(name, 40)[0]
    sentences = [Sentence(["a", "red", "kite", "unseen", "in"][:n], [0] * n) for n in range(1, 6)]
    for decoder in ("viterbi", "mbr", "joint"):
        for n, found in list(enumerate(parse(parser, sentences, decoder), 1))[1:]:
            assert len(found.spans()) == 2 * n - 1 and found.heads.count(ROOT) == 1
            # One word of each phrase has its head outside it.
            for start, end in found.spans():
                assert sum(not start <= head < end for head in found.heads[start:end]) == 1


def test_a_model_without_a_likelihood_is_refused_before_training(trained, demo_run):
    with pytest.raises(InputError, match="no likelihood to choose by"):
        trained("vgnsl", 10**6, dev=corpus_of(demo_run, "dev"))


def test_the_matching_loss_follows_its_definition():
    torch.manual_seed(0)
    vectors, spans, owners = torch.randn(2, 3), torch.randn(3, 2, 4), [0, 1, 0]
    matcher = Matcher(Materials(None, None, None, None, {"0": 0, "1": 1}, vectors), 4)
    abstract, concrete = matcher([Sentence([], [], (), str(owner)) for owner in owners], spans)
    images = torch.nn.functional.normalize(matcher.projection(vectors))[owners]
    for i, step in [(0, 0), (1, 1), (2, 0)]:
        own, others = spans[i, step] @ images[i], [j for j in range(3) if owners[j] != owners[i]]
        rivals = torch.stack([images[others] @ spans[i, step], spans[others, step] @ images[i]])
        for found, sign in ((abstract, 1), (concrete, -1)):
            expected = (sign * (MARGIN + rivals - own)).relu().mean(1).sum()
            torch.testing.assert_close(found[i, step], expected)


def test_the_trivial_rows_on_mscoco(shared):
    gold = read_gold(*(shared / "data/mscoco" / n for n in ("test_trees.txt", "test_deps.conllx")))
    trees = [[tree(len(s.words)) for s in gold] for tree in (right_branching, left_branching)]
    right, left, best = (score(gold, t) for t in [*trees, list(map(best_binary, gold))])
    found = [*right.values(), left["corpus_f1"], left["das"], left["uas"], best["corpus_f1"]]
    # The reference scorer also differs from these by up to 0.02.
    assert found == pytest.approx(
        [51.12, 51.73, 24.15, 53.47, 14.52, 29.35, 53.08, 87.79], abs=0.02
    )
