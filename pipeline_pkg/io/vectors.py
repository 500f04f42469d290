"""Users' own word vectors: a fastText .bin model, or the .vec text format."""

import shutil
from collections.abc import Collection
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.words import fold
from pipeline_pkg.io.text import UTF_8, read_lines, suffix_of, unpacked


def read_vectors(path: Path, words: Collection[str]) -> dict[str, NDArray[np.float32]]:
    """Return vectors for those of `words` that have one. An exact match beats another case."""
    if suffix_of(path) == ".bin":
        return _read_model(path, words)
    vectors: dict[str, NDArray[np.float32]] = {}
    size = 0
    for number, line in enumerate(read_lines(path, encoding=UTF_8), 1):
        # Only ASCII white space separates: published files have words with other kinds inside.
        word, _, rest = line.strip(" \t\n").replace("\t", " ").partition(" ")
        is_header = not size and word.isdecimal() and rest.strip().isdecimal()
        if not word or is_header:
            continue
        size = size or len(rest.split())
        key = fold(word)
        if key in words and (key == word or key not in vectors):
            vectors[key] = _vector(rest, size, path, number)
    if not vectors:
        raise InputError(f"{path} has a vector for no word of the corpus. Check its language.")
    return vectors


def _vector(text: str, size: int, path: Path, line: int) -> NDArray[np.float32]:
    error = InputError.at(
        path, line, f"expected a word and {size} numbers, as in the first row. Correct the file."
    )
    try:
        vector = np.array(text.split(), dtype=np.float32)
    except ValueError:
        raise error from None
    if not size or len(vector) != size or not np.isfinite(vector).all():
        raise error
    return vector


def _read_model(path: Path, words: Collection[str]) -> dict[str, NDArray[np.float32]]:
    import fasttext

    try:
        with NamedTemporaryFile() as copy:
            # fastText reads only a plain file.
            if is_packed := path.suffix.lower() != ".bin":
                with unpacked(path) as stream:
                    shutil.copyfileobj(stream, copy)
                    copy.flush()
            model = fasttext.load_model(copy.name if is_packed else str(path))
    except ValueError as error:
        raise InputError(f"{path} is not a fastText model. Give its .vec file instead.") from error
    return {word: model.get_word_vector(word) for word in words}
