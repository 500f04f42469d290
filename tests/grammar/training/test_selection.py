import pandas as pd
import pytest

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.grammar.storage import load_parser
from tests.learning import best_without_syntax, small
from tests.making import parses_by
from tests.running import corpus_of

LONGER = small("lpcfg", "training.learning_rate=0.01", "training.max_sentences=960")


def checks_of(run):
    return pd.read_parquet(run / "metrics").dev_score.dropna().tolist()


def test_the_likeliest_checkpoint_is_kept_and_knows_more_than_word_counts(trained, demo_run, dev):
    run = trained("a", LONGER, dev=corpus_of(demo_run, "dev"))
    kept = load_parser(run / "model").log_likelihood(dev[:40])
    assert len(checks_of(run)) == 4 and kept == pytest.approx(max(checks_of(run)))
    assert kept > best_without_syntax(dev[:40]) + 0.3


def test_gold_trees_choose_the_checkpoint_on_request(trained, demo_run, dev, gold):
    trees = demo_run / "artifacts/gold/dev.parquet"
    run = trained("a", small("lpcfg"), dev=corpus_of(demo_run, "dev"), gold=trees)
    kept = Protocol().score(gold[:40], parses_by(load_parser(run / "model"), dev[:40]))["corpus_f1"]
    assert min(checks_of(run)) < kept == pytest.approx(max(checks_of(run)))


def test_a_model_without_a_likelihood_is_refused_before_training(trained, demo_run, tmp_path):
    with pytest.raises(InputError, match="no likelihood to choose by"):
        trained("a", small("vgnsl"), dev=corpus_of(demo_run, "dev"))
    assert not list(tmp_path.glob("a/checkpoints*"))
