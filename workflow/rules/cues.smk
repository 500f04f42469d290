rule cue_views:
    input:
        treebank=lambda wildcards: list(map(str, plan.sources[wildcards.treebank].files)),
    output:
        views=artifact("sources/{treebank}"),
    log:
        log_of("cue_views/{treebank}"),
    params:
        stage=stage("cues.views", get_view_settings),
        job=get_parallel_job,
    threads: 1
    resources:
        **needs(3000, 15, gpu=True),
    conda:
        VISION_ENV
    shell:
        STAGE


rule cue_fit:
    input:
        views=SOURCE_VIEWS,
    output:
        network=CUE_NETWORK,
    log:
        log_of("cue_fit/{evidence}-{number}"),
    params:
        stage=stage("cues.fit", get_fit_settings),
        job=get_job,
    threads: 1
    resources:
        **needs(6000, 90),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule cue_bundle:
    input:
        networks=FITTED,
        views=SOURCE_VIEWS,
    output:
        folder=directory(CUE_NETWORKS),
    log:
        log_of("cue_bundle"),
    params:
        stage=stage("cues.bundle", get_bundle_settings),
        job=get_job,
    threads: 1
    resources:
        **needs(3000, 15),
    conda:
        VISION_ENV
    shell:
        STAGE
