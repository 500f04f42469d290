"""The real encoder, which the first run of these tests downloads."""

import shutil
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from huggingface_hub import try_to_load_from_cache

from pipeline_pkg.artifacts.networks import BUNDLED
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.sentence import Sentence
from pipeline_pkg.transfer.adaptation import adapt
from pipeline_pkg.transfer.committee import Committee
from pipeline_pkg.transfer.encoder import TextEncoder
from pipeline_pkg.transfer.sources.morphology import cipher
from pipeline_pkg.transfer.sources.trees import words_of
from pipeline_pkg.transfer.statistics.counting import count
from tests.transfer.treebank import demo_trees

CPU = torch.device("cpu")


def test_a_sentence_is_encoded_alike_in_any_batch_and_at_any_length(encoder):
    long = ["qzxwvjk\u0436"] * 250
    short, empty, found = encoder.encode([["A", "kite", "."], [], long], threads=2)
    assert (short.shape, empty.shape, found.shape) == ((3, 768), (0, 768), (250, 768))
    assert np.abs(found).sum(1).min() > 1
    padded = encoder.encode([["A", "kite", "."], ["x"] * 9])[0]
    assert padded == pytest.approx(short, abs=0.02)


def test_a_cipher_is_unfamiliar_and_gets_little_of_the_vote(encoder):
    committee, plain = Committee.load(BUNDLED), words_of(demo_trees("dev"))[:40]
    spell = cipher((word for line in plain for word in line), Random(0))
    known, unknown = (
        adapt(
            committee, count(text), text, encoder.encode(text), encoder.name, "content", 0
        ).adaptation
        for text in (plain, [list(map(spell, line)) for line in plain])
    )
    assert known.familiarity > 0.8 and unknown.familiarity < 0.3
    assert known.weights["statistics"] < 0.2 and unknown.weights["statistics"] > 0.7


@pytest.mark.parametrize(("heads", "expected"), [("content", (4, 2)), ("function", (2, 3))])
def test_the_convention_decides_whether_an_adposition_governs(encoder, heads, expected):
    words = "The dog sleeps in town".split()
    text = [words, *words_of(demo_trees("dev"))[:20]]
    vectors = encoder.encode(text)
    reader = adapt(Committee.load(BUNDLED), count(text), text, vectors, encoder.name, heads, 0)
    arcs = reader.read([Sentence(words, ())], vectors)[0].arcs
    assert tuple(arcs[3:].argmax(1)) == expected


def test_a_copy_is_read_and_another_model_is_refused(encoder, tmp_path):
    from transformers import AutoConfig, AutoModel

    committee = Committee.load(BUNDLED)
    cached = Path(try_to_load_from_cache(encoder.name, "config.json")).parent
    committee.encoder(str(cached), CPU)
    shutil.copy(cached / "tokenizer.json", tmp_path)
    config = AutoConfig.from_pretrained(cached, hidden_size=12, intermediate_size=4)
    AutoModel.from_config(config).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="is not FacebookAI/xlm-roberta-base"):
        committee.encoder(str(tmp_path), CPU)
    with pytest.raises(InputError, match="is not another"):
        encoder.check(committee.probe.numpy()[::-1], "another")
    (tmp_path / "tokenizer.json").unlink()
    with pytest.raises(InputError, match="Cannot load the encoder"):
        committee.encoder(str(tmp_path), CPU)


def test_the_size_comes_before_a_download_and_a_failure_names_the_way_out(monkeypatch, caplog):
    def fail(*arguments, **options):
        raise OSError("no route")

    monkeypatch.setattr(
        "huggingface_hub.get_hf_file_metadata", lambda url: SimpleNamespace(size=11e8)
    )
    monkeypatch.setattr("transformers.AutoConfig.from_pretrained", fail)
    with pytest.raises(InputError, match=r"no route.*--encoder none"):
        TextEncoder("absent/model", CPU)
    assert "1.1 GB" in caplog.text
