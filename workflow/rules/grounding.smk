rule ratings:
    input:
        unpack(get_ratings_inputs),
    output:
        ratings=artifact("ratings"),
    log:
        log_of("ratings"),
    params:
        stage=stage("grounding.ratings", get_ratings_layout) if plan.concreteness() == "norms" else stage("grounding.estimate_ratings"),
        job=get_job,
    threads: 1
    resources:
        **needs(2000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule concreteness:
    input:
        tokens=artifact("tokens/{split}"),
        ratings=artifact("ratings"),
    output:
        concreteness=artifact("concreteness/{split}"),
    log:
        log_of("concreteness/{split}"),
    params:
        stage=stage("grounding.concreteness"),
        job=get_job,
    threads: 1
    resources:
        **needs(1000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule shared_phrases:
    input:
        tokens=artifact("tokens/{split}"),
    output:
        shared_phrases=artifact("shared_phrases/{split}"),
    log:
        log_of("shared_phrases/{split}"),
    params:
        stage=stage("grounding.shared_phrases"),
        job=get_job,
    threads: 1
    resources:
        **needs(2000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule situations:
    input:
        tokens=artifact("tokens/{split}"),
        frames=lambda wildcards: source(wildcards.split, "frames"),
        labels=lambda wildcards: labels_of(wildcards.split),
    output:
        situations=artifact("situations/{split}"),
    log:
        log_of("situations/{split}"),
    params:
        stage=stage("grounding.situations"),
        job=get_job,
    threads: 1
    resources:
        **needs(1000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule dice:
    input:
        tokens=artifact("tokens/train"),
        situations=artifact("situations/train"),
    output:
        dice=artifact("dice"),
    log:
        log_of("dice"),
    params:
        stage=stage("grounding.dice"),
        job=get_job,
    threads: 1
    resources:
        **needs(1500, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule align:
    input:
        tokens=artifact("tokens/{split}"),
        situations=artifact("situations/{split}"),
        dice=artifact("dice"),
    output:
        alignments=artifact("alignments/{split}"),
    log:
        log_of("align/{split}"),
    params:
        stage=stage("grounding.align"),
        job=get_job,
    threads: 1
    resources:
        **needs(1000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule spans:
    input:
        alignments=artifact("alignments/{split}"),
    output:
        spans=artifact("spans/{split}"),
    log:
        log_of("spans/{split}"),
    params:
        stage=stage("grounding.spans"),
        job=get_job,
    threads: 1
    resources:
        **needs(1000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE
