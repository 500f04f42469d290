rule language_run:
    input:
        treebank=lambda wildcards: list(map(str, plan.corpora[wildcards.corpus].files)),
    output:
        scores=LANGUAGE_RUN,
    log:
        log_of("language_run/{corpus}/{condition}"),
    params:
        stage=stage("languages.one", get_language_settings),
        job=get_language_job,
        # The inner run decides what to build again, so any change to the package starts it.
        package=lambda wildcards: digest(PACKAGE),
    threads: 1
    resources:
        **needs(4000, 120, gpu=True),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule language_scores:
    input:
        runs=LANGUAGE_RUNS,
    output:
        scores=LANGUAGES,
    log:
        log_of("language_scores"),
    params:
        stage=stage("languages.gather"),
        job=get_job,
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE
