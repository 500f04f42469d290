import gc

from pipeline_pkg.doc import Sentence
from pipeline_pkg.models import parse as stage
from pipeline_pkg.models.pipeline import Pipeline
from pipeline_pkg.models.publish import publish
from pipeline_pkg.parser.pretrain.trees import words_of
from pipeline_pkg.parser.stages.adaptation import score_split
from pipeline_pkg.store.model import BUNDLED
from pipeline_pkg.store.sentences import read_sentences, write_sentences
from pipeline_pkg.store.transfer import CUES
from tests.parser.treebank import adapted, demo_trees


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


def test_parsing_keeps_the_scores_that_scoring_alone_gives(tmp_path):
    lines = [*words_of(demo_trees("dev"))[:30], ["."]]
    write_sentences(tmp_path / "tokens", (Sentence.of(s, number=n) for n, s in enumerate(lines)))
    adapted(lines).save(tmp_path / "reader")
    settings = {"kind": "transfer", "language": "und", "seed": 1}
    settings["experiment"] = {"model": {"grammar": False}}
    parsing = {"decoder": "mbr", "priors": True}
    publish("a", "", parsing, tmp_path / "model", reader=tmp_path / "reader", settings=settings)
    stage.parse(tmp_path / "model", [tmp_path / "tokens"], tmp_path / "a", cues=tmp_path / "kept")
    score_split(tmp_path / "tokens", tmp_path / "reader", tmp_path / "alone")
    kept, alone = (list(CUES.rows(tmp_path / name)) for name in ("kept", "alone"))
    assert kept == alone and kept[0]["arcs"] and not kept[-1]["arcs"]
