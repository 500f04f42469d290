"""The corpus, and the paper's Figures 2 and 3."""

import base64
import io
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import restricted
from pipeline_pkg.io.grounding.photographs import (
    UnreadableError,
    image_key,
    list_photographs,
    load_photograph,
)
from pipeline_pkg.report.page import Figure, Part
from pipeline_pkg.report.plots import plot
from pipeline_pkg.report.study import Study
from pipeline_pkg.report.tables import Cell, Table
from pipeline_pkg.store.grounding import ALIGNMENTS, CONCRETENESS, read_situations


def corpus(study: Study) -> Iterator[Part]:
    rows: list[list[Cell]] = []
    for split in ["train", *study.splits]:
        sizes = study.sizes(split)
        fits = (sizes.words >= 2) & (sizes.words <= 20)
        rows.append(
            [split, len(fits), *(int(kept.sum()) for kept in (fits, ~fits, fits & sizes.is_framed))]
        )
    caption = (
        "Sentences of 2 to 20 words are kept for training. "
        "An experiment that changes training.max_length logs its own training counts."
    )
    yield Table(
        "sentences", caption, ["Split", "Captions", "Kept", "Dropped", "Kept, with a frame"], rows
    )


def concreteness(study: Study) -> Iterator[Part]:
    path, gold = study.files.get(f"concreteness/{study.shown}"), study.gold[study.shown]
    rows = CONCRETENESS.rows(path) if path else []
    tags = [s.has("upos") and restricted(s).tags for s in gold] or [[]] * len(study.tokens)
    words = pd.DataFrame(
        [
            (tag, value)
            for given, row in zip(tags, rows, strict=False)
            for tag, value, rated in zip(
                given or [""] * len(row["rated"]), row["concreteness"], row["rated"], strict=True
            )
            if rated
        ],
        columns=["tag", "value"],
    )
    if words.empty:
        return
    if (words.tag == "").all():
        picture = plot(lambda axes: axes.hist(words.value, 20), "Concreteness", "Words")
        yield Figure(f"Figure 2. Concreteness of the rated words in {study.shown}.", [picture])
        return
    tagged = words.groupby("tag").value.agg(["mean", "std", "count"]).nlargest(14, "count")
    tagged = tagged.sort_values("mean", ascending=False)
    picture = plot(
        lambda axes: axes.bar(
            tagged.index, tagged["mean"], yerr=tagged["std"].fillna(0), capsize=3
        ),
        "Gold part of speech",
        "Concreteness",
        width=8,
    )
    caption = f"Concreteness of the rated words in {study.shown}, by part of speech"
    yield Figure(f"Figure 2. {caption}: mean and standard deviation.", [picture])
    header, cells = ["Tag", "Mean", "S.d.", "Words"], list(tagged.itertuples(name=None))
    yield Table("concreteness", f"{caption}.", header, cells, is_folded=True)


def alignment(study: Study) -> Iterator[Part]:
    files = {}
    with suppress(InputError):
        names = list_photographs(study.photographs) if study.photographs else []
        files = {image_key(name): name for name in names}
    path = study.files.get(f"alignments/{study.shown}")
    pairs = zip(study.tokens, ALIGNMENTS.rows(path) if path else [], strict=False)
    linked = [(row, aligned["links"]) for row, aligned in pairs if aligned["links"]]
    if not linked:
        return
    row, links = max(
        linked,
        key=lambda pair: (
            image_key(pair[0].image_id) in files,
            len(pair[0].words) <= 14,
            sum(link["dice"] for link in pair[1]),
        ),
    )
    frame = read_situations(study.files[f"situations/{study.shown}"])[row.image_id]
    labels = [("verb", frame.verb), *((role, noun) for role, noun in frame.roles if noun)]

    def paint(axes: Axes) -> None:
        axes.set(xlim=(0, 1), ylim=(0, 1))
        axes.axis("off")
        for index, word in enumerate(row.words):
            axes.text((index + 0.5) / len(row.words), 0.1, word, ha="center", va="top")
        for index, (role, noun) in enumerate(labels):
            axes.text((index + 0.5) / len(labels), 0.75, f"{role}\n{noun}", ha="center")
        for link in links:
            top = ([noun for _, noun in labels].index(link["label"]) + 0.5) / len(labels)
            bottom = (link["word"] + 0.5) / len(row.words)
            axes.plot([top, bottom], [0.72, 0.12], color="C3" if link["predicate"] else "C0")
            axes.text(bottom, 0, f"{link['dice']:.2f}", ha="center", va="top", color="#555")

    name = files.get(image_key(row.image_id))
    picture = _thumbnail(study.photographs / name) if study.photographs and name else []
    origin = f"The photograph is {name}." if picture else "Its photograph is not at hand."
    yield Figure(
        f"Figure 3. Of {study.shown}, a caption that aligns best with its image's frame, with Dice "
        f"scores: “{row.text}” {origin} The paper's frames, and those that groundgram "
        "makes from photographs, are model-labelled.",
        [*picture, plot(paint, "", "", width=8)],
    )


def _thumbnail(path: Path) -> list[str]:
    try:
        image, file = load_photograph(path), io.BytesIO()
    except UnreadableError:
        return []
    image.thumbnail((320, 260))
    image.save(file, "JPEG")
    data = base64.b64encode(file.getvalue()).decode()
    return [f'<img alt="The photograph of the caption" src="data:image/jpeg;base64,{data}">']
