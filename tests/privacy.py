"""What a model may hold of its text and of its machine."""

from itertools import pairwise

import pandas as pd

from pipeline_pkg.base.files import files_in


def check_private(model, words):
    """It has no phrase, no list in the order of the text's new words, and no path."""
    order = list(dict.fromkeys(words))
    assert "holds single words" in (model / "card.md").read_text()
    for file in files_in(model):
        assert str(model.parents[4]).encode() not in file.read_bytes()
        table = pd.read_parquet(file) if file.suffix == ".parquet" else pd.DataFrame()
        for name in {"key", "word", "items"} & set(table):
            cells = table[name].explode().dropna()
            assert not cells.str.contains(" ").any()
            listed = [word for word in dict.fromkeys(cells) if word in order]
            assert len(set(pairwise(order)) & set(pairwise(listed))) < len(order) / 5
        assert not {"pairs/word", "pairs/suffix2"} & set(table.get("table", ()))
