"""The rank correlation of estimated concreteness with human norms.

    python benchmarks/concreteness.py OUT NORMS

OUT is a run with `concreteness: estimated`.
"""

import sys
from pathlib import Path

import pandas as pd

from pipeline_pkg.formats.grounding.ratings import read_ratings


def main(out, norms):
    estimated = pd.read_parquet(Path(out, "artifacts/ratings.parquet")).set_index("word")
    images = pd.read_parquet(Path(out, "artifacts/features.parquet")).image_id
    tokens = pd.read_parquet(Path(out, "artifacts/tokens/train.parquet"))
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
