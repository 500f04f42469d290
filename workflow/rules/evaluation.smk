rule parse:
    input:
        model=TRAINED,
        corpus=lambda wildcards: corpus_of(wildcards.split, wildcards.experiment),
    output:
        parses=PARSES,
    log:
        log_of("parse/{experiment}/{seed}/{split}.{decoder}.priors-{priors}"),
    params:
        stage=stage("evaluation.parse", get_parse_settings),
        job=get_parallel_job,
    threads: get_parse_threads
    wildcard_constraints:
        experiment=names_of(lambda system: system.kind != ORACLE),
    resources:
        **needs(3000, 30, gpu=True),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule oracle:
    input:
        gold=artifact("gold/{split}"),
    output:
        parses=PARSES,
    log:
        log_of("oracle/{experiment}/{seed}/{split}.{decoder}.priors-{priors}"),
    params:
        stage=stage("evaluation.oracle"),
        job=get_job,
    wildcard_constraints:
        experiment=names_of(lambda system: system.kind == ORACLE),
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule evaluate:
    input:
        **{split: gold_files_of(split) for split in settings.splits},
        parses=[parses_of(run) for run in SCORED_RUNS],
    output:
        scores=SCORES,
    log:
        log_of("evaluate"),
    params:
        stage=stage("evaluation.evaluate", get_evaluate_settings),
        job=get_job,
    threads: 1
    resources:
        **needs(1000, 15),
    conda:
        TEXT_ENV
    shell:
        STAGE
