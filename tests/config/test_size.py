import gzip

import pytest

from pipeline_pkg.config.size import estimated_tokens
from pipeline_pkg.parser.pretrain.trees import words_of
from tests.parser.treebank import as_conllu, demo_trees

TREES = demo_trees("dev") * 60
TEXT = "".join(" ".join(line[:-1]) + ".\n" for line in words_of(TREES))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TEXT),
        ("a.txt", TEXT.replace("a", "\u03b1").encode("utf-16")),
        ("a.txt", "\ufeff# sent_id = 1\n" + as_conllu(TREES)),
        ("a.gz", gzip.compress(TEXT[: len(TEXT) // 60].encode())),
    ],
    ids=["plain", "UTF-16", "CoNLL-U", "gzip"],
)
def test_the_estimate_is_near_the_count(write, name, content):
    count = sum(map(len, TREES)) / (60 if name == "a.gz" else 1)
    assert estimated_tokens(write(name, content)) == pytest.approx(count, rel=0.05)
