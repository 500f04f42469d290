"""The stage that counts how often a frame's words occur in its photograph's captions."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import permutations
from pathlib import Path
from statistics import fmean

from pipeline_pkg.doc.frames import Frame
from pipeline_pkg.io.grounding.frames import read_frames
from pipeline_pkg.io.grounding.photographs import image_key
from pipeline_pkg.io.reading import read_split
from pipeline_pkg.io.records import Request
from pipeline_pkg.store.images import LABELS
from pipeline_pkg.store.published import write_measures
from pipeline_pkg.store.text import read_language
from pipeline_pkg.tokenise.words import Tokeniser

log = logging.getLogger(__name__)


def score(labels: Path, captions: Path, frames: Path, language: Path, scores: Path) -> None:
    """Only the photographs that have one of the paper's `frames` are scored."""
    lemma, tokenise = read_language(language).lemma, Tokeniser("en")
    said: dict[str, set[str]] = defaultdict(set)
    for caption in read_split(Request(captions, has_captions=True)):
        said[image_key(caption.image_id or "")].update(map(lemma, tokenise(caption).words))
    paper = {image_key(image): frame for image, frame in read_frames(frames).items()}
    ours = {
        image_key(row["image_id"]): Frame(row["verb"], [("", r["noun"]) for r in row["roles"]])
        for row in LABELS.rows(labels)
    }

    def shares(pairs: Iterable[tuple[str, Frame]]) -> dict[str, float]:
        pairs = list(pairs)
        verbs = [lemma(frame.verb) in said[image] for image, frame in pairs]
        nouns = [lemma(n) in said[image] for image, frame in pairs for _, n in frame.roles if n]
        return {"verbs": 100 * fmean(verbs), "nouns": 100 * fmean(nouns)}

    counts = Counter(word for image in paper for word in said[image])
    used = {f.verb for f in ours.values()}, {n for f in ours.values() for _, n in f.roles if n}
    verb, noun = (max(sorted(words), key=lambda word: counts[lemma(word)]) for words in used)
    found = {
        "paper": shares(paper.items()),
        "labelled": shares((image, ours[image]) for image in paper),
        # The mean over all shuffles that leave no frame with its own photograph
        "shuffled": shares((image, ours[other]) for image, other in permutations(paper, 2)),
        "constant": shares((image, Frame(verb, [("", noun)])) for image in paper),
    }
    write_measures(scores, found)
    log.info("%s", found)
