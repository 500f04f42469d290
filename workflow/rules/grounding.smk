rule ratings:
    """Read or estimate concreteness."""
    localrule: True
    input:
        unpack(get_ratings_inputs),
    output:
        ratings=artifact("ratings"),
    log:
        log_of("ratings"),
    params:
        stage=stage("grounding.stages.concreteness:read_norms", get_ratings_layout) if plan.concreteness() == "norms" else stage("grounding.stages.concreteness:estimate_ratings"),
        job=job(),
    threads: 1
    resources:
        **needs(2000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule concreteness:
    """Rate each word."""
    localrule: True
    input:
        tokens=artifact("tokens/{split}"),
        ratings=artifact("ratings"),
        language=LANGUAGE,
    output:
        concreteness=artifact("concreteness/{split}"),
    log:
        log_of("concreteness/{split}"),
    params:
        stage=stage("grounding.stages.concreteness:rate_words"),
        job=job(),
    threads: 1
    resources:
        **needs(1000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule situations:
    """Give each image its frame."""
    localrule: True
    input:
        tokens=artifact("tokens/{split}"),
        frames=lambda wildcards: source(wildcards.split, "frames"),
        labels=lambda wildcards: labels_of(wildcards.split),
    output:
        situations=artifact("situations/{split}"),
    log:
        log_of("situations/{split}"),
    params:
        stage=stage("grounding.stages.frames:find_situations"),
        job=job(),
    threads: 1
    resources:
        **needs(1000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule dice:
    """Score words against labels."""
    localrule: True
    input:
        tokens=artifact("tokens/train"),
        situations=artifact("situations/train"),
        language=LANGUAGE,
    output:
        dice=artifact("dice"),
    log:
        log_of("dice"),
    params:
        stage=stage("grounding.stages.frames:score_labels"),
        job=job(),
    threads: 1
    resources:
        **needs(1500, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule align:
    """Link labels to words."""
    localrule: True
    input:
        tokens=artifact("tokens/{split}"),
        situations=artifact("situations/{split}"),
        dice=artifact("dice"),
        language=LANGUAGE,
    output:
        alignments=artifact("alignments/{split}"),
    log:
        log_of("align/{split}"),
    params:
        stage=stage("grounding.stages.frames:align"),
        job=job(),
    threads: 1
    resources:
        **needs(1000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule spans:
    """Find the rewarded spans."""
    localrule: True
    input:
        alignments=artifact("alignments/{split}"),
    output:
        spans=artifact("spans/{split}"),
    log:
        log_of("spans/{split}"),
    params:
        stage=stage("grounding.stages.frames:reward_spans"),
        job=job(),
    threads: 1
    resources:
        **needs(1000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE
