import json
import os
import subprocess
import sys
from random import Random

import pyarrow.parquet as pq

import groundgram
from pipeline_pkg.io.brackets import read_trees
from pipeline_pkg.store.model import BUNDLED

_SCORING = """
import json, sys, groundgram, nltk
trees, deps = sys.argv[1:]
words = [nltk.Tree.fromstring(line).leaves() for line in open(trees)]
print(json.dumps(groundgram.evaluate(groundgram.load().parse(words), trees, deps)))
"""


def outside_the_checkout(installed, *command, **options):
    environment = os.environ | {"PYTHONPATH": str(installed / "site packages")}
    environment |= {"HF_HUB_OFFLINE": "1", "HF_HOME": str(installed / "no cache")}
    return subprocess.check_output(command, cwd=installed, env=environment, text=True, **options)


def test_it_is_small_and_has_a_card_and_no_ratings():
    assert sum(file.stat().st_size for file in BUNDLED.iterdir()) < 3_000_000
    assert "groundgram run --preset english" in (BUNDLED / "card.md").read_text()
    filled = {path.stem for path in BUNDLED.glob("*.parquet") if pq.read_metadata(path).num_rows}
    assert filled == {"vocabulary", "usage"}


def test_a_wheel_parses_straight_away(installed):
    program = installed / "site packages/bin/groundgram"
    output = outside_the_checkout(installed, program, "parse", input="A man is riding a horse.")
    assert "(X (X A) (X man))" in output and "(X (X riding) (X (X a) (X horse)))" in output


def test_a_wheel_has_the_stated_scores(shared, installed):
    files = [shared / "data/mscoco" / name for name in ("test_trees.txt", "test_deps.conllx")]
    scores = json.loads(outside_the_checkout(installed, sys.executable, "-c", _SCORING, *files))
    assert scores["corpus_f1"] >= 78 and scores["das"] >= 84


def test_a_caption_is_likelier_than_its_words_shuffled(shared):
    random, model = Random(1), groundgram.load()
    real = [tree.words for tree in read_trees(shared / "data/mscoco/test_trees.txt")][::10]
    shuffled = [random.sample(words, len(words)) for words in real]
    pairs = zip(model.parse(real), model.parse(shuffled), strict=True)
    assert sum(a.log_probability > b.log_probability for a, b in pairs) >= 0.95 * len(real)
