"""The rank correlation of estimated concreteness with human norms.

    python benchmarks/concreteness.py OUT NORMS [siblings]

OUT is a run with `concreteness: estimated`, or with `siblings`, which is then a third argument.
"""

import sys
from pathlib import Path

import pandas as pd

from pipeline_pkg.io.grounding.ratings import read_ratings


def main(out, norms, method="estimated"):
    estimated = pd.read_parquet(Path(out, "artifacts/ratings.parquet")).set_index("word")
    tokens = pd.read_parquet(Path(out, "artifacts/tokens/train.parquet"))
    if method == "siblings":
        images = tokens.image_id[tokens.image_id.duplicated() & (tokens.image_id != "")]
    else:
        images = pd.read_parquet(Path(out, "artifacts/features.parquet")).image_id
    pairs = tokens[tokens.image_id.isin(images)].explode("lemmas")
    table = estimated.assign(
        norm=pd.Series(read_ratings(Path(norms))), images=pairs.groupby("lemmas").image_id.nunique()
    ).dropna()
    for least in (5, 20, 100):
        part = table[table.images >= least]
        rho = part.concreteness.corr(part.norm, method="spearman")
        print(f"{len(part)} rated lemmas with {least} images or more: Spearman's rho {rho:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
