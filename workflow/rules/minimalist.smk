RESULT = OUT + "minimalist/{part}.{kind}.parquet"
CURVES = OUT + "minimalist/curves.parquet"
LEARNT = OUT + "minimalist/{part}.mg"
PARTS = {1: ["recovery"], 2: ["movement"], 3: ["np", "dp", "refined"], 4: ["compactness"]}


def minimalist_artifacts():
    return {"minimalist": MINIMALIST, "curves": CURVES} if "minimalist" in settings.families else {}


def results_of(part):
    return {kind: RESULT.format(part=part, kind=kind) for kind in ("figures", "curves")}


def all_results(kind):
    numbers = sorted(settings.minimalist.experiments)
    return [results_of(part)[kind] for number in numbers for part in PARTS[number]]


def example(name):
    return str(PACKAGE / f"minimalist/lexicons/{name}.mg")


def get_sampling_settings(wildcards):
    return {"seed": settings.seeds[0], "alpha": settings.minimalist.alpha}


def get_treebank_pin(wildcards):
    pins = [settings.download.treebank[wildcards.split].model_dump()]
    return {"kind": "treebank", "url": settings.download.treebank_url, "pins": pins, "cache": OUT + "data/upstream"}


rule mg_download:
    output:
        target=OUT + "data/partut/{split}.conllu",
    log:
        log_of("mg_download/{split}"),
    params:
        stage=stage("download", get_treebank_pin),
        files=get_files,
    threads: 1
    resources:
        **needs(500, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule mg_treebank:
    input:
        conllu=lambda wildcards: str(plan.treebank[wildcards.split]),
    output:
        trees=artifact("treebank/{split}"),
    log:
        log_of("mg_treebank/{split}"),
    params:
        stage=stage("mg_treebank"),
        files=get_files,
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule mg_recovery:
    input:
        lexicon=example("recursive"),
    output:
        **results_of("recovery"),
        learnt=LEARNT.format(part="recovery"),
    log:
        log_of("mg_recovery"),
    params:
        stage=stage("mg_recovery", get_sampling_settings),
        files=get_files,
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule mg_movement:
    input:
        source=example("questions"),
        lexicon=example("movement"),
    output:
        **results_of("movement"),
        learnt=LEARNT.format(part="movement"),
    log:
        log_of("mg_movement"),
    params:
        stage=stage("mg_movement", get_sampling_settings),
        files=get_files,
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule mg_dependencies:
    input:
        **{split: artifact(f"treebank/{split}") for split in ("train", "dev", "test")},
    output:
        **results_of("{part}"),
        learnt=LEARNT,
    log:
        log_of("mg_dependencies/{part}"),
    params:
        stage=stage("mg_dependencies", lambda wildcards: {"grammar": wildcards.part, "alpha": settings.minimalist.alpha}),
        files=get_files,
    wildcard_constraints:
        part="|".join(PARTS[3]),
    priority: 1
    threads: 1
    resources:
        **needs(2000, 20),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule mg_compactness:
    input:
        train=artifact("treebank/train"),
        test=artifact("treebank/test"),
    output:
        **results_of("compactness"),
    log:
        log_of("mg_compactness"),
    params:
        stage=stage("mg_compactness", lambda wildcards: {"alpha": settings.minimalist.alpha}),
        files=get_files,
    threads: 1
    resources:
        **needs(1000, 5),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule mg_gather:
    input:
        figures=all_results("figures"),
        curves=all_results("curves"),
    output:
        all_figures=MINIMALIST,
        all_curves=CURVES,
    log:
        log_of("mg_gather"),
    params:
        stage=stage("mg_gather"),
        files=get_files,
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE
