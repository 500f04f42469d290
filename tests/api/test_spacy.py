import shutil
import subprocess
import sys

import pytest
import spacy

import groundgram
from tests.running import CHECKOUT

MODEL = CHECKOUT / "tests/fixtures/v1/models/groundgram"
TEXT = "A girl (with a hat) holds a red kite. A dog  sleeps."
_IN_TWO_PROCESSES = """
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("groundgram")
texts = ["A man rides a brown horse.", "Two cats on a sofa"] * 100
def read(docs):
    return [([t.head.i for t in d], [s.text for s in d.spans["constituents"]]) for d in docs]
assert read(nlp.pipe(texts)) == read(nlp.pipe(texts, n_process=2, batch_size=50))
"""


def pipeline(folder):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("groundgram", config={"model": str(folder)})
    return nlp


def test_the_component_sets_heads_and_constituents_sentence_by_sentence():
    empty, doc = pipeline(MODEL).pipe(["", TEXT])
    assert len(empty) == len(empty.spans["constituents"]) == 0 and len(list(doc.sents)) == 2
    phrases = []
    for words in ([token for token in span if not token.is_space] for span in doc.sents):
        [parsed] = groundgram.load(MODEL).parse([[token.text for token in words]])
        assert [0 if t.head == t else words.index(t.head) + 1 for t in words] == parsed.heads
        phrases += [len(node.leaves()) for node in parsed.tree.subtrees() if len(node) > 1]
    assert [sum(not t.is_space for t in span) for span in doc.spans["constituents"]] == phrases
    assert doc.spans["constituents"][-1].end > doc[-4].i


def test_a_saved_pipeline_has_its_model_with_it(tmp_path):
    nlp = pipeline(shutil.copytree(MODEL, tmp_path / "model"))
    expected = nlp(TEXT).to_json()
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "model")
    moved = (tmp_path / "saved").rename(tmp_path / "moved")
    spacy.load(moved).to_disk(moved)
    assert spacy.load(moved)(TEXT).to_json() == expected


def test_a_pipeline_that_was_saved_without_its_model_still_opens(tmp_path):
    pipeline(MODEL).to_disk(tmp_path)
    shutil.rmtree(tmp_path / "groundgram")
    assert spacy.load(tmp_path)(TEXT).to_json() == pipeline(MODEL)(TEXT).to_json()
    with pytest.raises(groundgram.InputError, match="not a model"):
        pipeline(tmp_path / "gone")(TEXT)


def test_two_processes_work_after_one_has_parsed():
    subprocess.run([sys.executable, "-c", _IN_TWO_PROCESSES], check=True, timeout=300)


def test_a_line_break_changes_no_tree():
    def arcs(text):
        return [(t.text, t.head.text, t.dep_) for t in pipeline(MODEL)(text) if not t.is_space]

    assert arcs("A girl holds\na red kite in\r\n the park.") == arcs(
        "A girl holds a red kite in the park."
    )
