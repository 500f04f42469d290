rule examples:
    """Keep the labels that people gave."""
    localrule: True
    input:
        lessons=str(LESSONS),
        gold=list(filter(None, map(gold_of, settings.splits))),
    output:
        examples=EXAMPLES,
    log:
        log_of("examples"),
    params:
        stage=stage("treebank.stages:store_examples"),
        job=job(),
    threads: 1
    resources:
        **needs(1000, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule division:
    """Learn how the examples divide words."""
    localrule: True
    input:
        examples=str(lessons.words_beside(LESSONS)),
    output:
        division=artifact("division"),
    log:
        log_of("division"),
    params:
        stage=stage("text.tokens:fit_division", lambda wildcards: {"code": settings.language, "letters": settings.data.letters}),
        job=job(),
    threads: 1
    resources:
        **needs(2000, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule morphology:
    """Learn lemmas, features and glosses."""
    input:
        tokens=artifact("tokens/whole" if plan.other_shards else "tokens/train"),
        examples=str(lessons.analyses_beside(LESSONS)),
        dictionary=DICTIONARY,
    output:
        morphology=artifact("morphology"),
        scores=artifact("gloss_scores"),
    log:
        log_of("morphology"),
    params:
        stage=stage("morphology.stages:learn_morphology"),
        job=job(),
    threads: 1
    resources:
        **needs(3000, 30),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule correct:
    """Train the parser on the examples."""
    input:
        examples=EXAMPLES,
        reader=READER,
        tokens=artifact("tokens/train"),
        encodings=get_encodings,
        **TEXT_ENCODER_FILES,
    output:
        corrected=directory(READER + CORRECTED),
        completed=COMPLETED,
    log:
        log_of("correct/{reader}"),
    params:
        stage=stage("parser.stages.teaching:learn_examples"),
        job=job(parallel=True),
    threads: get_correcting_threads
    resources:
        **needs(3000, 30, gpu=True),
    conda:
        VISION_ENV
    shell:
        STAGE


rule estimate:
    """Cross-validate the parser on the examples."""
    input:
        examples=EXAMPLES,
        reader=lambda wildcards: READER.format(reader=first_reader()),
        tokens=artifact("tokens/train"),
        encodings=lambda wildcards: encodings_of(first_reader(), "train"),
        **TEXT_ENCODER_FILES,
    output:
        estimate=ESTIMATE,
        parses=HELD_OUT,
    log:
        log_of("estimate"),
    params:
        stage=stage("parser.stages.estimation:estimate"),
        job=job(lambda wildcards: {"out": settings.out}, parallel=True),
    threads: 1
    resources:
        **needs(3000, 30, gpu=True),
    conda:
        VISION_ENV
    shell:
        STAGE


rule review:
    """Choose what to correct next."""
    localrule: True
    input:
        tokens=artifact("tokens/train"),
        parses=get_reviewed,
        dictionary=DICTIONARY,
        morphology=MORPHOLOGY,
        examples=EXAMPLES if plan.taken else [],
    output:
        review=REVIEW,
    log:
        log_of("review"),
    params:
        stage=stage("treebank.stages:choose_review", get_drafting_settings),
        job=job(lambda wildcards: {"out": settings.out, "files": list(map(str, plan.input_files()))}, watched=["review.conllu"]),
    threads: 1
    resources:
        **needs(1000, 15),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule corpus:
    """Draft the text into corpus.conllu, around your edits."""
    localrule: True
    input:
        tokens=[artifact("tokens/train"), *REST],
        parses=lambda wildcards: [parses_of(plan.parse_of_text(plan.with_models()[0])), *REST_PARSES],
        files=lambda wildcards: list(map(str, EXAMPLE_FILES)),
        examples=EXAMPLES if plan.taken else [],
        completed=get_completed,
        dictionary=DICTIONARY,
        morphology=MORPHOLOGY,
    output:
        sample=artifact("treebank"),
        # corpus.conllu is the user's, and no output: Snakemake deletes those when a job starts.
        notes=CORPUS_NOTES,
    log:
        log_of("corpus"),
    params:
        stage=stage("treebank.stages:write_corpus", get_corpus_settings),
        job=job(lambda wildcards: {"out": settings.out}, parallel=True, watched=["corpus.conllu", "outside.conllu", "records/lines.txt"]),
    priority: 2
    threads: SHARED_THREADS if REST else 1
    resources:
        **needs(2000 if REST else 1000, get_text_minutes),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule:
    """Stand for the master copy, so that it can be named as a target."""
    name:
        CORPUS
    input:
        CORPUS_NOTES,
