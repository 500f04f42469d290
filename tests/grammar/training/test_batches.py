from collections import Counter
from dataclasses import replace

from pipeline_pkg.grammar.training import batches
from pipeline_pkg.store import parquet
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.grounding import CONCRETENESS, SPANS
from pipeline_pkg.store.sentences import SENTENCES
from tests.learning import small


def test_each_epoch_takes_each_short_enough_sentence_once(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "GROUP_ROWS", 7)
    monkeypatch.setattr(batches, "WINDOW_GROUPS", 2)
    rows = [
        {"words": [str(i)] * (i % 6), "concreteness": [i] * (i % 6), "spans": []} for i in range(60)
    ]
    for artifact in (SENTENCES, CONCRETENESS, SPANS):
        artifact.write(tmp_path / artifact.name, rows)
    corpus = Corpus([tmp_path / name for name in ("sentences", "concreteness", "spans")])
    settings = replace(
        small("lpcfg").training, epochs=2, batch_size=2, first_max_length=3, max_length=4
    )
    found = list(batches.TrainingBatches(corpus, settings, seed=0))
    assert all(len({len(sentence.words) for sentence in batch}) == 1 for _, batch in found)
    seen = Counter((e, int(s.words[0]), s.concreteness[0]) for e, batch in found for s in batch)
    assert seen == Counter((e, i, i) for e in (1, 2) for i in range(60) if 2 <= i % 6 <= 2 + e)
    limited = batches.TrainingBatches(corpus, replace(settings, max_sentences=5), seed=0)
    assert sum(len(batch) for _, batch in limited) == 5
