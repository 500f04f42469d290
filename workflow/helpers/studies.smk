from pipeline_pkg.studies import gathering, languages
from pipeline_pkg.studies.catalogue import STUDIES

LANGUAGES, SMALL_LANGUAGES = f"{OUT}languages.parquet", f"{OUT}small_languages.parquet"
PUBLISHED = f"{OUT}published"
STUDY = f"{PUBLISHED}/studies/{{study}}.parquet"
ALL_TABLES = expand(f"{PUBLISHED}/{{table}}.md", table=TABLES)
OF_THE_MACHINE = {"device": True, "gpus": True, "gpu_partition": True, "encoder": {"model"}}


def wanted_studies():
    """Reading every run takes a minute, so only those of the tables that are asked for are read."""
    if "published" not in settings.families:
        return []
    if not settings.data.folder:
        raise InputError("The published tables are built from a data folder. Add --config data=DIR.")
    named = [Path(target).stem for target in asked(TABLES, "published")]
    if not (named and set(named) <= {*TABLES, *STUDIES}):
        return list(STUDIES)
    return list(dict.fromkeys(study for name in named for study in (TABLES[name].studies if name in TABLES else [name])))


def prepared(parent, run):
    """Return the config of a run's module. A job on a cluster needs only its own run."""
    prefix = run.rule_prefix(parent)
    if not (run.config and (workflow.is_main_process or any(prefix in word for word in sys.argv))):
        return None
    if workflow.is_main_process:
        run.write_files(parent)
    shared = OF_THE_MACHINE | ({"data": {"folder"}, "download": True} if parent == PUBLISHED else dict.fromkeys(["seeds", "encoder", "corpus", "transfer", "recipes"], True))
    return {"plan": run.plan(parent, settings.model_dump(mode="json", include=shared)), "logs": f"{LOGS}/{Path(parent).name}/{run.name}"}


try:
    STUDIED = {name: list(STUDIES[name].runs(Path(settings.data.folder).expanduser())) for name in wanted_studies()}
    # The inner runs, by the folder that they are in
    INNER = {
        f"{OUT}languages": list(languages.large_runs(plan)),
        f"{OUT}small_languages": list(languages.small_runs(plan)),
        PUBLISHED: [run for runs in STUDIED.values() for run in runs],
    }
    MODULES_OF_RUNS = {run.rule_prefix(parent): found for parent, runs in INNER.items() for run in runs if (found := prepared(parent, run))}
except InputError as error:
    staleness.refuse(Path(settings.out), error)
SCORED = {f"{Path(parent).name}/{run.name}": (parent, run) for parent, runs in INNER.items() for run in runs if run.scorer}


def figures_in(parent):
    return [run.figures(parent) for run in INNER[parent]]


def get_scorer_inputs(wildcards):
    parent, run = SCORED[wildcards.run]
    return run.scorer_inputs(parent)


def get_scorer_stage(wildcards):
    scorer = SCORED[wildcards.run][1].scorer
    return stage(scorer.stage, lambda wildcards: dict(scorer.settings))(wildcards)


def get_study_settings(wildcards):
    runs = [gathering.described(run, Path(settings.data.folder).expanduser()) for run in STUDIED[wildcards.study]]
    return {"study": wildcards.study, "commit": gathering.commit(), "runs": runs}
