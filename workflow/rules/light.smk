rule divide:
    input:
        whole=artifact("tokens/whole"),
    output:
        # A small text has no shards, and `tokenise` writes all of it here.
        tokens=artifact("tokens/train" if REST else "tokens/undivided"),
        rest=REST,
    log:
        log_of("divide"),
    params:
        stage=stage("light.divide", lambda wildcards: {"most": settings.corpus.encoded_tokens}),
        job=get_job,
    priority: 1
    threads: 1
    resources:
        **needs(1500, get_text_minutes),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule distil:
    input:
        unpack(get_distil_inputs),
    output:
        model=directory(TRAINED),
    log:
        log_of("distil/{experiment}/{seed}"),
    params:
        stage=stage("light.distil", get_distil_settings),
        job=get_parallel_job,
    wildcard_constraints:
        experiment=names_of(lambda system: system.kind == LIGHT),
    priority: 1
    threads: get_distil_threads
    resources:
        **needs(3000, 60, gpu=True),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule parse_rest:
    input:
        model=TRAINED,
        corpus=[REST_SHARD],
    output:
        parses=REST_PARSE,
    log:
        log_of("parse_rest/{experiment}/{seed}/{shard}-of-{shards}"),
    params:
        stage=stage("evaluation.parse", get_rest_settings),
        job=get_job,
    threads: 1
    resources:
        **needs(2000, get_rest_minutes),
    conda:
        MODEL_ENV
    shell:
        STAGE
