import json

from pipeline_pkg.grammar.training import benchmark


def test_bench_measures_each_model_both_ways(command, monkeypatch):
    sizes = dict.fromkeys(benchmark.BATCH_SIZES, (2, 2))
    small = {"VOCABULARY_SIZE": 400, "LENGTHS": (3,), "LONG": 4, "BATCH_SIZES": sizes}
    for name, value in small.items():
        monkeypatch.setattr(benchmark, name, value)
    speeds = json.loads(command("bench", "--json", "--seconds", "0")[1])
    assert speeds.keys() > {"compound", "plain", "batched", "reference", "plain_40"}
    for rates in speeds.values():
        assert list(rates) == ["train_sentences_per_second", "parse_sentences_per_second"]
        assert min(rates.values()) > 0
