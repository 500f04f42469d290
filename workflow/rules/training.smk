def names_of(ensembles):
    names = [name for name, system in plan.systems.items() if bool(system.ensemble) == ensembles]
    return "|".join(map(re.escape, names)) or "(?!)"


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
    if system.teacher:
        files["teacher"] = MODEL.format(experiment=system.teacher, seed=wildcards.seed)
    return files


def get_training_settings(wildcards):
    return {
        "name": wildcards.experiment,
        "experiment": asdict(plan.systems[wildcards.experiment].settings),
        "seed": int(wildcards.seed),
        "code": settings.language,
        "device": settings.device,
    }


def get_members(wildcards):
    members, first = plan.systems[wildcards.experiment].ensemble, int(wildcards.seed)
    return expand(MODEL, experiment=members.of, seed=range(first, first + members.size))


def get_ensemble_settings(wildcards):
    return {"parsing": asdict(plan.systems[wildcards.experiment].settings.parsing)}


rule train:
    input:
        unpack(get_training_inputs),
    output:
        model=directory(MODEL),
        checkpoints=directory(CHECKPOINTS),
        metrics=OUT + "metrics/{experiment}/{seed}.parquet",
    log:
        log_of("train/{experiment}/{seed}"),
    params:
        stage=stage("train", get_training_settings),
        files=get_files_and_threads,
    threads: get_threads
    wildcard_constraints:
        experiment=names_of(ensembles=False),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule ensemble:
    input:
        members=get_members,
    output:
        model=directory(MODEL),
    log:
        log_of("ensemble/{experiment}/{seed}"),
    params:
        stage=stage("ensemble", get_ensemble_settings),
        files=get_files,
    wildcard_constraints:
        experiment=names_of(ensembles=True),
    conda:
        MODEL_ENV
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
    conda:
        MODEL_ENV
    shell:
        STAGE
