def get_threads(wildcards):
    return plan.systems[wildcards.experiment].settings.training.threads


def get_training_inputs(wildcards):
    system = plan.systems[wildcards.experiment]
    model, select = system.settings.model, system.settings.training.select
    files = {name: artifact(name) for name in ("vocabulary", "language", "ratings", "dice")}
    files["corpus"] = corpus_of("train")
    if needs_statistics(system.settings.priors):
        files["statistics"] = artifact("statistics/rated" if model.ratings else "statistics/unrated")
    if not model.grammar:
        return files
    for name in ("embeddings", "preterminals"):
        files[name] = artifact(f"{name}/{model.dimensions}d-{model.preterminals}")
    if select == "likelihood":
        files["dev"] = corpus_of("validation")
    if select == "gold_f1":
        files |= {"dev": corpus_of("dev"), "gold": gold_of("dev")}
    if system.settings.training.captions == "framed":
        files["situations"] = artifact("situations/train")
    if model.images:
        files["images"] = IMAGE_VECTORS
    if system.teacher:
        files["teacher"] = TRAINED.format(experiment=system.teacher, seed=wildcards.seed)
    return files


def get_model_source(wildcards):
    """A baseline's module is imported by name, so no stage's fingerprint covers it."""
    name = baseline_modules().get(plan.systems[wildcards.experiment].kind)
    return fingerprint(name) if name else ""


def get_training_settings(wildcards):
    system = plan.systems[wildcards.experiment]
    # Training decodes only to choose a checkpoint by gold F1.
    unused = {} if system.settings.training.select == "gold_f1" else {"parsing": {}}
    return {
        "name": wildcards.experiment,
        "experiment": asdict(system.settings) | unused,
        "teacher_priors": system.teacher and plan.systems[system.teacher].settings.parsing.priors,
        "seed": int(wildcards.seed),
        "code": settings.language,
        "source": fingerprint("pipeline_pkg.stages.train") + get_model_source(wildcards),
        "device": settings.device,
    }


def get_members(wildcards):
    members, first = plan.systems[wildcards.experiment].ensemble, int(wildcards.seed)
    return expand(TRAINED, experiment=members.of, seed=range(first, first + members.size))


def get_defaults(wildcards):
    return {"parsing": asdict(plan.systems[wildcards.experiment].settings.parsing)}


rule train:
    input:
        unpack(get_training_inputs),
    output:
        model=directory(TRAINED),
        checkpoints=directory(CHECKPOINTS),
        metrics=METRICS,
    log:
        log_of("train/{experiment}/{seed}"),
    params:
        stage=stage("train", get_training_settings),
        files=get_files_and_threads,
    threads: get_threads
    wildcard_constraints:
        experiment=names_of(lambda system: not system.ensemble and system.kind != ORACLE),
    resources:
        **needs(3000, get_training_minutes, gpu=True),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule ensemble:
    input:
        members=get_members,
    output:
        model=directory(TRAINED),
    log:
        log_of("ensemble/{experiment}/{seed}"),
    params:
        stage=stage("ensemble", lambda wildcards: {"parsing": {}}),
        files=get_files,
    wildcard_constraints:
        experiment=names_of(lambda system: system.ensemble),
    threads: 1
    resources:
        **needs(1000, 5),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule publish:
    input:
        trained=TRAINED,
    output:
        model=directory(MODEL),
    log:
        log_of("publish/{experiment}/{seed}"),
    params:
        stage=stage("publish", get_defaults),
        files=get_files,
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule agreement:
    input:
        models=expand(MODEL, seed=settings.seeds, allow_missing=True),
        checkpoints=expand(CHECKPOINTS, seed=settings.seeds, allow_missing=True),
        dev=corpus_of("dev"),
        gold=gold_of("dev"),
    output:
        candidates=OUT + "agreement/{experiment}.parquet",
        chosen=directory(OUT + "chosen/{experiment}"),
    log:
        log_of("agreement/{experiment}"),
    params:
        stage=stage("agreement", lambda wildcards: {"seeds": settings.seeds, "device": settings.device}),
        files=get_files_and_threads,
    threads: get_threads
    resources:
        **needs(3000, 60, gpu=True),
    conda:
        MODEL_ENV
    shell:
        STAGE
