rule hold_out:
    """Divide one file into splits."""
    localrule: True
    input:
        captions=lambda wildcards: str(plan.given("train_captions")),
    output:
        **{split: f"{OUT}data/split/{split}_captions.parquet" for split in ("train", "dev", "test")},
    log:
        log_of("hold_out"),
    params:
        stage=stage("text.splits:hold_out", get_hold_out_settings),
        job=job(),
    threads: 1
    resources:
        **needs(2000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule language:
    """Copy lemmas and stop words."""
    localrule: True
    output:
        language=artifact("language"),
    log:
        log_of("language"),
    params:
        stage=stage("text.splits:copy_language", lambda wildcards: {"code": settings.language}),
        job=job(),
    threads: 1
    resources:
        **needs(1000, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule gold:
    """Read the gold files."""
    localrule: True
    input:
        trees=lambda wildcards: source(wildcards.split, "trees"),
        dependencies=lambda wildcards: source(wildcards.split, "dependencies"),
    output:
        gold=artifact("gold/{split}"),
    log:
        log_of("gold/{split}"),
    params:
        stage=stage("text.splits:store_gold", get_gold_settings),
        job=job(),
    # Faults in gold files should show before any training starts.
    priority: 1
    threads: 1
    resources:
        **needs(1000, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule dictionary:
    """Read the dictionary."""
    localrule: True
    input:
        given=str(plan.beside.dictionary),
        tag_map=TAG_MAP,
    output:
        dictionary=artifact("dictionary"),
    log:
        log_of("dictionary"),
    params:
        stage=stage("text.splits:store_dictionary"),
        job=job(),
    threads: 1
    resources:
        **needs(1000, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule tokenise:
    """Cut sentences into tokens."""
    input:
        unpack(get_beside),
        captions=lambda wildcards: list(map(str, plan.captions(side_of(wildcards.split)))),
        gold=lambda wildcards: gold_of(tokenised_as(wildcards.split)),
    output:
        tokens=artifact("tokens/{split}"),
    log:
        log_of("tokenise/{split}"),
    params:
        stage=stage("text.tokens:tokenise", get_tokenise_settings),
        job=job(get_gold_source),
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
