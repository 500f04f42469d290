from dataclasses import asdict, replace

from torch.testing import assert_close

from pipeline_pkg.base.settings import Parsing, Prior
from pipeline_pkg.grammar.stages.trained import agreement, choose, gather_members
from pipeline_pkg.grammar.storage import load_parser
from pipeline_pkg.models.publish import publish
from pipeline_pkg.store.model import WEIGHTS
from pipeline_pkg.store.results import AGREEMENT
from tests.learning import small
from tests.making import parses_by
from tests.running import corpus_of

SMALL = small("lpcfg", "training.learning_rate=0.01", "training.cooldown=0")


def test_an_ensemble_averages_its_members(demo_run, dev, tmp_path):
    members = [demo_run / f"models/{name}/1" for name in ("groundgram", "combined_non_root")]
    gather_members(members, asdict(Parsing("mbr", True)), tmp_path / "trained")
    publish(
        "a", "no tree", asdict(Parsing("joint", True)), tmp_path / "model", tmp_path / "trained"
    )
    first, second = (load_parser(member).marginals(dev[:1], True) for member in members)
    found = load_parser(tmp_path / "model").marginals(dev[:1], True)
    assert_close(list(found), [(a + b) / 2 for a, b in zip(first, second, strict=True)])
    assert not first.arc.allclose(second.arc, atol=0.1)


def test_a_student_comes_to_agree_with_its_teacher(trained, demo_run, dev):
    teacher = demo_run / "models/groundgram/1"
    longer = replace(SMALL, training=replace(SMALL.training, max_sentences=960))
    student = trained("student", replace(longer, priors={"teacher": Prior(5)}), teacher=teacher)
    lesson = parses_by(load_parser(teacher), dev)
    taught, untaught = (
        agreement(lesson, parses_by(load_parser(run / "model"), dev))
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
    choose([0, 1, 2], 40, *folders, corpus_of(demo_run, "dev"), *outputs)
    rows = list(AGREEMENT.rows(tmp_path / "table"))
    (best,) = [row for row in rows if row["chosen"]]
    assert (len(rows), best["seed"] > 0, best["das"]) == (12, True, None)
    checkpoint = runs[best["seed"]] / f"checkpoints/{best['step']}.safetensors"
    assert (tmp_path / "chosen" / WEIGHTS).read_bytes() == checkpoint.read_bytes()
