"""Precomputed frames: `verb_role_noun` items, joined by white space."""

from collections.abc import Iterator
from pathlib import Path

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.frames import Frame
from pipeline_pkg.doc.words import fold
from pipeline_pkg.io.tables import IMAGE_NAMES, Column, clean_id, read_table
from pipeline_pkg.io.text import read_lines


def read_frames(path: Path) -> dict[str, Frame]:
    """Read a table of `image_id` and `frame`. An empty frame is no frame."""
    frames: dict[str, Frame] = {}
    for line, (image_id, text) in read_table(path, [Column(IMAGE_NAMES), "frame"]):
        frame = _frame(text, path, line)
        if not image_id:
            raise InputError.at(path, line, "the frame has no image id. Add one.")
        if frame and frames.setdefault(clean_id(image_id), frame) != frame:
            raise InputError.at(
                path, line, f"image {image_id} already has another frame. Keep one."
            )
    return frames


def read_frame_lines(path: Path) -> Iterator[Frame | None]:
    """Read a frame for each sentence: a line each, with no header, and empty for none."""
    for number, line in enumerate(read_lines(path), 1):
        yield _frame(line, path, number)


def _frame(text: str, path: Path, line: int) -> Frame | None:
    items = [item.split("_", 2) for item in fold(text).split()]
    for item in items:
        if len(item) != 3 or not item[0] or '"' in item[0]:
            problem = f"{'_'.join(item)!r} is not a frame item."
            raise InputError.at(path, line, f"{problem} Write verb_role_noun, as in eat_food_cake.")
    if len({verb for verb, _, _ in items}) > 1:
        raise InputError.at(path, line, "the frame has several verbs. Keep the items of one.")
    return Frame(items[0][0], [(role, noun) for _, role, noun in items]) if items else None
