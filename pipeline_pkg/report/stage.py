"""The stage that writes the report."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.report import accuracy, grammars, grounding
from pipeline_pkg.report.calibration import calibration
from pipeline_pkg.report.language import language
from pipeline_pkg.report.languages import languages, small_languages
from pipeline_pkg.report.minimalist import minimalist_sections
from pipeline_pkg.report.page import Section, write_report
from pipeline_pkg.report.progress import progress
from pipeline_pkg.report.provenance import provenance
from pipeline_pkg.report.sketch import sketch
from pipeline_pkg.report.study import Study
from pipeline_pkg.report.summary import summarise
from pipeline_pkg.report.suspects import suspects
from pipeline_pkg.report.sweep import sweep
from pipeline_pkg.report.translations import translations

log = logging.getLogger(__name__)


def report(
    settings: dict[str, Any],
    systems: dict[str, Any],
    names: list[str],
    notices: list[str],
    seen: dict[str, str],
    index: Path,
    tables: Path,
    figures: Path,
    summary: Path,
    logs: Path,
    is_mscoco: bool = False,
    artifacts: Sequence[Path] = (),
    data: Sequence[Path] = (),
    photographs: Path | None = None,
    template: str = "",
) -> None:
    """Write it. `names` says what each of the `artifacts` is, and `data` lists the inputs.

    `template` is a digest of the page's, so that a change to it writes the report again.
    """
    files = dict(zip(names, artifacts, strict=True))
    sections: list[Section] = []
    closing: list[str] = []
    if systems:
        scoring = settings["evaluation"]
        study = Study(
            systems,
            settings["seeds"],
            settings["splits"],
            files,
            photographs,
            Protocol(scoring["protocol"], scoring["max_words"]),
            bool(settings["data"]["text"]),
            is_mscoco,
        )
        if "corpus" in files:
            notices = notices + files["corpus"].read_text("utf-8").splitlines()[1:]
        closing = [*notices, *summarise(study)]
        sections += _caption_sections(study, notices)
    if "languages" in files:
        sections.append(Section("Languages", languages(files["languages"], seen)))
    if "small_languages" in files:
        sections.append(Section("Small languages", small_languages(files["small_languages"], seen)))
    if "minimalist" in files:
        sections += minimalist_sections(files)
    sections.append(Section("Provenance", provenance(settings, data, logs)))
    write_report(index, tables, figures, sections)
    write_lines(summary, closing)
    log.info("Wrote %s", index)


def _caption_sections(study: Study, notices: list[str]) -> Iterator[Section]:
    yield Section("The language", language(study))
    yield Section("Your corrections", [*progress(study), *suspects(study)])
    yield Section("Grammar sketch", sketch(study))
    yield Section("Translations and glosses", translations(study))
    yield Section("Scores", [*notices, *accuracy.scores(study)])
    yield Section("Trust", calibration(study))
    yield Section("Sweep", sweep(study))
    yield Section("Comparisons", accuracy.comparisons(study))
    yield Section("Sentences", () if study.is_text else grounding.corpus(study))
    yield Section("Grounding", [*grounding.concreteness(study), *grounding.alignment(study)])
    yield Section("Roots", grammars.roots(study))
    yield Section("Trees", grammars.trees(study))
    yield Section("Errors", accuracy.errors(study))
    yield Section("Learning curves", grammars.curves(study))
    yield Section("Symbols", grammars.symbols(study))
