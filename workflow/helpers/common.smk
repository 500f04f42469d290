import json
import os
import re
import shlex
import sys
import time
from dataclasses import asdict
from functools import cache
from pathlib import Path

import pipeline_pkg
from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import digest, digest_of
from pipeline_pkg.base.gpus import has_driver, torch_has_gpu, why_no_gpu
from pipeline_pkg.config import inputs
from pipeline_pkg.config.loading import from_snakemake, layered, load_preset, portable, read_layer
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.config.reading import as_read
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.grammar.kinds import LIGHT, MODULES, ORACLE, TRANSFER
from pipeline_pkg.grammar.priors.catalogue import tables_for
from pipeline_pkg.io.grounding.photographs import list_photographs, shards_of
from pipeline_pkg.io.text import decoding_as
from pipeline_pkg.runner import forks, staleness
from pipeline_pkg.runner.fingerprint import fingerprint, modules_of
from pipeline_pkg.runner.records import SCRATCH, Records
from pipeline_pkg.runner.summary import closing, failures
from pipeline_pkg.runner.targets import asked
from pipeline_pkg.studies.tables.catalogue import TABLES, cost_of
from pipeline_pkg.text.demo.corpus import NOTICE
from pipeline_pkg.tokenise.words import NEUTRAL, Tokeniser
from pipeline_pkg.treebank import lessons

IS_INNER = isinstance(config.get("plan"), Plan)


def users_plan():
    """Snakemake's own merge, in `config`, would let a recipe win over a user's key."""
    given = workflow.config_settings
    layers = [*(read_layer(Path(file)) for file in given.configfiles), from_snakemake(given.config)]
    layers += [{"families": ["published"]}] * bool(asked(TABLES, "published"))
    return Plan(layered(load_preset("demo"), *layers))


try:
    plan = config["plan"] if IS_INNER else users_plan()
    photographs = list_photographs(plan.photographs) if plan.photographs else []
except InputError as error:
    staleness.refuse(Path(), error)

settings = plan.config
records = Records(Path(settings.out))
if workflow.is_main_process:
    staleness.install(records, IS_INNER)

PACKAGE = Path(pipeline_pkg.__file__).parent
STARTED = time.time()
OUT = "" if settings.out == "." else f"{Path(settings.out)}/"
LOGS = config["logs"] if IS_INNER else f"{OUT}logs"
SCORES = f"{OUT}scores.parquet"
REPORT = f"{OUT}report/index.html"
CORPUS = f"{OUT}corpus.conllu"
CORPUS_NOTES = f"{OUT}artifacts/corpus.txt"
REVIEW = f"{OUT}artifacts/review.conllu"
BUNDLE = f"{OUT}bundle"
MINIMALIST = f"{OUT}minimalist.parquet"
METRICS = f"{OUT}metrics/{{experiment}}/{{seed}}.parquet"
MODEL = f"{OUT}models/{{experiment}}/{{seed}}"
TRAINED = f"{OUT}trained/{{experiment}}/{{seed}}"
CHECKPOINTS = f"{OUT}checkpoints/{{experiment}}/{{seed}}"
FETCHED = f"{OUT}artifacts/fetched/{{pretrained}}.txt"
PARSES = f"{OUT}parses/{{experiment}}/{{seed}}/{{split}}.{{decoder}}.priors-{{priors}}.parquet"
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
STAGE = "exec {params.job[launcher]} {params.stage:q} {log:q} {params.job[files]:q}"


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


LANGUAGE = [] if settings.language == NEUTRAL else artifact("language")


def log_of(name):
    return f"{LOGS}/{name}.log"


def stage(name, get_settings=lambda wildcards: {}):
    """Declare a rule's function and settings. A change to either, or to its code, reruns it."""
    code = f"pipeline_pkg.{name.partition(':')[0]}"
    shared = {"encoding": settings.data.encoding} if "pipeline_pkg.io.text" in modules_of(code) else {}
    uses_torch = "pipeline_pkg.base.hardware" in modules_of(code)
    return lambda wildcards: json.dumps({"name": name, "settings": get_settings(wildcards) | shared, "code": fingerprint(code), "uses_torch": uses_torch})


def job(get_others=lambda wildcards: {}, parallel=False, watched=()):
    """Declare what else a rule is told, such as paths and counts, of which a change reruns nothing.

    `watched` are files of the user's that it keeps up. It is rerun when one of them changes.
    """

    def describe(wildcards, input, output, threads, resources):
        machine = {"device": settings.device, "gpus": settings.gpus * is_local()} if resources.get("gpu") else {}
        machine |= {"threads": threads} if parallel else {}
        files = {
            "out": settings.out,
            "inputs": {name: value for name, value in input.items() if value != []},
            "outputs": {name: value for name, value in output.items() if value != []},
            "watched": watched,
            "others": get_others(wildcards) | machine,
            "is_remote": not is_local(),
            "code": list(map(str, plan.code)),
            "server": forks.address() if may_fork() and not resources.get("gpu") else None,
        }
        return {"launcher": LAUNCHER, "files": json.dumps(files)}

    return describe


def pretrained(key, model):
    """Return the settings and the inputs of a rule that reads a pretrained model.

    A folder is an input, so that what it holds decides. A name is a setting, and is fetched first.
    """
    if not model:
        return {key: model}, {}
    if Path(model).is_dir():
        return {}, {key: model}
    return {key: model}, {"fetched": ancient(FETCHED.format(pretrained=key))}


def source(split, kind=None):
    """Return a user's file, or no file at all when its key is null."""
    return str(plan.file(f"{side_of(split)}_{kind}" if kind else split) or "") or []


def side_of(split):
    return {"validation": "dev", "whole": "train"}.get(split, split)


def gold_of(split):
    return artifact(f"gold/{split}") if split in ("dev", "test") and plan.has_gold(split) else []


def corpus_of(split, experiment, corrected=True):
    """A grammar is trained under a parser that has seen no example, so that examples retrain none."""
    reader = reader_of(experiment) if corrected else plan.readers.of(experiment)
    reads = plan.grounding_of(experiment)
    names = ["tokens"] + ["concreteness"] * reads["ratings"] + ["spans"] * reads["frames"]
    return [artifact(f"{name}/{split}") for name in names + [f"cues/{reader}"] * bool(reader)]


def parses_of(run):
    return PARSES.format_map(run._asdict() | {"priors": "on" if run.priors else "off"})


def get_final_outputs():
    if settings.families == ["published"]:
        return ALL_TABLES
    chosen = [f"{OUT}chosen/{name}" for name in plan.compared_by_agreement()]
    models = expand(MODEL, experiment=plan.with_models(), seed=settings.seeds)
    others = [CUE_NETWORKS] * bool(plan.sources) + [CORPUS_NOTES] * bool(plan.text and plan.with_models())
    others += [BUNDLE] * bool("bundle" in settings.families and plan.experiments)
    others += ALL_TABLES * ("published" in settings.families)
    others += [REVIEW] * plan.is_labelled
    others += [LEXICON] * settings.minimalist.from_text
    return [REPORT, *models, *map(parses_of, plan.runs()), *chosen, *others]


def is_new(file):
    return Path(file).is_file() and Path(file).stat().st_mtime >= STARTED


def print_results():
    if is_new(REPORT):
        print(closing(plan, Path(settings.out)), end="", flush=True)


def print_failures():
    print("", failures(Path(LOGS), STARTED), "", sep="\n", file=sys.stderr, flush=True)
