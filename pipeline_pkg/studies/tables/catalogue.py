"""Every table of accuracy in the docs, by the target that builds it."""

from collections.abc import Callable
from typing import NamedTuple

from pipeline_pkg.studies.catalogue import STUDIES
from pipeline_pkg.studies.tables import captions, languages, minimalist
from pipeline_pkg.studies.tables.figures import Cells, Figures, markdown


class Table(NamedTuple):
    layout: Callable[[Figures], Cells]
    studies: list[str]


_CAPTIONS = ["grounded", "bundled", "groundgram", "three_seeds"]
TABLES = {
    "table_readme_languages": Table(languages.headline, ["small_languages", "large_languages"]),
    "table_readme_captions": Table(captions.headline, _CAPTIONS),
    "table_small_languages": Table(languages.small, ["small_languages"]),
    "table_treebank": Table(languages.treebank, ["whole_job", "udpipe"]),
    "table_glosses": Table(languages.glosses, ["glosses"]),
    "table_large_languages": Table(languages.large, ["large_languages"]),
    "table_other_languages": Table(languages.large, ["other_languages"]),
    "table_phrases": Table(languages.phrases, ["phrases"]),
    "table_corrections": Table(languages.corrected, ["large_languages", "large_examples", "peers"]),
    "table_light": Table(languages.light, ["light"]),
    "table_unsupervised": Table(languages.unsupervised, ["unsupervised"]),
    "table_unsupervised_heads": Table(languages.unsupervised_heads, ["unsupervised_heads"]),
    "table_caption_languages": Table(captions.languages, ["caption_languages"]),
    "table_groundgram": Table(captions.groundgram, ["groundgram"]),
    "table_2": Table(captions.table_2, ["three_seeds", "one_seed"]),
    "table_as_released": Table(captions.as_released, ["as_released"]),
    "table_aids": Table(captions.aids, ["aids"]),
    "table_ablation": Table(captions.ablation, ["ablation"]),
    "table_partut": Table(captions.partut, ["partut"]),
    "table_labels": Table(captions.labels, ["labels"]),
    "table_mg_generated": Table(minimalist.generated, ["mg_generated"]),
    "table_mg_dependencies": Table(minimalist.dependencies, ["mg_treebank"]),
    "table_mg_refined": Table(minimalist.refined, ["mg_treebank"]),
    "table_mg_compactness": Table(minimalist.compactness, ["mg_treebank"]),
}


def cost_of(target: str) -> str:
    """Say what a table takes, or all of them."""
    names = TABLES[target].studies if target in TABLES else STUDIES
    minutes = sum(STUDIES[name].minutes for name in names)
    return f"It takes about {minutes} minute{'s' * (minutes > 1)} of one core."


def lines_of(name: str, figures: Figures) -> list[str]:
    """Return a table as the docs hold it."""
    commits = " and ".join(figures.each("commit"))
    origin = f"`snakemake {name}`, at {commits}. {cost_of(name)}"
    return [*markdown(TABLES[name].layout(figures)), "", f"<sub>{origin}</sub>"]
