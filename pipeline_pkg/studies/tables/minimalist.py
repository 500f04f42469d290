"""The tables of the Minimalist Grammars, beside the figures of Bruno et al. (2018)."""

from pipeline_pkg.report.published import DEPENDENCIES, RECOVERY
from pipeline_pkg.studies.tables.figures import Cells, Figures, beside

_REFINED = {
    "refined": ("Gold trees", "Words and gold tags"),
    "refined_words": ("Gold trees", "Words"),
    "from_text": ("The training words, with no English tree or tag", "Words"),
}


def generated(figures: Figures) -> Cells:
    yield ["Experiment", "Measure", "Before training", "After"]
    measures = {"kl": "KL divergence", "earth_movers_distance": "Earth mover's distance"}
    for at, (measure, title) in enumerate(measures.items()):
        cells = (
            beside(figures.where(system=name).cell(measure, 4), printed[at])
            for name, printed in RECOVERY.items()
        )
        yield ["1", title, *cells]
    for question, found in figures.where(measure="movement_before").each("system").items():
        after = figures.where(system=question).cell("movement_posterior", 4)
        yield ["2", f"P(movement), {question}", found.cell("movement_before", 4), after]


def dependencies(figures: Figures) -> Cells:
    yield ["Grammar", "Train precision", "Test precision", "Test recall", "Test sentences parsed"]
    for name in sorted(DEPENDENCIES, reverse=True):
        found, (train, _, *test) = figures.where(system=name), DEPENDENCIES[name]
        cells = found.cells("train_precision test_precision test_recall", 2)
        title = f"{name[:2].upper()}, {name[3:]}"
        yield [title, *map(beside, cells, [train, *test]), found.total("test_parsed")]


def refined(figures: Figures) -> Cells:
    yield ["Grammar", "Learns from", "Is given", "Dev recall", "Test recall", "Test parsed"]
    for name, sources in _REFINED.items():
        found = figures.where(system=name)
        recall = found.cells("dev_recall test_recall", 2)
        yield [f"`{name}`", *sources, *recall, found.total("test_parsed")]


def compactness(figures: Figures) -> Cells:
    ranks = [name[4:] for name in figures.each("system") if name.startswith("np_k")]
    yield ["NP / DP, at the rank", *ranks]
    titles = {"parsed": "Test sentences parsed", "depth": "Mean depth", "items": "Items"}
    for measure, title in titles.items():
        pairs = ([figures.where(system=f"{h}_k{rank}") for h in ("np", "dp")] for rank in ranks)
        decimals = int(measure == "depth")
        yield [title, *(" / ".join(f.cell(measure, decimals) or "-" for f in p) for p in pairs)]
