rule examples:
    input:
        files=list(map(str, plan.examples)),
        gold=[own for split in settings.splits for own in gold_files_of(split)[1:]],
    output:
        examples=EXAMPLES,
    log:
        log_of("examples"),
    params:
        stage=stage("corrections.examples"),
        job=get_job,
    # Faults in them should show before any encoding starts.
    priority: 3
    threads: 1
    resources:
        **needs(1000, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule correct:
    input:
        examples=EXAMPLES,
        reader=READER,
        tokens=artifact("tokens/train"),
        encodings=get_encodings,
    output:
        corrected=directory(READER + CORRECTED),
        completed=COMPLETED,
    log:
        log_of("correct/{reader}"),
    params:
        stage=stage("corrections.correct", get_correct_settings),
        job=get_parallel_job,
    threads: SHARED_THREADS
    resources:
        **needs(3000, 30, gpu=True),
    conda:
        VISION_ENV
    shell:
        STAGE


rule review:
    input:
        tokens=artifact("tokens/train"),
        parses=get_reviewed,
        cues=get_reviewed_cues,
        rest=REST,
        examples=EXAMPLES if plan.examples else [],
    output:
        review=REVIEW,
    log:
        log_of("review"),
    params:
        stage=stage("corrections.review", get_review_settings),
        job=get_review_job,
    threads: 1
    resources:
        **needs(1000, 15),
    conda:
        TEXT_ENV
    shell:
        STAGE
