import json

from pipeline_pkg.training import benchmark


def test_bench_measures_each_model_both_ways(command, monkeypatch):
    for name, value in {"VOCABULARY_SIZE": 20, "LENGTHS": (3,), "PARSED_AT_ONCE": 2}.items():
        monkeypatch.setattr(benchmark, name, value)
    speeds = json.loads(command("bench", "--json", "--seconds", "0")[1])
    assert list(speeds) == ["compound", "plain", "reference"]
    for rates in speeds.values():
        assert list(rates) == ["train_sentences_per_second", "parse_sentences_per_second"]
        assert min(rates.values()) > 0
