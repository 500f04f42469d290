rule hold_out:
    input:
        captions=lambda wildcards: str(plan.given("train_captions")),
    output:
        **{split: f"{OUT}data/split/{split}_captions.parquet" for split in ("train", "dev", "test")},
    log:
        log_of("hold_out"),
    params:
        stage=stage("text.hold_out", get_hold_out_settings),
        job=get_job,
    threads: 1
    resources:
        **needs(2000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule language:
    output:
        language=artifact("language"),
    log:
        log_of("language"),
    params:
        stage=stage("text.language", lambda wildcards: {"code": settings.language}),
        job=get_job,
    threads: 1
    resources:
        **needs(1000, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule gold:
    input:
        trees=lambda wildcards: source(wildcards.split, "trees"),
        dependencies=lambda wildcards: source(wildcards.split, "dependencies"),
    output:
        gold=artifact("gold/{split}"),
        whole=artifact("gold/whole/{split}"),
    log:
        log_of("gold/{split}"),
    params:
        stage=stage("text.gold", get_gold_settings),
        job=get_job,
    # Faults in gold files should show before any training starts.
    priority: 1
    threads: 1
    resources:
        **needs(1000, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule tokenise:
    input:
        captions=lambda wildcards: list(map(str, plan.captions(side_of(wildcards.split)))),
        gold=lambda wildcards: gold_files_of(tokenised_as(wildcards.split)),
        language=artifact("language"),
    output:
        tokens=artifact("tokens/{split}"),
    log:
        log_of("tokenise/{split}"),
    params:
        stage=stage("text.tokenise", get_tokenise_settings),
        job=get_job,
    wildcard_constraints:
        split="|".join(["whole" if plan.other_shards else "train", "dev", "test", "validation"]),
    priority: 1
    threads: 1
    resources:
        **needs(1500, get_text_minutes),
    conda:
        TEXT_ENV
    shell:
        STAGE
