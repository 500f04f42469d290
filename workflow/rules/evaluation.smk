rule parse:
    """Parse a split."""
    input:
        unpack(get_parse_inputs),
        model=MODEL,
    output:
        parses=PARSES,
    log:
        log_of("parse/{experiment}/{seed}/{split}.{decoder}.priors-{priors}"),
    params:
        stage=stage("models.parse:parse", get_parse_settings),
        job=job(parallel=True),
    threads: get_parse_threads
    wildcard_constraints:
        experiment=names_of(lambda system: system.kind != ORACLE),
    resources:
        **needs(3000, 30, gpu=True),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule oracle:
    """Make the best binary trees."""
    localrule: True
    input:
        gold=artifact("gold/{split}"),
    output:
        parses=PARSES,
    log:
        log_of("oracle/{experiment}/{seed}/{split}.{decoder}.priors-{priors}"),
    params:
        stage=stage("evaluate.stages:oracle"),
        job=job(),
    wildcard_constraints:
        experiment=names_of(lambda system: system.kind == ORACLE),
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule evaluate:
    """Score the parses."""
    localrule: True
    input:
        **{split: gold_of(split) for split in settings.splits},
        parses=[parses_of(run) for run in SCORED_RUNS],
    output:
        scores=SCORES,
    log:
        log_of("evaluate"),
    params:
        stage=stage("evaluate.stages:evaluate", get_evaluate_settings),
        job=job(),
    threads: 1
    resources:
        **needs(1000, 15),
    conda:
        TEXT_ENV
    shell:
        STAGE
