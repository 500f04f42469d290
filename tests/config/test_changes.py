"""Every setting that a user changes takes effect, or is refused."""

import pytest
import yaml

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.cli.main import _parser
from pipeline_pkg.cli.settling import settle
from pipeline_pkg.config.loading import load_preset, save_config
from pipeline_pkg.config.plan import Plan
from tests.running import CHECKOUT, jobs_in, run_command


@pytest.fixture
def settled(tmp_path):
    def call(*options):
        arguments = ["run", "--out", tmp_path, *options]
        return settle(_parser().parse_args(list(map(str, arguments)))).model_dump(mode="json")

    return call


def training_of(values, name="groundgram"):
    return Plan(values).systems[name].settings.training


def test_a_key_in_a_file_wins_over_a_recipe_unless_the_file_excepts_it(settled, write):
    text = "training: {max_sentences: 70, epochs: 1}\nrecipes: {transfer: {training: {epochs: 9}}}"
    values = settled("--config", write("a.yaml", text))
    found = [training_of(values, name) for name in ("groundgram", "grounded", "transfer")]
    assert [(own.max_sentences, own.epochs) for own in found] == [(70, 1), (70, 1), (70, 9)]


def test_a_longer_limit_is_not_undone_by_the_first_epochs(settled):
    assert training_of(settled("--set", "training.max_length=30")).first_max_length == 30
    paper = settled("--preset", "mscoco-paper", "--set", "training.max_length=30")
    assert training_of(paper, "lpcfg").first_max_length == 15


def test_a_copy_of_the_defaults_changes_only_what_was_edited(settled, write):
    text = (CHECKOUT / "config.yaml").read_text()
    assert settled("--config", write("a.yaml", text)) == settled()
    text = text.replace("max_sentences: 32000", "max_sentences: 70")
    values = settled("--config", write("a.yaml", text.replace("sentences: 3000", "sentences: 9")))
    assert (training_of(values).max_sentences, training_of(values).epochs) == (70, 3)
    assert training_of(values, "transfer").max_sentences == 9


def test_saved_settings_mean_what_they_did_and_can_be_edited(settled, write, tmp_path):
    values, path = settled("--preset", "mscoco-paper"), tmp_path / "saved.yaml"
    save_config(path, values)
    assert settled("--config", path) == values
    assert settled("--config", write("older.yaml", yaml.safe_dump(values))) == values
    path.write_text(path.read_text().replace("\n  epochs: 10", "\n  epochs: 7"))
    edited = training_of(settled("--config", path))
    assert (edited.epochs, edited.max_sentences) == (7, 20000)


def test_an_edit_to_settings_that_an_earlier_release_saved_is_named(settled, write, caplog):
    values = settled("--preset", "mscoco-paper", "--set", "training.batch_size=5")
    settled("--config", write("a.yaml", yaml.safe_dump(values)))
    assert not caplog.text
    values["training"]["epochs"] = 7
    settled("--config", write("a.yaml", yaml.safe_dump(values)))
    assert "groundgram" in caplog.text and "--set training.epochs=7" in caplog.text


def test_a_saved_recipe_gets_no_key_that_it_lacked(settled, tmp_path):
    values = settled()
    del values["recipes"]["groundgram"]["priors"]["late"]
    save_config(tmp_path / "saved.yaml", values)
    assert settled("--config", tmp_path / "saved.yaml") == values


def test_a_copy_of_an_earlier_config_gets_none_of_the_later_aids(settled, write):
    values = yaml.safe_load((CHECKOUT / "config.yaml").read_text())
    for own in [values, *values["recipes"].values()]:
        for key in ("lean", "latent_from", "sampled_words"):
            own.get("training", {}).pop(key, None)
    assert (
        training_of(settled("--config", write("a.yaml", yaml.safe_dump(values))), "lpcfg").lean == 0
    )
    assert training_of(settled(), "lpcfg").lean > 0


def test_bare_snakemake_lets_a_users_key_win_too(tmp_path, write):
    from tests.workflow.test_workflow import snakemake

    path = write("a.yaml", "training: {select: gold_f1}\nexperiments: [groundgram]")
    result = snakemake(tmp_path, "--configfile", path, "--until", "train")
    assert jobs_in(result.stdout + result.stderr)["gold"] == 1


def test_a_date_is_text_and_so_is_norwegian(settled, write):
    values = settled("--config", write("a.yaml", "language: no\ntreebanks: {scored: 2024-13-01}"))
    assert (values["language"], values["treebanks"]["scored"]) == ("no", "2024-13-01")
    assert settled("--set", "treebanks.scored=2024-01-05")["treebanks"]["scored"] == "2024-01-05"


BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model:\n  kind: a\n  kind: b", "line 3: the key kind is also on line 2"),
        ("seeds: [1\nmodel: 2", "line 2: this is not valid YAML"),
        ("a: &a [*a]", "within itself"),
        (BOMB, "over 1,000,000 values"),
        ("out: elsewhere", "--out sets the folder"),
        ("heads: content", "Only the learnt cues"),
        (f"concreteness: siblings\ndata: {{ratings: {__file__}}}", "no ratings are read"),
        ("data: {ratings: null, ratings_scale: [1, 7]}", "Give --ratings"),
        (f"vision: {{inventory: {__file__}}}", "Give --images"),
        ("experiments: ensemble\nrecipes: {ensemble: {training: {epochs: 2}}}", "trains nothing"),
        ("training: {threads: 0}", "threads must be auto"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_take_effect_is_refused_in_one_line(settled, write, text, message):
    with pytest.raises(InputError, match=message) as refusal:
        settled("--config", write("a.yaml", text))
    assert "\n" not in str(refusal.value)


def test_a_misspelt_recipe_is_refused_and_a_new_one_is_not(settled):
    with pytest.raises(InputError, match="Did you mean groundgram"):
        settled("--set", "recipes.groundgrm.training.epochs=2")
    assert settled("--set", "recipes.mine.training.epochs=2", "--experiments", "mine")


def test_with_no_data_named_a_run_goes_on_with_its_saved_settings(settled, write, tmp_path):
    saved = settled("--captions", write("a.txt", "A cat"), "--seeds", "4", "--language", "de")
    save_config(tmp_path / "run-config.yaml", saved)
    assert settled() == settled("--preset", "custom") == saved
    assert settled("--seeds", "5") == saved | {"seeds": [5]}
    assert settled("--preset", "demo")["data"] == load_preset("demo")["data"]
    assert settled("--text", write("b.txt", "A dog"))["seeds"] == [1]


def test_a_dry_run_changes_no_saved_setting(settled, write, tmp_path):
    save_config(
        path := tmp_path / "run-config.yaml", settled("--captions", write("a.txt", "A cat"))
    )
    before = path.read_bytes()
    result = run_command("run", "--out", tmp_path, "--seeds", "1,2", "--", "-np")
    jobs = jobs_in(result.stdout + result.stderr)
    assert (jobs["train"], jobs["demo"]) == (2, 0) and path.read_bytes() == before
