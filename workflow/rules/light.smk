rule divide:
    """Sample a large text."""
    input:
        whole=artifact("tokens/whole"),
    output:
        # A small text has no shards, and `tokenise` writes all of it here.
        tokens=artifact("tokens/train" if REST else "tokens/undivided"),
        rest=REST,
    log:
        log_of("divide"),
    params:
        stage=stage("text.tokens:divide", lambda wildcards: {"most": settings.corpus.encoded_tokens}),
        job=job(),
    priority: 1
    threads: 1
    resources:
        **needs(1500, get_text_minutes),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule parse_sample:
    """Parse a large text's sample, and keep its scores."""
    input:
        unpack(get_sample_inputs),
    output:
        # With no wildcard, this rule wins over `parse` and `cues`, which would both score the sample.
        parses=parses_of(SAMPLE_RUN) if SAMPLE_RUN else artifact("unsampled/parses"),
        cues=artifact(f"cues/{reader_of(SAMPLE_RUN.experiment)}/train" if SAMPLE_RUN else "unsampled/cues"),
    log:
        log_of("parse/{0.experiment}/{0.seed}/train.{0.decoder}.priors-on".format(SAMPLE_RUN) if SAMPLE_RUN else "parse_sample"),
    params:
        stage=stage("models.parse:parse", lambda wildcards: {"decoder": SAMPLE_RUN.decoder, "priors": SAMPLE_RUN.priors}),
        job=job(parallel=True),
    threads: SHARED_THREADS
    resources:
        **needs(3000, 60, gpu=True),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule distil:
    """Train the light model."""
    input:
        unpack(get_distil_inputs),
    output:
        model=directory(TRAINED),
    log:
        log_of("distil/{experiment}/{seed}"),
    params:
        stage=stage("parser.stages.teaching:train_light", get_distil_settings),
        job=job(parallel=True),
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
    """Parse a shard of a large text."""
    input:
        model=MODEL,
        corpus=[REST_SHARD],
    output:
        parses=REST_PARSE,
    log:
        log_of("parse_rest/{experiment}/{seed}/{shard}-of-{shards}"),
    params:
        stage=stage("models.parse:parse"),
        job=job(),
    threads: 1
    resources:
        **needs(2000, get_rest_minutes),
    conda:
        MODEL_ENV
    shell:
        STAGE
