SCORED_RUNS = [run for run in plan.runs() if plan.has_gold(run.split)]


def get_parse_settings(wildcards):
    priors = wildcards.priors == "on"
    return {"decoder": wildcards.decoder, "priors": priors, "device": settings.device}


rule parse:
    input:
        model=MODEL,
        corpus=corpus_of("{split}"),
    output:
        parses=PARSES,
    log:
        log_of("parse/{experiment}/{seed}/{split}.{decoder}.priors-{priors}"),
    params:
        stage=stage("parse", get_parse_settings),
        files=get_files_and_threads,
    threads: get_threads
    conda:
        MODEL_ENV
    shell:
        STAGE


rule evaluate:
    input:
        parses=[parses_of(run) for run in SCORED_RUNS],
        gold=[gold_of(run.split) for run in SCORED_RUNS],
    output:
        scores=SCORES,
    log:
        log_of("evaluate"),
    params:
        stage=stage("evaluate", lambda wildcards: {"runs": [run._asdict() for run in SCORED_RUNS]}),
        files=get_files,
    conda:
        TEXT_ENV
    shell:
        STAGE
