rule count:
    """Count statistics for the parser."""
    input:
        tokens=artifact("tokens/train"),
    output:
        statistics=artifact("corpus_statistics"),
    log:
        log_of("count"),
    params:
        stage=stage("parser.stages.counting:count_text"),
        job=job(),
    priority: 2
    threads: get_counting_threads
    resources:
        **needs(2000, 10),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule encode:
    """Encode a shard of the text."""
    input:
        tokens=artifact("tokens/{split}"),
        networks=get_networks,
        **TEXT_ENCODER_FILES,
    output:
        encodings=ENCODING,
    log:
        log_of("encode/{split}/{shard}-of-{shards}"),
    params:
        stage=stage("parser.stages.encoding:encode", get_encode_settings),
        job=job(get_memo, parallel=True),
    threads: SHARED_THREADS
    resources:
        **needs(3000, get_encoding_minutes, gpu=True),
    conda:
        VISION_ENV
    shell:
        STAGE


rule align_translations:
    """Parse translations and glosses, and link them to the words."""
    input:
        unpack(lambda wildcards: TEXT_ENCODER_FILES if plan.readers.encoder_of(wildcards.reader) else {}),
        tokens=artifact("tokens/train"),
        statistics=artifact("corpus_statistics"),
        encodings=lambda wildcards: vectors_of(wildcards.reader, "train"),
        dictionary=DICTIONARY,
        networks=get_networks,
    output:
        links=LINKS,
        aligner=directory(ALIGNER),
    log:
        log_of("align_translations/{reader}"),
    params:
        stage=stage("parser.stages.alignment:align_translations", get_alignment_settings),
        job=job(get_memo, parallel=True),
    threads: SHARED_THREADS
    resources:
        **needs(3000, get_encoding_minutes, gpu=True),
    conda:
        VISION_ENV
    shell:
        STAGE


rule adapt:
    """Weigh the encoder, and self-train."""
    input:
        corpus=get_adapted_corpus,
        statistics=artifact("corpus_statistics"),
        encodings=get_encodings,
        aligner=ALIGNER if plan.has_evidence() else [],
        networks=get_networks,
    output:
        reader=directory(READER),
    log:
        log_of("adapt/{reader}"),
    params:
        stage=stage("parser.stages.adaptation:adapt_to_text", get_adapt_settings),
        job=job(parallel=True),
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
    """Keep the parser's scores, for a grammar or the light model."""
    input:
        tokens=artifact("tokens/{split}"),
        reader=READER,
        encodings=get_encodings,
    output:
        cues=artifact("cues/{reader}/{split}"),
    log:
        log_of("cues/{reader}/{split}"),
    params:
        stage=stage("parser.stages.adaptation:score_split", get_scoring_settings),
        job=job(parallel=True),
    threads: SHARED_THREADS
    resources:
        **needs(3000, 60, gpu=True),
    conda:
        MODEL_ENV
    shell:
        STAGE
