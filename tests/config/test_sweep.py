from collections import Counter

import pytest

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.cli.main import _parser
from pipeline_pkg.cli.settling import settle
from pipeline_pkg.config.plan import Plan
from tests.running import SMALL_RUN, jobs_in, run_command


def planned(sweep, *options):
    """Go through the saved settings, as the workflow does."""
    arguments = _parser().parse_args(["run", "--out", "out", "--sweep", sweep, *options])
    return Plan(settle(arguments).model_dump(mode="json"))


def test_a_value_wins_over_each_recipe():
    plan = planned("training.learning_rate=1e-3, 0.01,0.01", "--experiments", "groundgram,random")
    rates = [plan.systems[name].settings.training.learning_rate for name in plan.experiments]
    assert rates[:2] == [point.value for point in plan.swept.values()] == [0.001, 0.01]
    assert plan.experiments[2:] == ["random"]


@pytest.mark.parametrize("prefix", ["", "recipes.concrete."])
def test_a_weight_is_swept_where_the_prior_is(prefix):
    plan = planned(f"{prefix}priors.concreteness.weight=-1,3")
    assert plan.experiments == ["groundgram", "lpcfg", "concrete.weight--1", "concrete.weight-3"]
    assert plan.systems["concrete.weight-3"].settings.priors["concreteness"].weight == 3


def test_a_prior_that_none_has_is_added():
    plan = planned("priors.coupling.weight=2", "--experiments", "groundgram")
    assert {"coupling", "late"} < plan.systems["groundgram.weight-2"].settings.priors.keys()


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ("vectors.epochs=1,2", "cannot be swept"),
        ("training.epochs", "no values"),
        ("training.epocs=1,2", "epocs is not a config key"),
        ("training.epochs=1,many", "cannot be 'many'"),
        ("priors.lait.weight=1,2", "Did you mean late"),
        ("transfer.rounds=1,2", "changes none"),
    ],
)
def test_a_sweep_that_cannot_work_is_refused(sweep, message):
    with pytest.raises(InputError, match=message):
        planned(sweep)


def test_a_sweep_builds_nothing_before_training(demo_run):
    sweep = ["--sweep", "priors.late.weight=1,2,3"]
    result = run_command("run", "--out", demo_run, *SMALL_RUN, *sweep, "--", "-n")
    each, once = ["train", "publish", "parse", "symbols"], ["evaluate", "compare", "report", "all"]
    assert jobs_in(result.stdout + result.stderr) == Counter(each * 3 + once)
