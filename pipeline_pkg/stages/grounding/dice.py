"""Count Dice scores between lemmas and labels, on the training split alone."""

import logging
from pathlib import Path

from pipeline_pkg.artifacts.grounding import DICE, read_situations
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.grounding.alignment import content_lemmas, count_dice

log = logging.getLogger(__name__)


def run(tokens: Path, situations: Path, dice: Path) -> None:
    frames = read_situations(situations)
    scores = count_dice(
        (content_lemmas(row["lemmas"], row["stop"]), frames[row["image_id"]].labels())
        for row in TOKENS.rows(tokens, "image_id", "lemmas", "stop")
        if row["image_id"] in frames
    )
    rows = ({"lemma": a, "label": b, "dice": scores[a, b]} for a, b in sorted(scores))
    DICE.write(dice, rows)
    log.info("%d pairs of a lemma and a label", len(scores))
