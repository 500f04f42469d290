rule train:
    """Train one experiment and seed."""
    input:
        unpack(get_training_inputs),
    output:
        model=directory(TRAINED),
        checkpoints=directory(CHECKPOINTS),
        metrics=METRICS,
    log:
        log_of("train/{experiment}/{seed}"),
    params:
        stage=stage("grammar.stages.train:train", get_training_settings),
        job=job(lambda wildcards: {"unfinished": CHECKPOINTS.format_map(wildcards) + ".unfinished"}, parallel=True),
    threads: get_threads
    wildcard_constraints:
        experiment=names_of(lambda system: not system.ensemble and system.kind not in (ORACLE, LIGHT)),
    resources:
        **needs(3000, get_training_minutes, gpu=True),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule ensemble:
    """Gather seeds into one model."""
    localrule: True
    input:
        members=get_members,
    output:
        model=directory(TRAINED),
    log:
        log_of("ensemble/{experiment}/{seed}"),
    params:
        stage=stage("grammar.stages.trained:gather_members", lambda wildcards: UNPUBLISHED),
        job=job(),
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
    """Give a model its default decoder and its card."""
    localrule: True
    input:
        unpack(get_published),
    output:
        model=directory(MODEL),
    log:
        log_of("publish/{experiment}/{seed}"),
    params:
        stage=stage("models.publish:publish", get_publish_settings),
        job=job(),
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule agreement:
    """Choose among seeds."""
    input:
        models=expand(MODEL, seed=settings.seeds, allow_missing=True),
        checkpoints=expand(CHECKPOINTS, seed=settings.seeds, allow_missing=True),
        dev=lambda wildcards: corpus_of("dev", wildcards.experiment),
        gold=gold_of("dev"),
    output:
        candidates=f"{OUT}agreement/{{experiment}}.parquet",
        chosen=directory(f"{OUT}chosen/{{experiment}}"),
    log:
        log_of("agreement/{experiment}"),
    params:
        stage=stage("grammar.stages.trained:choose", get_agreement_settings),
        job=job(parallel=True),
    threads: get_threads
    resources:
        **needs(3000, 60, gpu=True),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule bundle:
    """Pack the bundled model."""
    input:
        unpack(get_bundled_inputs),
        scores=SCORES,
        tokens=artifact("tokens/train"),
    output:
        folder=directory(BUNDLE),
    log:
        log_of("bundle"),
    params:
        stage=stage("models.bundle:bundle", get_bundled_settings),
        job=job(),
    threads: 1
    resources:
        **needs(1000, 5),
    conda:
        MODEL_ENV
    shell:
        STAGE
