def get_tokenise_settings(wildcards):
    if not gold_of(wildcards.split):
        return {"code": settings.language}
    gold = source(wildcards.split, "trees") or source(wildcards.split, "dependencies")
    return {"code": settings.language, "gold_source": gold}


rule language:
    output:
        language=artifact("language"),
    log:
        log_of("language"),
    params:
        stage=stage("language", lambda wildcards: {"code": settings.language}),
        files=get_files,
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
    log:
        log_of("gold/{split}"),
    params:
        stage=stage("gold"),
        files=get_files,
    # Faults in gold files should show before any training starts.
    priority: 1
    conda:
        TEXT_ENV
    shell:
        STAGE


rule tokenise:
    input:
        captions=lambda wildcards: source(wildcards.split, "captions"),
        gold=lambda wildcards: gold_of(wildcards.split),
        language=artifact("language"),
    output:
        tokens=artifact("tokens/{split}"),
    log:
        log_of("tokenise/{split}"),
    params:
        stage=stage("tokenise", get_tokenise_settings),
        files=get_files,
    priority: 1
    conda:
        TEXT_ENV
    shell:
        STAGE
