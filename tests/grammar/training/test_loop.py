import pytest
import torch

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.grammar.storage import load_parser
from pipeline_pkg.grammar.training import batches
from pipeline_pkg.grammar.training.loop import Trainer
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.model import WEIGHTS
from pipeline_pkg.store.results import METRICS
from tests.learning import small
from tests.running import corpus_of

SMALL = small("lpcfg")


def test_the_same_seed_gives_the_same_model_and_another_does_not(trained):
    """With auto, that holds whatever the number of threads."""
    settings = [("a", 1, 1), ("b", 1, 2), ("c", 2, 2)]
    runs = [trained(name, SMALL, seed, threads=threads) for name, seed, threads in settings]
    first, again, other = ((run / "model" / WEIGHTS).read_bytes() for run in runs)
    assert first == again != other


def test_an_earlier_checkpoint_wins_if_the_judge_prefers_it(demo_run):
    parser = load_parser(demo_run / "models/combined_non_root/1")
    stream = batches.TrainingBatches(Corpus(corpus_of(demo_run, "train")), SMALL.training, 0)
    snapshots, scores = [], iter([1, 3, 2, 0])

    def remember(step):
        snapshots.append(parser.network.words.detach().clone())

    list(Trainer(parser).run(stream, lambda: next(scores), remember, "test"))
    assert [parser.network.words.equal(words) for words in snapshots] == [False, True, False, False]


def test_a_loss_that_is_not_finite_names_its_batch(demo_run, dev):
    parser = load_parser(demo_run / "models/combined_non_root/1")
    parser.network.word_bias.data[0] = torch.nan
    with pytest.raises(InputError, match=" ".join(dev[0].words)):
        Trainer(parser).step(dev[:1], 0)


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


def test_a_stopped_run_resumes_and_ends_with_the_same_weights(trained, demo_run, monkeypatch):
    whole = trained("whole", SMALL, dev=corpus_of(demo_run, "dev"))
    steps = METRICS.table(whole / "metrics").drop_columns("seconds")
    calls = stop_at(monkeypatch, 14, OSError("No space left on device"))
    with pytest.raises(OSError):
        trained("broken", SMALL, dev=corpus_of(demo_run, "dev"))
    resumed = trained("broken", SMALL, dev=corpus_of(demo_run, "dev"))
    assert len(calls) <= len(steps) + 6
    assert METRICS.table(resumed / "metrics").drop_columns("seconds") == steps
    for path in [whole / "model" / WEIGHTS, *(whole / "checkpoints").iterdir()]:
        assert path.read_bytes() == (resumed / path.relative_to(whole)).read_bytes()
    assert not (resumed / "checkpoints.unfinished").exists()


@pytest.mark.parametrize("change", [{"seed": 2}, {"source": "edited"}])
def test_the_state_of_other_settings_is_never_reused(trained, monkeypatch, change):
    calls = stop_at(monkeypatch, 14, KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        trained("broken", SMALL)
    assert len(METRICS.table(trained("broken", SMALL, **change) / "metrics")) == len(calls) - 14
