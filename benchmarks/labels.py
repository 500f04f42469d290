"""How often a frame's words occur in its photograph's captions, and what labelling costs.

    python benchmarks/labels.py PHOTOS LANGUAGE.parquet [INVENTORY ...]

PHOTOS holds the photographs, `captions.json` and the paper's frames, `vlp_frames.tsv`.
"""

import json
import subprocess
import sys
import time
from collections import Counter, defaultdict
from itertools import permutations
from pathlib import Path
from statistics import fmean

from pipeline_pkg.config.loading import load_preset
from pipeline_pkg.doc.frames import Frame
from pipeline_pkg.io.grounding.frames import read_frames
from pipeline_pkg.io.grounding.inventory import DEFAULT_INVENTORY, read_inventory
from pipeline_pkg.io.grounding.photographs import image_key
from pipeline_pkg.io.reading import read_split
from pipeline_pkg.io.records import Request
from pipeline_pkg.store.text import read_language
from pipeline_pkg.tokenise.words import make_tokeniser

BARE_ENCODER = """
import sys, torch
from pathlib import Path
from PIL import Image
from transformers import AutoModel, AutoProcessor
name, revision = sys.argv[1].split("@")
model = AutoModel.from_pretrained(name, revision=revision).eval()
processor = AutoProcessor.from_pretrained(name, revision=revision)
files = sorted(Path(sys.argv[2]).glob("*.jpg"))
with torch.inference_mode():
    for start in range(0, len(files), 8):
        images = [Image.open(file).convert("RGB") for file in files[start : start + 8]]
        model.get_image_features(**processor(images=images, return_tensors="pt"))
"""


def timed(title, *arguments):
    start = time.perf_counter()
    result = subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
    print(f"{title}: {time.perf_counter() - start:.1f} s", flush=True)
    return result.stdout


def label(photos, inventory):
    options = ["--inventory", inventory] if inventory else []
    lines = timed(inventory or "default", "-m", "pipeline_pkg", "label", photos, *options)
    records = map(json.loads, lines.splitlines())
    return {image_key(r["image"]): Frame(r["verb"], list(r["roles"].items())) for r in records}


def main(photos, language, *inventories):
    lemma, tokenise = read_language(Path(language)).lemma, make_tokeniser("en")
    said = defaultdict(set)
    for caption in read_split(Request(Path(photos, "captions.json"), has_captions=True)):
        said[caption.image_id].update(map(lemma, tokenise(caption.text)))
    paper = read_frames(Path(photos, "vlp_frames.tsv"))

    def report(title, pairs):
        verbs = [lemma(frame.verb) in said[image] for image, frame in pairs]
        nouns = [lemma(n) in said[image] for image, frame in pairs for _, n in frame.roles if n]
        print(f"  {title:<12} verbs {100 * fmean(verbs):.1f}%, nouns {100 * fmean(nouns):.1f}%")

    print(f"{len(paper)} photographs have a frame from the paper")
    report("paper", paper.items())
    timed("bare encoder", "-c", BARE_ENCODER, load_preset("demo")["vision"]["model"], photos)
    for inventory in [None, *inventories]:
        frames = label(photos, inventory)
        report("predicted", [(image, frames[image]) for image in paper])
        # The mean over all shuffles that leave no frame with its own photograph
        report("shuffled", [(image, frames[other]) for image, other in permutations(paper, 2)])
        counts = Counter(word for image in paper for word in said[image])
        verbs, nouns = words_of(inventory)
        verb, noun = (max(words, key=lambda word: counts[lemma(word)]) for words in (verbs, nouns))
        report(f"always {verb}, {noun}", [(image, Frame(verb, [("", noun)])) for image in paper])


def words_of(inventory):
    verbs = read_inventory(Path(inventory or DEFAULT_INVENTORY))
    return verbs, [n for verb in verbs.values() for role in verb.roles.values() for n in role]


if __name__ == "__main__":
    main(*sys.argv[1:])
