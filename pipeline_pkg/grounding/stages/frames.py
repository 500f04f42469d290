"""The stages from an image's frame to the spans that are rewarded in its captions."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pipeline_pkg.alignment.dice import count_dice
from pipeline_pkg.doc.frames import Frame
from pipeline_pkg.grounding.alignment import Link, link
from pipeline_pkg.grounding.grounder import content_of
from pipeline_pkg.grounding.spans import rewarded_spans
from pipeline_pkg.io.grounding.frames import read_frames
from pipeline_pkg.io.grounding.photographs import image_key
from pipeline_pkg.store.grounding import (
    ALIGNMENTS,
    SITUATIONS,
    SPANS,
    read_dice,
    read_situations,
    write_dice,
)
from pipeline_pkg.store.images import LABELS
from pipeline_pkg.store.parquet import Row
from pipeline_pkg.store.sentences import read_sentences
from pipeline_pkg.store.text import read_language

log = logging.getLogger(__name__)


def find_situations(
    tokens: Path, situations: Path, frames: Path | None = None, labels: Path | None = None
) -> None:
    """Each image's situation, from precomputed frames or the labels of its photograph.

    Where an image has both, its precomputed frame wins.
    """
    captions = Counter(sentence.image_id for sentence in read_sentences(tokens, "image_id"))
    table = read_frames(frames) if frames else {}
    # The frames may name an image by its number where the captions name its file.
    unclaimed = [image for image in table if image not in captions]
    uses = Counter(map(image_key, unclaimed))
    by_key = {image_key(image): table[image] for image in unclaimed if uses[image_key(image)] == 1}
    found = {i: frame for i in captions if (frame := table.get(i) or by_key.get(image_key(i)))}
    if table and not found:
        log.warning("No image id in %s belongs to a caption. Write ids alike in both.", frames)
    for row in LABELS.rows(labels) if labels else ():
        if row["image_id"] in captions:
            roles = [(item["role"], item["noun"]) for item in row["roles"]]
            found.setdefault(row["image_id"], Frame(row["verb"], roles))
    SITUATIONS.write(
        situations, ({"image_id": image} | frame._asdict() for image, frame in found.items())
    )
    framed = sum(captions[image] for image in found)
    log.info("%d frames; %d of %d captions have one", len(found), framed, captions.total())


def score_labels(tokens: Path, situations: Path, dice: Path, language: Path | None = None) -> None:
    """Count Dice scores between lemmas and labels, on the training split alone."""
    frames, tables = read_situations(situations), read_language(language)
    scores = count_dice(
        (content_of(sentence.words, tables), frames[sentence.image_id].labels())
        for sentence in read_sentences(tokens, "image_id", "words")
        if sentence.image_id in frames
    )
    write_dice(dice, scores)
    log.info("%d pairs of a lemma and a label", len(scores))


def align(
    tokens: Path, situations: Path, dice: Path, alignments: Path, language: Path | None = None
) -> None:
    """Link each image's labels to words of its captions."""
    frames, scores, tables = read_situations(situations), read_dice(dice), read_language(language)
    counts: Counter[str] = Counter()

    def rows() -> Iterator[Row]:
        for sentence in read_sentences(tokens, "sentence", "image_id", "words"):
            frame = frames.get(sentence.image_id)
            links = (
                link(content_of(sentence.words, tables), frame.labels(), scores) if frame else []
            )
            counts.update(links=len(links), captions=bool(links))
            yield {"sentence": sentence.number, "links": links}

    ALIGNMENTS.write(alignments, rows())
    log.info("%d links in %d captions", counts["links"], counts["captions"])


def reward_spans(alignments: Path, spans: Path) -> None:
    """The spans that the coupling prior rewards."""
    by_predicate: Counter[bool] = Counter()

    def rows() -> Iterator[Row]:
        for row in ALIGNMENTS.rows(alignments):
            rewarded = rewarded_spans([Link(**fields) for fields in row["links"]])
            by_predicate.update(span.predicate for span in rewarded)
            yield {"sentence": row["sentence"], "spans": rewarded}

    SPANS.write(spans, rows())
    log.info(
        "%d spans have a predicate as head, %d an argument", by_predicate[True], by_predicate[False]
    )
