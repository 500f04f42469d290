import json
import os
import re
import shlex
import sys
import time
from dataclasses import asdict
from pathlib import Path

import pipeline_pkg
from pipeline_pkg.cli.workflow.gpus import has_driver, torch_has_gpu
from pipeline_pkg.cli.workflow.summary import closing, failures
from pipeline_pkg.config import inputs
from pipeline_pkg.config.loading import load_preset, with_changes
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.config.sources import fingerprint, modules_of
from pipeline_pkg.artifacts.files import digest
from pipeline_pkg.models.kinds import LIGHT, ORACLE, MODULES
from pipeline_pkg.evaluation.protocols import Protocol
from pipeline_pkg.artifacts.networks import read_description
from pipeline_pkg.demo.corpus import NOTICE
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.priors.catalogue import tables_for
from pipeline_pkg.formats.grounding.photographs import list_photographs, shards_of, stamp

try:
    # Snakemake's own merge, in `config`, would let a recipe win over a user's key.
    given = workflow.config_settings
    plan = Plan(with_changes(load_preset("demo", *map(Path, given.configfiles)), dict(given.config)))
    photographs = list_photographs(plan.photographs) if plan.photographs else []
except InputError as error:
    print(f"groundgram: error: {error}", file=sys.stderr)
    sys.exit(1)
settings = plan.config

PACKAGE = Path(pipeline_pkg.__file__).parent
STARTED = time.time()
OUT = "" if settings.out == "." else f"{Path(settings.out)}/"
SCORES = f"{OUT}scores.parquet"
REPORT = f"{OUT}report/index.html"
CORPUS = f"{OUT}corpus.conllu"
REVIEW = f"{OUT}artifacts/review.conllu"
BUNDLE = f"{OUT}bundle"
MINIMALIST = f"{OUT}minimalist.parquet"
METRICS = f"{OUT}metrics/{{experiment}}/{{seed}}.parquet"
MODEL = f"{OUT}models/{{experiment}}/{{seed}}"
TRAINED = f"{OUT}trained/{{experiment}}/{{seed}}"
CHECKPOINTS = f"{OUT}checkpoints/{{experiment}}/{{seed}}"
PARSES = f"{OUT}parses/{{experiment}}/{{seed}}/{{split}}.{{decoder}}.priors-{{priors}}.parquet"
COLUMNS = settings.data.columns.model_dump()
PROTOCOL = Protocol(settings.evaluation.protocol, settings.evaluation.max_words)
TEXT_ENV = f"{workflow.basedir}/envs/text.yaml"
MODEL_ENV = f"{workflow.basedir}/envs/model.yaml"
VISION_ENV = f"{workflow.basedir}/envs/vision.yaml"
if settings.device == "cuda":
    MODEL_ENV = VISION_ENV = f"{workflow.basedir}/envs/cuda.yaml"
    # conda offers CUDA builds only where it finds a driver, and a login node has none.
    os.environ.setdefault("CONDA_OVERRIDE_CUDA", "12.9")

USES_CONDA = any(m.name == "CONDA" for m in workflow.deployment_settings.deployment_method)
LAUNCHER = shlex.join(
    [
        "python" if USES_CONDA else sys.executable,
        f"{workflow.basedir}/workflow/scripts/run_stage.py",
        str(PACKAGE.parent),
    ]
)
STAGE = "exec {params.job[launcher]} {params.stage[name]} {log:q} {params.stage[settings]:q} {params.job[files]:q}"


wildcard_constraints:
    # `validation` is the dev captions without their gold files, for choosing a checkpoint.
    split="train|dev|test|validation",
    seed=r"\d+",
    experiment=r"[^/]+",
    decoder="viterbi|mbr|joint",
    priors="on|off",
    reader=r"[^/]+",
    shards=r"\d+",
    ratings="rated|unrated",
    dimensions=r"\d+",
    size=r"\d+",


def names_of(is_chosen):
    names = [name for name, system in plan.systems.items() if is_chosen(system)]
    return "|".join(map(re.escape, names)) or "(?!)"


def artifact(name):
    return f"{OUT}artifacts/{name}.parquet"


def log_of(name):
    return f"{OUT}logs/{name}.log"


def stage(name, get_settings=lambda wildcards: {}):
    """Declare a rule's function and settings. A change to either, or to its code, reruns it."""
    reads_text = "pipeline_pkg.formats.text" in modules_of(f"pipeline_pkg.stages.{name}")
    shared = {"encoding": settings.data.encoding} if reads_text else {}
    return lambda wildcards: {
        "name": name,
        "settings": json.dumps(get_settings(wildcards) | shared),
        "code": fingerprint(f"pipeline_pkg.stages.{name}"),
    }


def get_job(wildcards, input, output):
    """Snakemake tracks no parameter that reads `input`, so moving the installation reruns nothing."""
    return job_of(input, output)


def get_parallel_job(wildcards, input, output, threads):
    return job_of(input, output, **counts_of(threads))


def counts_of(threads):
    return {"threads": threads} | ({"gpus": settings.gpus} if settings.device != "cpu" and is_local() else {})


def job_of(input, output, **untracked):
    files = {name: value for name, value in [*input.items(), *output.items()] if value != []}
    return {"launcher": LAUNCHER, "files": json.dumps(files | untracked)}


def source(split, kind=None):
    """Return a user's file, or no file at all when its key is null."""
    return str(plan.file(f"{side_of(split)}_{kind}" if kind else split) or "") or []


def side_of(split):
    return {"validation": "dev", "whole": "train"}.get(split, split)


def gold_of(split):
    return gold_files_of(split)[:1] and artifact(f"gold/{split}")


def gold_files_of(split):
    """Return the gold over the words, and over every token."""
    has_gold = split in ("dev", "test") and plan.has_gold(split)
    return [artifact(f"gold/{split}"), artifact(f"gold/whole/{split}")] if has_gold else []


def corpus_of(split, experiment, corrected=True):
    """A grammar is trained under cues that have seen no example, so that examples retrain none."""
    reader = reader_of(experiment) if corrected else plan.readers.of(experiment)
    names = ["tokens", "concreteness", "spans"] + [f"cues/{reader}"] * bool(reader)
    names += ["shared_phrases"] * plan.reads_shared_phrases(experiment)
    return [artifact(f"{name}/{split}") for name in names]


def parses_of(run):
    return PARSES.format_map(run._asdict() | {"priors": "on" if run.priors else "off"})


def get_final_outputs():
    chosen = [f"{OUT}chosen/{name}" for name in plan.compared_by_agreement()]
    models = expand(MODEL, experiment=plan.with_models(), seed=settings.seeds)
    others = [CUE_NETWORKS] * bool(plan.sources) + [CORPUS] * bool(plan.text and plan.with_models())
    others += [BUNDLE] * bool("bundle" in settings.families and plan.experiments)
    others += [REVIEW] * plan.is_labelled
    others += [LEXICON] * settings.minimalist.from_text
    return [REPORT, *models, *map(parses_of, plan.runs()), *chosen, *others]


def is_new(file):
    return Path(file).is_file() and Path(file).stat().st_mtime >= STARTED


def print_results():
    if is_new(REPORT):
        print(closing(plan, Path(settings.out)), end="", flush=True)


def print_failures():
    print("", failures(Path(f"{OUT}logs"), STARTED), "", sep="\n", file=sys.stderr, flush=True)
