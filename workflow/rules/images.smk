rule embed:
    """Encode a shard of photographs."""
    input:
        **IMAGE_ENCODER_FILES,
    output:
        vectors=artifact("image_shards/{shard}"),
    log:
        log_of("embed/{shard}"),
    params:
        stage=stage("grounding.stages.encoding:embed", get_embed_settings),
        job=job(lambda wildcards: {"folder": str(plan.photographs)}, parallel=True),
    threads: 1
    resources:
        **needs(2500, get_embed_minutes, gpu=True),
    conda:
        VISION_ENV
    shell:
        STAGE


rule prompts:
    """Encode the inventory."""
    input:
        inventory=lambda wildcards: list(map(str, plan.inventory)),
        **IMAGE_ENCODER_FILES,
    output:
        prompts=artifact("prompts"),
    log:
        log_of("prompts"),
    params:
        stage=stage("grounding.stages.encoding:embed_inventory", lambda wildcards: IMAGE_ENCODER),
        job=job(parallel=True),
    threads: 1
    resources:
        **needs(2500, 30, gpu=True),
    conda:
        VISION_ENV
    shell:
        STAGE


rule images:
    """Match photographs to captions."""
    localrule: True
    input:
        captions=lambda wildcards: str(plan.given(f"{wildcards.split}_captions")),
        shards=[artifact(f"image_shards/{shard}") for shard in SHARDS],
    output:
        images=artifact("images/{split}"),
        skipped=artifact("skipped/{split}"),
    log:
        log_of("images/{split}"),
    params:
        stage=stage("grounding.stages.images:match_photographs", lambda wildcards: get_reading(wildcards) | {"model": settings.vision.model}),
        job=job(),
    threads: 1
    resources:
        **needs(2000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule label:
    """Label each photograph."""
    localrule: True
    input:
        images=artifact("images/{split}"),
        inventory=lambda wildcards: list(map(str, plan.inventory)),
        prompts=artifact("prompts"),
    output:
        labels=artifact("labels/{split}"),
    log:
        log_of("label/{split}"),
    params:
        stage=stage("grounding.stages.images:label"),
        job=job(),
    threads: 1
    resources:
        **needs(1000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule features:
    """Make other image vectors."""
    localrule: True
    input:
        unpack(get_features_inputs),
    output:
        images=artifact("features"),
    log:
        log_of("features"),
    params:
        stage=stage("grounding.stages.images:other_vectors", get_reading),
        job=job(),
    threads: 1
    resources:
        **needs(2000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE
