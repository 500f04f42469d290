"""Every setting that a user changes takes effect, or is refused."""

import re

import pytest
import yaml

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.cli.main import _parser
from pipeline_pkg.cli.settling import KEYS, settle
from pipeline_pkg.config.bundle import PRESETS
from pipeline_pkg.config.loading import as_saved, load_preset, value_at
from pipeline_pkg.config.plan import Plan
from tests.running import CHECKOUT, jobs_in, run_command


@pytest.fixture
def settled(tmp_path):
    def call(*options):
        arguments = ["run", "--out", tmp_path, *options]
        return settle(_parser().parse_args(list(map(str, arguments)))).model_dump(mode="json")

    return call


def save_config(path, values):
    path.write_text(as_saved(values, path.parent))


def training_of(values, name="groundgram"):
    return Plan(values).systems[name].settings.training


def test_a_key_in_a_file_wins_over_a_recipe_unless_the_file_excepts_it(settled, write):
    text = "training: {max_sentences: 70, epochs: 1}\nrecipes: {transfer: {training: {epochs: 9}}}"
    values = settled("--config", write("a.yaml", text))
    found = [training_of(values, name) for name in ("groundgram", "grounded", "transfer")]
    assert [(section.max_sentences, section.epochs) for section in found] == [
        (70, 1),
        (70, 1),
        (70, 9),
    ]


def test_a_longer_limit_is_not_undone_by_the_first_epochs(settled):
    assert training_of(settled("--set", "training.max_length=30")).length_limit(0) == 30
    paper = settled("--preset", "mscoco-paper", "--set", "training.max_length=30")
    assert training_of(paper, "lpcfg").length_limit(0) == 15


def test_a_copy_of_the_defaults_means_what_it_says(settled, write):
    text = (CHECKOUT / "config.yaml").read_text()
    assert settled("--config", write("a.yaml", text)) == settled()
    text = text.replace("max_sentences: 32000", "max_sentences: 70")
    values = settled("--config", write("a.yaml", text.replace("sentences: 3000", "sentences: 9")))
    budgets = [training_of(values, n).max_sentences for n in ("lpcfg", "groundgram", "transfer")]
    assert budgets == [70, 20_000, 9]


@pytest.mark.parametrize("name", ["mscoco-paper", "mscoco", "learning"])
def test_a_copy_of_a_preset_is_that_preset_whatever_its_comments(settled, write, name):
    text = PRESETS[name].read_text()
    expected = Plan(settled("--preset", name)).systems
    for copy in (text, "# The settings of a run\n" + re.sub("#.*", "", text)):
        assert Plan(settled("--config", write("a.yaml", copy))).systems == expected


def test_saved_settings_mean_what_they_did_and_can_be_edited(settled, tmp_path):
    values, path = settled("--preset", "mscoco-paper"), tmp_path / "saved.yaml"
    save_config(path, values)
    assert settled("--config", path) == values
    path.write_text(path.read_text().replace("\n  epochs: 10", "\n  epochs: 7"))
    assert training_of(settled("--config", path), "lpcfg").epochs == 7


def test_settings_that_an_earlier_release_saved_mean_what_they_did(settled, write, tmp_path):
    text = (CHECKOUT / "tests/fixtures/v3/run/run-config.yaml").read_text()
    write("run-config.yaml", text.replace("/data/", f"{tmp_path}/"))
    write("story.txt", "A cat")
    values = settled()
    assert (values["encoder"]["model"], values["data"]["tokenized"]) == ("none", True)
    assert values["preset"] == "text" and Plan(values).systems["transfer"].is_trained()


def test_a_prior_that_was_removed_stays_out_of_the_saved_settings(settled, tmp_path):
    values = settled("--set", "recipes.groundgram.priors.late=null")
    save_config(tmp_path / "run-config.yaml", values)
    assert "late" not in Plan(settled()).systems["groundgram"].settings.priors


def test_a_copy_of_an_earlier_config_gets_none_of_the_later_aids(settled, write):
    values = yaml.safe_load((CHECKOUT / "config.yaml").read_text())
    del values["format_version"]
    for section in [values, *values["recipes"].values()]:
        for key in ("lean", "latent_from", "sampled_words"):
            section.get("training", {}).pop(key, None)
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
        ("heads: content", "Only the neural parser"),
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
    with pytest.raises(InputError, match="give --fresh"):
        settled("--text", write("b.txt", "A dog"))
    assert settled("--text", tmp_path / "b.txt", "--fresh")["seeds"] == [1]


def test_a_flag_changes_only_what_it_names(settled, write, tmp_path):
    first, second, examples = (write(name, "A cat") for name in ("a.txt", "b.txt", "c.conllu"))
    saved = settled("--text", first, "--examples", examples, "--encoder", "none", "--tokenized")
    save_config(tmp_path / "run-config.yaml", saved)
    assert settled() == settled("--text", first) == saved
    for options, change in [
        (["--text", second], {"text": [str(second)]}),
        (["--no-tokenized"], {"tokenized": False}),
        (["--examples"], {"examples": []}),
    ]:
        assert settled(*options) == saved | {"data": saved["data"] | change}


FLAGS = {
    **{"preset": "partut", "data": "DIR", "experiments": "random", "seeds": "3", "language": "de"},
    **{"heads": "function", "protocol": "shi", "max_words": "all", "encoding": "cp1252"},
    **{"encoder": "none", "input_format": "vertical", "ratings_scale": "1,7", "images": "DIR"},
    **{"tiers": "text=tx", "letters": "!|:"},
    **dict.fromkeys(["tokenized", "split_sentences", "minimalist"], "true"),
}
_OF_TEXT = ("examples", "heads", "minimalist", "encoder", "tokenized", "split_sentences")
_OF_TEXT += ("translations", "glosses", "dictionary", "tag_map", "tiers", "letters")
_BESIDE = {"inventory": ["--images", "DIR"], "ratings_scale": ["--ratings", __file__]}
_BESIDE["scores"] = ["--set", "recipes.lpcfg.priors.outside_arcs.weight=1"]


@pytest.mark.parametrize("name", KEYS)
def test_a_flag_is_its_key(settled, monkeypatch, name):
    monkeypatch.setattr(Plan, "_check_files", lambda plan: None)
    value, flag = FLAGS.get(name, __file__), f"--{name.replace('_', '-')}"
    base = ["--text", __file__] if name in _OF_TEXT else _BESIDE.get(name, [])
    base += ["--data", "DIR"] * (name == "preset")
    by_flag = settled(*base, flag, *[value] * (value != "true"))
    assert by_flag == settled(*base, *(f"--set={key}={value}" for key in KEYS[name]))
    without = settled(*base * (name != "scores"))
    assert all(value_at(by_flag, key) != value_at(without, key) for key in KEYS[name])


def test_every_flag_that_changes_a_result_has_a_key():
    others = "command out cores profile config set sweep fresh verbose".split()
    assert vars(_parser().parse_args(["run", "--out", "."])).keys() == {*KEYS, *others}


def test_a_dry_run_changes_no_saved_setting(settled, write, tmp_path):
    save_config(
        path := tmp_path / "run-config.yaml", settled("--captions", write("a.txt", "A cat"))
    )
    before = path.read_bytes()
    result = run_command("run", "--out", tmp_path, "--seeds", "1,2", "--", "-np")
    jobs = jobs_in(result.stdout + result.stderr)
    assert (jobs["train"], jobs["demo"]) == (2, 0) and path.read_bytes() == before
