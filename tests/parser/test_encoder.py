"""The real encoder, which the first run of these tests downloads."""

import shutil
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from tokenizers import BertWordPieceTokenizer, Tokenizer

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.io.pretrained import text_files
from pipeline_pkg.parser.bert import Bert
from pipeline_pkg.parser.encoder import TextEncoder
from pipeline_pkg.parser.ensemble import Ensemble
from pipeline_pkg.parser.pieces import Pieces
from pipeline_pkg.parser.pretrain.morphology import cipher
from pipeline_pkg.parser.pretrain.trees import words_of
from pipeline_pkg.store.networks import BUNDLED
from tests.parser.treebank import adapted, demo_trees

CPU = torch.device("cpu")


def test_a_sentence_is_encoded_alike_in_any_batch_and_at_any_length(encoder):
    long = ["qzxwvjk\u0436"] * 250
    short, empty, found = encoder.encode([["A", "kite", "."], [], long], threads=2)
    assert (short.shape, empty.shape, found.shape) == ((3, 768), (0, 768), (250, 768))
    assert np.abs(found).sum(1).min() > 1
    padded = encoder.encode([["A", "kite", "."], ["x"] * 9])[0]
    assert padded == pytest.approx(short, abs=0.02)


def test_a_cipher_is_unfamiliar_and_gets_little_of_the_vote(encoder):
    plain = words_of(demo_trees("dev"))[:40]
    spell = cipher((word for line in plain for word in line), Random(0))
    known, unknown = (
        adapted(text, 0, encoder=encoder).adaptation
        for text in (plain, [list(map(spell, line)) for line in plain])
    )
    assert known.familiarity > 0.8 and unknown.familiarity < 0.3
    assert known.weights["statistics"] < 0.2
    assert unknown.weights == pytest.approx({"statistics": 0.65, "both": 0.35, "encoder": 0})


@pytest.mark.parametrize(("heads", "expected"), [("content", (4, 2)), ("function", (2, 3))])
def test_the_convention_decides_whether_an_adposition_governs(encoder, heads, expected):
    words = "The dog sleeps in town".split()
    text = [words, *words_of(demo_trees("dev"))[:20]]
    sentence = Sentence.of(words, encoding=encoder.encode([words])[0])
    arcs = adapted(text, 0, heads, encoder).score([sentence])[0].scores.arcs
    assert tuple(arcs[3:].argmax(1)) == expected


def test_a_copy_is_read_and_another_model_is_refused(encoder, tmp_path):
    from transformers import AutoConfig, AutoModel

    probe = Ensemble.load(BUNDLED).probe
    cached = text_files(encoder.name)[0].parent
    TextEncoder(str(cached), CPU).checked(probe, encoder.name)
    shutil.copy(cached / "tokenizer.json", tmp_path)
    config = AutoConfig.from_pretrained(cached, hidden_size=12, intermediate_size=4)
    AutoModel.from_config(config).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="is not FacebookAI/xlm-roberta-base"):
        TextEncoder(str(tmp_path), CPU).checked(probe, encoder.name)
    with pytest.raises(InputError, match="is not another"):
        encoder.checked(probe.flip(0), "another")
    (tmp_path / "tokenizer.json").unlink()
    with pytest.raises(InputError, match="Cannot load the encoder"):
        TextEncoder(str(tmp_path), CPU).checked(probe, encoder.name)


def test_the_size_comes_before_a_download_and_a_failure_names_the_way_out(monkeypatch, caplog):
    def fail(*arguments, **options):
        raise OSError("no route")

    monkeypatch.setattr(
        "huggingface_hub.get_hf_file_metadata", lambda url: SimpleNamespace(size=11e8)
    )
    monkeypatch.setattr("huggingface_hub.hf_hub_download", fail)
    with pytest.raises(InputError, match=r"no route.*--encoder none"):
        TextEncoder("absent/model", CPU)
    assert "1.1 GB" in caplog.text


def test_what_the_cache_lacks_is_fetched(encoder, monkeypatch):
    cached, fetched = text_files(encoder.name)[0].parent, []

    def from_cache(name, file, revision):
        return None if file == "tokenizer.json" else str(cached / file)

    def download(name, file, revision):
        fetched.append((file, revision))
        return cached / file

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", from_cache)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    assert TextEncoder(encoder.name, CPU).encode([["a"]])
    assert fetched == [("tokenizer.json", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089")]


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta"])
def test_the_layers_are_those_of_transformers(tmp_path, kind):
    from transformers import AutoConfig, AutoModel

    sizes = {"hidden_size": 24, "intermediate_size": 10, "num_hidden_layers": 3, "vocab_size": 30}
    config = AutoConfig.for_model(kind, initializer_range=0.5, **sizes)
    (theirs := AutoModel.from_config(config).eval()).save_pretrained(tmp_path)
    ids, mask = torch.arange(3, 18).view(3, 5), torch.arange(5) < torch.tensor([[5], [3], [3]])
    expected = theirs(ids, attention_mask=mask, output_hidden_states=True).hidden_states[2]
    packed = [row[kept].tolist() for row, kept in zip(ids, mask, strict=True)]
    found = Bert(tmp_path / "model.safetensors", config.to_dict(), 2)(packed)[-1]
    torch.testing.assert_close(found, expected[mask], atol=1e-4, rtol=1e-4)


def test_integers_give_nearly_the_same_vectors_and_just_the_same_in_any_batch(encoder):
    rounded, line = TextEncoder(encoder.name, CPU, "auto"), "A girl holds a kite .".split()
    [exact], [found] = encoder.encode([line]), rounded.encode([line])
    assert (found - exact).astype(float).std() < 0.12 * exact.astype(float).std(0).mean()
    among = rounded.encode([*words_of(demo_trees("dev"))[:80], line], threads=2)
    assert np.array_equal(among[-1], found)
    rounded.checked(Ensemble.load(BUNDLED).probe, encoder.name)


def test_a_tokeniser_of_few_pieces_cuts_as_the_whole_one_does(encoder):
    file = text_files(encoder.name)[2]
    pieces, whole = Pieces(file), Tokenizer.from_file(str(file))
    texts = [
        " Unbelievably",
        " \ufb01n\u2026",
        "\u5b50\u72ac\u304c\u829d",
        " a b",
        " \U00010348x\U00010349",
        " ",
        " \u200b",
    ]
    texts += [
        " " + "".join(Random(n).choices("etaoin\u03b1\u0436\u0301'-1\ua4d0", k=n))
        for n in range(40)
    ]
    for text, cut in zip(texts, pieces.cut(texts), strict=True):
        expected = whole.encode(text, add_special_tokens=False)
        assert cut == (expected.ids, [end for _, end in expected.offsets]) == pieces.cut([text])[0]
    assert [pieces.first, pieces.last] == whole.encode("").ids


def test_a_tokeniser_of_another_kind_is_read_whole(tmp_path):
    names = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "kite", "##s"]
    tokeniser = BertWordPieceTokenizer({name: at for at, name in enumerate(names)})
    tokeniser.save(str(tmp_path / "tokenizer.json"))
    pieces = Pieces(tmp_path / "tokenizer.json")
    assert [cut.ids for cut in pieces.cut([" Kites", " q"])] == [[4, 5], [1]]
    assert (pieces.unknown, pieces.first, pieces.last) == (1, 2, 3)
