import numpy as np
import torch

from pipeline_pkg.parser.encoder import TextEncoder
from pipeline_pkg.parser.memo import RememberingEncoder


def test_only_new_sentences_are_encoded_and_a_broken_memo_is_passed_over(
    encoder, tmp_path, monkeypatch
):
    (memo := tmp_path / "memo").write_text("broken")
    first = RememberingEncoder(encoder.name, torch.device("cpu"), "float32", memo)
    before = first.encode([["a", "dog"], [], ["pulanipe"]])
    first.keep()
    second, asked = RememberingEncoder(encoder.name, torch.device("cpu"), "float32", memo), []
    encode = TextEncoder.encode
    monkeypatch.setattr(
        TextEncoder,
        "encode",
        lambda self, lines, threads: encode(self, asked.extend(lines) or lines),
    )
    after = second.encode([["pulani", "pe"], ["a", "dog"], []])
    assert asked == [["pulani", "pe"]] and np.array_equal(after[1], before[0])
    assert np.allclose(after[0], encode(encoder, asked)[0], atol=0.01)
