"""A setting that is said to be unread must not change what is learnt."""

from dataclasses import replace

import pytest

from pipeline_pkg.config.reading import as_read, unread
from tests.learning import small
from tests.running import jobs_in, run_command

OTHER = {
    "model": {"nonterminals": 3, "latent_dimensions": 2, "encoder_dimensions": 6, "ratings": False},
    "training": {"lean": 3.0, "sampled_words": 7, "latent_from": 0.2, "dev_sentences": 9}
    | {"learning_rate": 0.1, "cooldown": 0.9, "beta1": 0.1, "max_gradient_norm": 0.1},
}


@pytest.mark.parametrize("name", ["groundgram", "lpcfg", "dmv", "vgnsl", "kojima", "cpcfg"])
def test_unread_settings_leave_the_weights_as_they_are(trained, name):
    first = small(name, "training.max_sentences=64", "training.select=last", "training.epochs=2")
    sections = {
        section: replace(
            getattr(first, section), **{k: keys[k] for k in keys.keys() & unread(first)}
        )
        for section, keys in OTHER.items()
    }
    second = replace(first, **sections)
    assert first != second and as_read(first) == as_read(second)
    weights = [
        trained(f, s) / "model/weights.safetensors"
        for f, s in zip("ab", (first, second), strict=True)
    ]
    assert weights[0].read_bytes() == weights[1].read_bytes()


def test_a_change_retrains_only_the_experiments_that_read_it(demo_run):
    changes = ["--set", "model.encoder_dimensions=6", "--set", "training.dev_sentences=9"]
    result = run_command("run", "--out", demo_run, *changes, "--set", "device=auto", "--", "-n")
    output = result.stdout + result.stderr
    assert jobs_in(output)["train"] == 1 and "output: trained/combined_non_root/1" in output
