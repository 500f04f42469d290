rule cue_views:
    """Vary and encode a source."""
    input:
        treebank=lambda wildcards: list(map(str, ALL_SOURCES[wildcards.treebank].files)),
        **TEXT_ENCODER_FILES,
    output:
        views=artifact("sources/{treebank}"),
    log:
        log_of("cue_views/{treebank}"),
    params:
        stage=stage("parser.stages.pretraining:make_views", get_view_settings),
        job=job(parallel=True),
    threads: 1
    resources:
        **needs(3000, 15, gpu=True),
    conda:
        VISION_ENV
    shell:
        STAGE


rule cue_fit:
    """Pretrain one network."""
    input:
        views=SOURCE_VIEWS,
    output:
        network=directory(CUE_NETWORK),
    log:
        log_of("cue_fit/{evidence}-{number}"),
    params:
        stage=stage("parser.stages.pretraining:fit_network", get_fit_settings),
        job=job(),
    threads: 1
    resources:
        **needs(6000, 90),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule cue_evidence:
    """Parse and align a source's translations and glosses."""
    input:
        treebank=lambda wildcards: list(map(str, plan.small_sources[wildcards.treebank].files)),
        views=artifact("sources/{treebank}"),
        translator=TRANSLATOR,
        **TEXT_ENCODER_FILES,
    output:
        evidence=artifact("source_evidence/{treebank}"),
    log:
        log_of("cue_evidence/{treebank}"),
    params:
        stage=stage("parser.stages.pretraining:align_source", get_evidence_settings),
        job=job(),
    threads: 1
    resources:
        **needs(3000, 15, gpu=True),
    conda:
        VISION_ENV
    shell:
        STAGE


rule cue_further:
    """Train one network further, with translations and glosses."""
    input:
        first=CUE_NETWORK,
        views=ALL_VIEWS,
        evidence=SOURCE_EVIDENCE,
    output:
        network=directory(FURTHER_NETWORK),
    log:
        log_of("cue_further/{evidence}-{number}"),
    params:
        stage=stage("parser.stages.pretraining:fit_further", get_further_settings),
        job=job(),
    threads: 1
    resources:
        **needs(8000, 90),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule cue_bundle:
    """Gather and calibrate the networks."""
    input:
        networks=FITTED,
        views=ALL_VIEWS,
        evidence=SOURCE_EVIDENCE,
        translator=TRANSLATOR,
        **TEXT_ENCODER_FILES,
    output:
        folder=directory(CUE_NETWORKS),
    log:
        log_of("cue_bundle"),
    params:
        stage=stage("parser.stages.bundling:bundle", get_bundle_settings),
        job=job(),
    threads: 1
    resources:
        **needs(3000, 15),
    conda:
        VISION_ENV
    shell:
        STAGE
