import pytest

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.config.bundle import PRESETS
from pipeline_pkg.config.loading import assigned, layered, load_preset
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.config.recipes import resolve
from pipeline_pkg.config.schema import Config


def plan_with(*assignments):
    return Plan(layered(load_preset("demo"), *map(assigned, assignments)))


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_is_valid(preset):
    config = Config(**load_preset(preset))
    assert set(config.experiments) <= {"all", *resolve(config)}


def test_all_takes_every_experiment():
    paper = {"lpcfg", "concrete_root", "concrete", "coupling", "combined_root", "combined_non_root"}
    assert paper < set(plan_with("experiments=all").experiments)


def test_lists_as_people_type_them():
    plan = plan_with("seeds=1, 2,2", "splits=[dev, test]", "experiments=lpcfg")
    assert [(run.seed, run.split) for run in plan.runs()] == [
        (seed, split) for seed in (1, 2) for split in ("dev", "test")
    ]


def test_a_set_key_wins_over_a_recipe():
    systems = plan_with("training.max_sentences=7", "training.learning_rate=1e-2").systems
    assert {system.settings.training.max_sentences for system in systems.values()} == {7}
    assert systems["groundgram"].settings.training.learning_rate == 0.01


def test_a_recipe_can_extend_another_and_remove_a_prior():
    systems = plan_with("recipes.mine={extends: coupling, priors: {coupling: null}}").systems
    assert list(systems["mine"].settings.priors) == ["argument_coupling"]


def test_further_decoders_join_the_default():
    plan = plan_with("experiments=lpcfg", "evaluation={decoders: viterbi, priors: false}")
    found = {(run.decoder, run.priors) for run in plan.runs()}
    assert found == {
        (decoder, priors) for decoder in ("mbr", "viterbi") for priors in (True, False)
    }


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("sead=1", "sead is not a config key"),
        ("training.epoch=2", "training.epoch is not a config key"),
        ("training.epochs=0", "training.epochs cannot be 0"),
        ("training.epochs", "has no value"),
        ("training=3", "training cannot be 3"),
        ("seeds=one", "seeds.0 cannot be 'one'"),
        ("splits=train", "splits.0 cannot be 'train'"),
        ("experiments=concreet", "Did you mean concrete"),
        ("experiments=../up", "experiments.0 cannot be"),
        ("recipes.lpcfg.model.size=3", "recipes.lpcfg.model.size is not a config key"),
        ("recipes.concrete.priors.concreteness.placement=top", "placement cannot be 'top'"),
        ("recipes.concrete.priors.concreteness.weight=.nan", "weight cannot be nan"),
        ("recipes.lpcfg.priors.colour.weight=1", "no prior, in recipes.lpcfg, 'colour'"),
        ("recipes.lpcfg.priors.late.placement=root", "late.placement cannot be root"),
        ("recipes.lpcfg.priors.late.fade_until=0.5", "fade_from is after"),
        ("recipes.lpcfg.extends=lpcfg", "extend each other"),
        ("recipes.lpcfg.ensemble={of: lpcfg, size: 2}", "built from each other"),
        ("recipes.lpcfg.teacher=ensemble", "both `teacher` and `priors.teacher`"),
        ("data.folder=nowhere", "nowhere.* does not exist"),
        ("data.dev.trees=absent.txt", "absent.txt does not exist. .*data.dev.trees"),
        ("data.dev={captions: null, trees: null, dependencies: null}", "data.dev.captions is null"),
    ],
)
def test_a_bad_setting_names_itself(assignment, message):
    with pytest.raises(InputError, match=message):
        plan_with(assignment)


def test_an_ensemble_is_refused_viterbi_before_training():
    with pytest.raises(InputError, match="no single best derivation"):
        plan_with("experiments=ensemble", "evaluation.decoders=viterbi")


def test_test_files_are_not_needed_until_they_are_asked_for():
    assert plan_with("data.test.captions=absent.tsv", "splits=dev").config.splits == ["dev"]
    with pytest.raises(InputError, match="does not exist"):
        plan_with("data.test.captions=absent.tsv")


@pytest.mark.parametrize(
    ("assignments", "message"),
    [
        (["experiments=coupling", "data.train.frames=null"], "coupling needs frames"),
        (["experiments=concrete", "data.ratings=null"], "concrete needs concreteness"),
        (["experiments=transfer", "parsing.priors=false"], "model.grammar=true"),
    ],
)
def test_an_experiment_that_would_not_be_what_it_says_is_refused(assignments, message):
    with pytest.raises(InputError, match=message):
        plan_with(*assignments)


def test_no_file_is_fetched_that_a_minimalist_experiment_does_not_read():
    plan = plan_with("families=minimalist", "minimalist.experiments=4")
    assert list(plan.treebank) == ["train", "test"]
