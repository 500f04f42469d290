from collections import Counter
from dataclasses import asdict, replace

import pytest
import torch
from torch.testing import assert_close

from pipeline_pkg.data import parquet
from pipeline_pkg.data.artifacts import AGREEMENT, CONCRETENESS, METRICS, SPANS, TOKENS
from pipeline_pkg.data.scoring import agreement
from pipeline_pkg.data.settings import Architecture, Experiment, Parsing, Prior, Training
from pipeline_pkg.errors import InputError
from pipeline_pkg.grounding.sentence import Corpus
from pipeline_pkg.models import batches
from pipeline_pkg.models.network import Network
from pipeline_pkg.models.parser import parse
from pipeline_pkg.models.softmax import log_normaliser
from pipeline_pkg.models.storage import WEIGHTS, load_lexicalised, load_parser
from pipeline_pkg.models.training import Trainer
from pipeline_pkg.stages import agreement as agreement_stage
from pipeline_pkg.stages import ensemble, publish, train

MODEL = Architecture(4, 6, 16, latent_dimensions=4, encoder_dimensions=8)
SMALL = Experiment(MODEL, Training(max_sentences=320, learning_rate=0.01, dev_sentences=40))


def corpus_of(run, split):
    return [
        run / f"artifacts/{name}/{split}.parquet" for name in ("tokens", "concreteness", "spans")
    ]


@pytest.fixture
def dev(demo_run):
    return list(Corpus(*corpus_of(demo_run, "dev")))


@pytest.fixture
def trained(demo_run, tmp_path):
    def build(name, experiment=SMALL, seed=1, **more):
        built, out = demo_run / "artifacts", tmp_path / name
        train.run(
            name=name,
            experiment=asdict(experiment),
            seed=seed,
            code="en",
            corpus=corpus_of(demo_run, "train"),
            dev=corpus_of(demo_run, "dev"),
            **{k: built / f"{k}.parquet" for k in ("vocabulary", "language", "ratings", "dice")},
            **{k: built / k / "16d-6.parquet" for k in ("embeddings", "preterminals")},
            **{k: out / k for k in ("model", "metrics", "checkpoints")},
            **more,
        )
        return out

    return build


def test_the_emission_normaliser_equals_logsumexp():
    torch.manual_seed(0)
    states, words, bias = (torch.randn(s, dtype=torch.float64) for s in [(3, 4), (7, 4), (7,)])
    assert_close(log_normaliser(states, words, bias), (states @ words.T + bias).logsumexp(1))
    assert torch.autograd.gradcheck(
        log_normaliser, [t.requires_grad_() for t in (states, words, bias)]
    )


@pytest.mark.parametrize("latent", [0, 4])
def test_the_network_gives_probability_distributions(latent):
    torch.manual_seed(0)
    grammar, kl = Network(replace(MODEL, latent_dimensions=latent), 5)(torch.arange(5)[None])
    for total in (
        grammar.emission.exp().sum(1),
        grammar.root.exp().sum((1, 2)),
        grammar.rule_tensor().exp().sum((-3, -2, -1)),
    ):
        assert_close(total, torch.ones_like(total))
    assert (kl > 0).item() == bool(latent)


def test_each_epoch_takes_each_short_enough_sentence_once(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "GROUP_ROWS", 7)
    monkeypatch.setattr(batches, "WINDOW_GROUPS", 2)
    rows = [
        {"words": [str(i)] * (i % 6), "concreteness": [i] * (i % 6), "spans": []} for i in range(60)
    ]
    for artifact in (TOKENS, CONCRETENESS, SPANS):
        artifact.write(tmp_path / artifact.name, rows)
    corpus = Corpus(tmp_path / "tokens", tmp_path / "concreteness", tmp_path / "spans")
    settings = Training(epochs=2, batch_size=2, first_max_length=3, max_length=4)
    found = list(batches.TrainingBatches(corpus, settings, seed=0))
    assert all(len({len(sentence.words) for sentence in batch}) == 1 for _, batch in found)
    seen = Counter((e, int(s.words[0]), s.concreteness[0]) for e, batch in found for s in batch)
    assert seen == Counter((e, i, i) for e in (1, 2) for i in range(60) if 2 <= i % 6 <= 2 + e)
    limited = batches.TrainingBatches(corpus, replace(settings, max_sentences=5), seed=0)
    assert sum(len(batch) for _, batch in limited) == 5


def test_the_same_seed_gives_the_same_model_and_another_does_not(trained):
    runs = [trained(name, seed=seed, threads=2) for name, seed in [("a", 1), ("b", 1), ("c", 2)]]
    first, again, other = ((run / "model" / WEIGHTS).read_bytes() for run in runs)
    assert first == again != other


def test_likelihood_rises_and_the_best_checkpoint_is_kept(trained, dev):
    run = trained("a")
    steps = list(METRICS.rows(run / "metrics"))
    checks = [step["dev_score"] for step in steps if step["dev_score"] is not None]
    assert (len(checks), steps[-1]["sentences"]) == (4, 320)
    assert checks[-1] > checks[0]
    assert load_lexicalised(run / "model").log_likelihood(dev[:40]) == pytest.approx(max(checks))


def test_an_earlier_checkpoint_wins_if_the_judge_prefers_it(demo_run):
    parser = load_lexicalised(demo_run / "models/combined_non_root/1")
    stream = batches.TrainingBatches(Corpus(*corpus_of(demo_run, "train")), SMALL.training, 0)
    snapshots, scores = [], iter([1, 3, 2, 0])

    def remember(step):
        snapshots.append(parser.network.words.detach().clone())

    list(Trainer(parser).run(stream, lambda: next(scores), remember, "test"))
    assert [parser.network.words.equal(words) for words in snapshots] == [False, True, False, False]


def test_gold_trees_choose_the_checkpoint_on_request(trained, demo_run):
    run = trained("a", gold=demo_run / "artifacts/gold/dev.parquet")
    checks = [
        step["dev_score"] for step in METRICS.rows(run / "metrics") if step["dev_score"] is not None
    ]
    assert all(0 <= f1 <= 100 for f1 in checks) and len(checks) == 4


def test_a_loss_that_is_not_finite_names_its_batch(demo_run, dev):
    parser = load_lexicalised(demo_run / "models/combined_non_root/1")
    parser.network.word_bias.data[0] = torch.nan
    with pytest.raises(InputError, match=" ".join(dev[0].words)):
        Trainer(parser).step(dev[:1], 0)


def test_an_ensemble_averages_its_members(demo_run, dev, tmp_path):
    members = [demo_run / f"models/{name}/1" for name in ("groundgram", "combined_non_root")]
    ensemble.run(members, {}, tmp_path / "trained")
    publish.run(tmp_path / "trained", asdict(Parsing("joint")), tmp_path / "model")
    first, second = (load_parser(member).marginals(dev[:1], True) for member in members)
    found = load_parser(tmp_path / "model").marginals(dev[:1], True)
    assert_close(list(found), [(a + b) / 2 for a, b in zip(first, second, strict=True)])
    assert not first.arc.allclose(second.arc, atol=0.1)


def test_a_student_comes_to_agree_with_its_teacher(trained, demo_run, dev):
    teacher = demo_run / "models/groundgram/1"
    longer = replace(SMALL, training=replace(SMALL.training, max_sentences=960))
    student = trained("student", replace(longer, priors={"teacher": Prior(5)}), teacher=teacher)
    lesson = parse(load_parser(teacher), dev)
    taught, untaught = (
        agreement(lesson, parse(load_parser(run / "model"), dev))
        for run in (student, trained("alone", longer))
    )
    assert taught > max(85, untaught + 20)


def test_agreement_passes_over_the_odd_seed_out_without_gold(trained, demo_run, tmp_path):
    runs = [
        trained(str(seed), replace(SMALL, priors={name: Prior(20)}), seed)
        for seed, name in enumerate(["next_word", "previous_word", "previous_word"])
    ]
    folders = ([run / name for run in runs] for name in ("model", "checkpoints"))
    outputs = tmp_path / "table", tmp_path / "chosen"
    agreement_stage.run([0, 1, 2], *folders, corpus_of(demo_run, "dev"), *outputs)
    rows = list(AGREEMENT.rows(tmp_path / "table"))
    (best,) = [row for row in rows if row["chosen"]]
    assert (len(rows), best["seed"] > 0, best["das"]) == (12, True, None)
    checkpoint = runs[best["seed"]] / f"checkpoints/{best['step']}.safetensors"
    assert (tmp_path / "chosen" / WEIGHTS).read_bytes() == checkpoint.read_bytes()


def stop_at(monkeypatch, step, error):
    """Fail at a step of the next run, and return the list that counts all steps."""
    calls, learn = [], Trainer.step

    def counted(*arguments):
        calls.append(None)
        if len(calls) == step:
            raise error
        return learn(*arguments)

    monkeypatch.setattr(Trainer, "step", counted)
    return calls


def test_a_stopped_run_resumes_and_ends_with_the_same_weights(trained, monkeypatch):
    whole = trained("whole")
    steps = METRICS.table(whole / "metrics").drop_columns("seconds")
    calls = stop_at(monkeypatch, 14, OSError("No space left on device"))
    with pytest.raises(OSError):
        trained("broken")
    resumed = trained("broken")
    assert len(calls) <= len(steps) + 6
    assert METRICS.table(resumed / "metrics").drop_columns("seconds") == steps
    for path in [whole / "model" / WEIGHTS, *(whole / "checkpoints").iterdir()]:
        assert path.read_bytes() == (resumed / path.relative_to(whole)).read_bytes()
    assert not (resumed / "checkpoints.unfinished").exists()


@pytest.mark.parametrize("change", [{"seed": 2}, {"source": "edited"}])
def test_the_state_of_other_settings_is_never_reused(trained, monkeypatch, change):
    calls = stop_at(monkeypatch, 14, KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        trained("broken")
    assert len(METRICS.table(trained("broken", **change) / "metrics")) == len(calls) - 14
