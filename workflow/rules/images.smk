SHARDS = shards_of(photographs, settings.vision.shard_size)
ENCODER = {"model": settings.vision.model, "device": settings.device}
# What the image-matching systems and estimated concreteness read
IMAGE_VECTORS = artifact("images/train" if photographs and not plan.features else "features")


def labels_of(split):
    origin = "train" if plan.is_held_out(side_of(split)) else side_of(split)
    return artifact(f"labels/{origin}") if photographs else []


def get_embed_settings(wildcards):
    place = {"folder": str(plan.photographs), "size": settings.vision.shard_size}
    return ENCODER | place | {"shard": wildcards.shard}


def get_features_inputs(wildcards):
    if plan.features:
        return {"captions": str(plan.given("train_captions")), "features": str(plan.features)}
    return {"situations": artifact("situations/train")}


rule embed:
    output:
        vectors=artifact("image_shards/{shard}"),
    log:
        log_of("embed/{shard}"),
    params:
        stage=stage("embed", get_embed_settings),
        files=get_files_and_threads,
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
        stage=stage("prompts", lambda wildcards: ENCODER),
        files=get_files_and_threads,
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
        stage=stage("images", lambda wildcards: {"columns": COLUMNS, "model": settings.vision.model}),
        files=get_files,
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
        stage=stage("label"),
        files=get_files,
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
        stage=stage("features", lambda wildcards: {"columns": COLUMNS}),
        files=get_files,
    threads: 1
    resources:
        **needs(2000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE
