import gc

from pipeline_pkg.doc import Sentence
from pipeline_pkg.models import parse as stage
from pipeline_pkg.models.pipeline import Pipeline
from pipeline_pkg.parser.pretrain.trees import words_of
from pipeline_pkg.store.model import BUNDLED
from pipeline_pkg.store.sentences import read_sentences, write_sentences
from tests.parser.treebank import demo_trees


def test_a_split_that_is_parsed_by_length_is_written_in_its_own_order(tmp_path, monkeypatch):
    lines = words_of(demo_trees("dev"))[:30]
    text = [Sentence.of(forms, number=number) for number, forms in enumerate(lines)]
    write_sentences(tmp_path / "tokens", text)
    model = Pipeline(BUNDLED)
    expected = [model.annotate([sentence])[0] for sentence in text]
    monkeypatch.setattr(stage, "AT_ONCE", 100)
    monkeypatch.setattr("pipeline_pkg.models.pipeline._PART_TOKENS", 30)
    stage.parse(BUNDLED, [tmp_path / "tokens"], tmp_path / "parses")
    found = read_sentences(tmp_path / "parses")
    assert gc.isenabled()
    assert [(s.number, s.forms, s.heads) for s in found] == [
        (s.number, s.forms, s.heads) for s in expected
    ]
