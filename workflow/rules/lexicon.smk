rule vocabulary:
    """Keep the commonest words."""
    localrule: True
    input:
        tokens=artifact("tokens/train"),
    output:
        vocabulary=artifact("vocabulary"),
    log:
        log_of("vocabulary"),
    params:
        stage=stage("grammar.stages.words:count_words", lambda wildcards: {"size": settings.vocabulary_size}),
        job=job(),
    threads: 1
    resources:
        **needs(1000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule vectors:
    """Train word vectors."""
    input:
        tokens=artifact("tokens/train"),
        vocabulary=artifact("vocabulary"),
        pretrained=lambda wildcards: settings.vectors.pretrained or [],
    output:
        vectors=artifact("vectors"),
    log:
        log_of("vectors"),
    params:
        stage=stage("grammar.stages.words:embed_words", lambda wildcards: settings.vectors.model_dump(exclude={"pretrained"})),
        job=job(),
    # The longest job before training, so others should run beside it.
    priority: 1
    threads: 1
    resources:
        **needs(2000, 45),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule preterminals:
    """Cluster the words."""
    localrule: True
    input:
        vocabulary=artifact("vocabulary"),
        vectors=artifact("vectors"),
    output:
        embeddings=artifact("embeddings/{dimensions}d-{size}"),
        preterminals=artifact("preterminals/{dimensions}d-{size}"),
    log:
        log_of("preterminals/{dimensions}d-{size}"),
    params:
        stage=stage("grammar.stages.classes:cluster", lambda wildcards: {key: int(value) for key, value in wildcards.items()}),
        job=job(),
    threads: 1
    resources:
        **needs(1000, 5),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule statistics:
    """Estimate the cues' traits."""
    input:
        corpus=lambda wildcards: [artifact("tokens/train")] + [artifact("concreteness/train")] * (wildcards.ratings == "rated"),
        language=LANGUAGE,
        vocabulary=artifact("vocabulary"),
        vectors=artifact("vectors"),
    output:
        statistics=artifact("statistics/{ratings}"),
    log:
        log_of("statistics/{ratings}"),
    params:
        stage=stage("grammar.stages.classes:estimate_traits", get_statistics_settings),
        job=job(),
    threads: 1
    resources:
        **needs(4000, 15),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule pauses:
    """Learn where the text could pause."""
    input:
        tokens=artifact("tokens/train"),
    output:
        pauses=artifact("pauses"),
    log:
        log_of("pauses"),
    params:
        stage=stage("grammar.stages.pauses:learn_pauses", get_pause_settings),
        job=job(),
    threads: 1
    resources:
        **needs(2000, 15),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule outside_scores:
    """Read another system's scores of spans and arcs."""
    input:
        table=str(plan.scores or "") or [],
        tokens=artifact("tokens/train"),
    output:
        outside=artifact("outside_scores"),
    log:
        log_of("outside_scores"),
    params:
        stage=stage("grammar.stages.outside:place_scores"),
        job=job(),
    threads: 1
    resources:
        **needs(3000, 30),
    conda:
        MODEL_ENV
    shell:
        STAGE
