"""The tables of the grammars of captions, beside the figures of Su et al. (2021)."""

from pipeline_pkg.report.published import TABLE_2
from pipeline_pkg.studies.catalogue import IMAGE_MATCHING
from pipeline_pkg.studies.tables.figures import Cells, Figures, beside
from pipeline_pkg.studies.tables.languages import WITH_ENCODER, WITHOUT_ENCODER

_MEASURES, _TITLES = "corpus_f1 das uas", ["Corpus F1", "DAS", "Undirected UAS"]
_TRIVIAL = ["right_branching", "left_branching", "previous_word", "next_word"]
_AIDS = {
    "unaided": "None",
    "with_papers_rate": "A sixth of the learning rate",
    "with_z_held_back": "z joins half-way",
    "with_lean": "A lean of 1",
    "with_strong_lean": "A lean of 2.5",
    "lpcfg": "A lean of 1, z half-way, and the sampled softmax",
    "lpcfg_framed": "The same, on framed captions alone",
}


def headline(figures: Figures) -> Cells:
    def row(title: str, system: str, seen: str) -> list[str]:
        found = figures.where(system=system)
        found = found.where(split="test") if system == "groundgram" else found
        return [title, seen, *found.cells(_MEASURES)]

    yield ["Model", "Captions seen", *_TITLES]
    yield ["Has seen other languages' trees, and the encoder"]
    yield row("`grounded`, 3 seeds: `groundgram` under `transfer`", "grounded", "20,000")
    yield row("The bundled model, which learnt from it and needs no encoder", "bundled", "150,000")
    yield ["Has seen no tree"]
    cues = "Its [cues](docs/method/cues.md) were written by hand, on English dev data."
    yield row(f"`groundgram`, 5 seeds. {cues}", "groundgram", "20,000")
    for name in ("concrete_large", "lpcfg_large"):
        yield row(f"`{name}`, 3 seeds", name, "60,000")
    best = (max(filter(None, column)) for column in zip(*map(_printed, TABLE_2), strict=True))
    yield ["The paper's best for each measure, from three models", "", *map(str, best)]


def groundgram(figures: Figures) -> Cells:
    measures, found = "corpus_f1 sentence_f1 das uas", figures.where(system="groundgram")
    yield ["Split", "Corpus F1", "Sentence F1", "DAS", "Undirected UAS"]
    for split in ("dev", "test"):
        yield [f"{split.title()}, mean ± s.d.", *found.where(split=split).cells(measures, 2)]
    lowest = (min(found.where(split="test").values(measure)) for measure in measures.split())
    yield ["Test, lowest seed", *(f"{value:.2f}" for value in lowest)]


def languages(figures: Figures) -> Cells:
    columns = [("multi30k_de", "das"), ("multi30k_fr", "das")]
    columns += [("mscoco", "corpus_f1"), ("mscoco", "das")]
    yield ["", "German DAS", "French DAS", "MSCOCO F1", "MSCOCO DAS"]
    for name, seen in {"transfer": WITH_ENCODER, "statistics": WITHOUT_ENCODER}.items():
        yield [seen]
        title = "`transfer`" if name == "transfer" else "`--encoder none`"
        for system, shown in {name: title, f"{name}_unrated": "Without concreteness"}.items():
            yield [shown, *(figures.where(corpus=c, system=system).cell(m) for c, m in columns)]


def table_2(figures: Figures) -> Cells:
    yield ["[Experiment](reference/configuration.md#experiments)", *_TITLES]
    groups = {"three-seeds": "Seeds 1, 2 and 3, as mean ± s.d.", "one-seed": "Seed 1 only"}
    groups["shi"] = "The same under [`--protocol shi`](reference/commands.md#evaluate)"
    for condition, title in groups.items():
        yield [title]
        for system, found in figures.where(condition=condition).each("system").items():
            if system not in _TRIVIAL:
                # Their authors count the whole sentence as a span.
                is_alike = (system in IMAGE_MATCHING) == (condition == "shi")
                printed = _printed(system if is_alike else "")
                yield [_named(system), *map(beside, found.cells(_MEASURES), printed)]
    yield ["Not trained"]
    for system in _TRIVIAL:
        yield [_named(system), *figures.where(condition="one-seed", system=system).cells(_MEASURES)]


def as_released(figures: Figures) -> Cells:
    found = figures.where(system="as_released")
    yield ["`as_released`", *_TITLES]
    for seed, part in found.each("seed").items():
        yield [f"Seed {seed}", *part.cells(_MEASURES)]
    yield ["Mean ± s.d.", *found.cells(_MEASURES)]
    yield ["The paper's one run", *map(str, _printed("combined_non_root"))]
    words = figures.where(system="previous_word").cells("das uas")
    yield ["Right-branching", figures.where(system="right_branching").cell("corpus_f1"), *words]


def aids(figures: Figures) -> Cells:
    yield ["Recipe", "Change", "Corpus F1", "Its worst seed", "DAS"]
    for system, change in _AIDS.items():
        found = figures.where(system=system)
        worst = f"{min(found.values('corpus_f1')):.1f}"
        yield [_named(system), change, found.cell("corpus_f1"), worst, found.cell("das")]


def ablation(figures: Figures) -> Cells:
    yield ["Recipe", *_TITLES]
    for condition, runs in figures.each("condition").items():
        for system, found in runs.each("system").items():
            title = system.partition(",")[0]
            title = title if condition == "ablation" else f"concreteness={condition}"
            yield from [[_named(title), *found.cells(_MEASURES)]] * (system not in _TRIVIAL)


def partut(figures: Figures) -> Cells:
    yield ["Parser", *_TITLES[1:]]
    for system in ("groundgram", "previous_word", "next_word"):
        yield [_named(system), *figures.where(system=system).cells("das uas")]


def labels(figures: Figures) -> Cells:
    yield ["Labels", "Verbs", "Nouns"]
    yield ["The paper's frames", *figures.where(system="paper").cells("verbs nouns")]
    for condition, inventory in {"everyday": "The default", "imsitu": "imSitu's"}.items():
        titles = {"labelled": f"{inventory} inventory", "shuffled": "The same frames, shuffled"}
        for system, title in (titles | {"constant": "Its best constant answer"}).items():
            yield [title, *figures.where(condition=condition, system=system).cells("verbs nouns")]


def _printed(system: str) -> list[float | None]:
    _, f1, _, das, uas = TABLE_2.get(system, ("", None, None, None, None))
    return [f1, das, uas]


def _named(system: str) -> str:
    name, comma, remark = system.partition(",")
    return f"`{name}`{comma}{remark}"
