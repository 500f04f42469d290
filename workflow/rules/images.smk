rule embed:
    output:
        vectors=artifact("image_shards/{shard}"),
    log:
        log_of("embed/{shard}"),
    params:
        stage=stage("images.embed", get_embed_settings),
        job=get_parallel_job,
        # As inputs, so many files would make the DAG slow, and a name could read as a wildcard.
        photographs=lambda wildcards: stamp(plan.photographs, SHARDS[wildcards.shard]),
    threads: 1
    resources:
        **needs(2500, get_embed_minutes, gpu=True),
    conda:
        VISION_ENV
    shell:
        STAGE


rule prompts:
    input:
        inventory=list(map(str, plan.inventory)),
    output:
        prompts=artifact("prompts"),
    log:
        log_of("prompts"),
    params:
        stage=stage("images.prompts", lambda wildcards: ENCODER),
        job=get_parallel_job,
    threads: 1
    resources:
        **needs(2500, 30, gpu=True),
    conda:
        VISION_ENV
    shell:
        STAGE


rule images:
    input:
        captions=lambda wildcards: str(plan.given(f"{wildcards.split}_captions")),
        shards=[artifact(f"image_shards/{shard}") for shard in SHARDS],
    output:
        images=artifact("images/{split}"),
        skipped=artifact("skipped/{split}"),
    log:
        log_of("images/{split}"),
    params:
        stage=stage("images.images", lambda wildcards: {"columns": COLUMNS, "model": settings.vision.model}),
        job=get_job,
    threads: 1
    resources:
        **needs(2000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule label:
    input:
        images=artifact("images/{split}"),
        inventory=list(map(str, plan.inventory)),
        prompts=artifact("prompts"),
    output:
        labels=artifact("labels/{split}"),
    log:
        log_of("label/{split}"),
    params:
        stage=stage("images.label"),
        job=get_job,
    threads: 1
    resources:
        **needs(1000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule features:
    input:
        unpack(get_features_inputs),
    output:
        images=artifact("features"),
    log:
        log_of("features"),
    params:
        stage=stage("images.features", lambda wildcards: {"columns": COLUMNS}),
        job=get_job,
    threads: 1
    resources:
        **needs(2000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE
