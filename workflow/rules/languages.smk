rule language_run:
    """Run the preset text on a treebank."""
    input:
        treebank=lambda wildcards: list(map(str, plan.corpora[wildcards.corpus].files)),
    output:
        scores=LANGUAGE_RUN,
    log:
        log_of("language_run/{corpus}/{condition}"),
    params:
        stage=stage("runner.languages:run_on_treebank", get_language_settings),
        job=job(get_language_places),
    threads: 1
    resources:
        **needs(4000, 120, gpu=True),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule language_scores:
    """Join the treebanks' scores."""
    input:
        runs=LANGUAGE_RUNS,
    output:
        scores=LANGUAGES,
    log:
        log_of("language_scores"),
    params:
        stage=stage("runner.languages:gather"),
        job=job(),
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule small_language_run:
    """Run the preset text on a small language."""
    input:
        treebank=lambda wildcards: list(map(str, plan.small_targets[wildcards.corpus].files)),
    output:
        scores=SMALL_LANGUAGE_RUN,
    log:
        log_of("small_language_run/{corpus}/{condition}"),
    params:
        stage=stage("runner.small_languages:run_on_small_language", get_small_language_settings),
        job=job(get_small_language_places),
    threads: 1
    resources:
        **needs(4000, 120, gpu=True),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule small_language_scores:
    """Join the small languages' scores."""
    input:
        runs=SMALL_LANGUAGE_RUNS,
    output:
        scores=SMALL_LANGUAGES,
    log:
        log_of("small_language_scores"),
    params:
        stage=stage("runner.languages:gather"),
        job=job(),
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE
