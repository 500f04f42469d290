rule count:
    input:
        tokens=artifact("tokens/train"),
    output:
        statistics=artifact("corpus_statistics"),
    log:
        log_of("count"),
    params:
        stage=stage("transfer.count"),
        job=get_job,
    priority: 2
    threads: 1
    resources:
        **needs(2000, 10),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule encode:
    input:
        tokens=artifact("tokens/{split}"),
    output:
        encodings=ENCODING,
    log:
        log_of("encode/{split}/{shard}-of-{shards}"),
    params:
        stage=stage("transfer.encode", get_encode_settings),
        job=get_job_with_networks,
        expected=lambda wildcards: read_description(networks_of(wildcards)).encoder,
    threads: SHARED_THREADS
    resources:
        **needs(3000, get_encoding_minutes, gpu=True),
    conda:
        VISION_ENV
    shell:
        STAGE


rule adapt:
    input:
        tokens=artifact("tokens/train"),
        statistics=artifact("corpus_statistics"),
        encodings=get_encodings,
        concreteness=get_reader_ratings,
    output:
        reader=directory(READER),
    log:
        log_of("adapt/{reader}"),
    params:
        stage=stage("transfer.adapt", get_adapt_settings),
        job=get_job_with_networks,
        networks=lambda wildcards: digest(networks_of(wildcards)),
    wildcard_constraints:
        reader=rf"[^/]+(?<!{re.escape(CORRECTED)})",
    threads: SHARED_THREADS
    resources:
        **needs(3000, 15, gpu=True),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule cues:
    input:
        tokens=artifact("tokens/{split}"),
        reader=READER,
        encodings=get_encodings,
    output:
        cues=artifact("cues/{reader}/{split}"),
    log:
        log_of("cues/{reader}/{split}"),
    params:
        stage=stage("transfer.cues", get_reading_settings),
        job=get_parallel_job,
    threads: SHARED_THREADS
    resources:
        **needs(3000, 60, gpu=True),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule corpus:
    input:
        tokens=artifact("tokens/train"),
        parses=lambda wildcards: parses_of(plan.parse_of_text(plan.with_models()[0])),
        rest=REST,
        rest_parses=REST_PARSES,
        examples=get_completed,
    output:
        corpus=CORPUS,
    log:
        log_of("corpus"),
    params:
        stage=stage("transfer.corpus", get_corpus_settings),
        job=get_job,
    priority: 2
    threads: 1
    resources:
        **needs(1000, get_text_minutes),
    conda:
        TEXT_ENV
    shell:
        STAGE
