"""The tables of the neural parser on other languages."""

from pipeline_pkg.studies.catalogue import TREES, UDPIPE
from pipeline_pkg.studies.tables.figures import Cells, Figures

_GIVEN = {
    "glosses": "Translations, and any glosses",
    "examples": "The same and 50 trees, so supervised",
    "translations": "Translations alone",
    "words": "Words alone",
}
WITH_ENCODER = "Has seen other languages' trees, and `FacebookAI/xlm-roberta-base`"
WITHOUT_ENCODER = "Has seen other languages' trees"


def headline(figures: Figures) -> Cells:
    yield ["Languages", "Given", "DAS", "LAS"]
    title = "[Ten small ones](docs/results.md#small-languages), which the encoder does not know"
    for condition, given in _GIVEN.items():
        found = figures.where(study="small_languages", condition=condition)
        yield [title * (condition == "glosses"), given, *found.cells("das las")]
    title = "[Seven large ones](docs/results.md#any-language), which it knows"
    found = figures.where(study="large_languages", system="transfer")
    yield [title, _GIVEN["words"], *found.cells("das las")]


def small(figures: Figures) -> Cells:
    codes = [name.partition("_")[0] for name in figures.each("corpus")]
    yield ["LAS", *codes, "Mean", "Mean DAS", "Calibration error", "Word orders"]
    for condition, given in _GIVEN.items():
        found = figures.where(condition=condition)
        orders = " / ".join(map(found.total, ["orders_right", "orders_stated", "orders"]))
        yield [given, *found.by_corpus("las"), *found.cells("das calibration_error"), orders]


def treebank(figures: Figures) -> Cells:
    measures = "words lemmas ufeats upos uas las estimate_error"
    yield [
        *["", "Trees", "Words", "Lemmas", "UFeats", "UPOS", "UAS", "LAS"],
        *["The estimate's error", "Errors of level 3"],
    ]
    rows = [("`transfer`, from raw lines", f"raw-{trees}") for trees in TREES]
    rows += [("`transfer`, from gold words, translations and glosses", f"glossed-{TREES[-1]}")]
    for is_raw, trees in UDPIPE:
        title, given = ("raw lines", "raw") if is_raw else ("gold words", "words")
        rows += [(f"UDPipe 1, from {title}", f"udpipe-{given}-{trees}")]
    for index, (title, condition) in enumerate(rows):
        found, is_new = figures.where(condition=condition), title != rows[index - 1][0]
        size = found.cell("trees", 0) or condition.rpartition("-")[2]
        yield [title * is_new, size, *found.cells(measures), found.total("errors")]


def glosses(figures: Figures) -> Cells:
    yield ["Right, in %", *(name.partition("_")[0] for name in figures.each("corpus")), "Mean"]
    for system, title in {"drafted": "Drafted", "commonest": "The word's commonest"}.items():
        yield [title, *figures.where(system=system).by_corpus("accuracy")]


def large(figures: Figures) -> Cells:
    yield ["DAS, unless named", *figures.each("corpus"), "Mean"]
    systems = {"transfer": (WITH_ENCODER, "`transfer`")}
    systems["statistics"] = WITHOUT_ENCODER, "`--encoder none`"
    for system, (seen, title) in systems.items():
        if (found := figures.where(system=system)).rows:
            yield [seen]
            for measure, name in {"das": title, "las": "Its LAS", "upos": "Its UPOS"}.items():
                yield [name, *found.by_corpus(measure)]
    yield ["Has seen no tree"]
    yield ["`next_word`", *figures.where(system="next_word").by_corpus("das")]


def phrases(figures: Figures) -> Cells:
    yield ["Sentence F1", *figures.each("corpus"), "Mean"]
    for system in ("transfer", "right_branching", "left_branching"):
        yield [f"`{system}`", *figures.where(system=system).by_corpus("sentence_f1")]


def corrected(figures: Figures) -> Cells:
    yield ["", *figures.each("corpus"), "Mean"]
    for measure in ("das", "las"):
        yield [measure.upper()]
        for title, labels in {
            "`transfer`, with no tree": {"system": "transfer", "condition": "plain"},
            "`transfer`, with 50": {"system": "transfer", "condition": "examples"},
            "UDPipe 1, from those 50 alone": {"system": "udpipe"},
            "spaCy 3.8, from those 50 alone": {"system": "spacy"},
        }.items():
            yield [title, *figures.where(**labels).by_corpus(measure)]


def light(figures: Figures) -> Cells:
    yield ["", *figures.each("corpus"), "Mean"]
    for measure in ("das", "las"):
        for system in ("transfer", "light"):
            yield [
                f"{measure.upper()} of `{system}`",
                *figures.where(system=system).by_corpus(measure),
            ]


def unsupervised(figures: Figures) -> Cells:
    yield ["Sentence F1", *figures.each("corpus"), "Mean"]
    for condition, system, title in [
        ("parts", "right_branching", "Right-branching"),
        ("parts", "left_branching", "Left-branching"),
        ("parts", "marks", "Punctuation and branching alone"),
        ("parts", "cues", "All the cues, with no grammar"),
        ("whole", "unsupervised", "**`unsupervised`**"),
        ("whole", "unsupervised, priors off", "Its grammar alone, once trained"),
        ("unpunctuated", "unsupervised", "Trained and run without punctuation"),
    ]:
        yield [title, *figures.where(condition=condition, system=system).by_corpus("sentence_f1")]


def unsupervised_heads(figures: Figures) -> Cells:
    yield ["DAS", *figures.each("corpus"), "Mean"]
    for system in ("unsupervised", "dmv", "next_word", "previous_word"):
        yield [f"`{system}`", *figures.where(system=system).by_corpus("das")]
