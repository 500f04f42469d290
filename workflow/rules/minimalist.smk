rule mg_download:
    output:
        target=f"{OUT}data/partut/{{split}}.conllu",
    log:
        log_of("mg_download/{split}"),
    params:
        stage=stage("sources.download", get_treebank_pin),
        job=get_job,
    threads: 1
    resources:
        **needs(500, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule mg_treebank:
    input:
        conllu=lambda wildcards: str(plan.treebank[wildcards.split]),
    output:
        trees=artifact("treebank/{split}"),
    log:
        log_of("mg_treebank/{split}"),
    params:
        stage=stage("minimalist.treebank"),
        job=get_job,
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule mg_recovery:
    input:
        lexicon=example("recursive"),
    output:
        **results_of("recovery"),
        learnt=LEARNT.format(part="recovery"),
    log:
        log_of("mg_recovery"),
    params:
        stage=stage("minimalist.recovery", get_sampling_settings),
        job=get_job,
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule mg_movement:
    input:
        source=example("questions"),
        lexicon=example("movement"),
    output:
        **results_of("movement"),
        learnt=LEARNT.format(part="movement"),
    log:
        log_of("mg_movement"),
    params:
        stage=stage("minimalist.movement", get_sampling_settings),
        job=get_job,
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule mg_dependencies:
    input:
        **{split: artifact(f"treebank/{split}") for split in ("train", "dev", "test")},
        given=lambda wildcards: LEXICON if wildcards.part == "from_text" else [],
    output:
        **results_of("{part}"),
        learnt=LEARNT,
    log:
        log_of("mg_dependencies/{part}"),
    params:
        stage=stage("minimalist.dependencies", lambda wildcards: {"grammar": wildcards.part, "alpha": settings.minimalist.alpha}),
        job=get_job,
    wildcard_constraints:
        part="|".join(PARTS[3]),
    priority: 1
    threads: 1
    resources:
        **needs(2000, 20),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule mg_compactness:
    input:
        train=artifact("treebank/train"),
        test=artifact("treebank/test"),
    output:
        **results_of("compactness"),
    log:
        log_of("mg_compactness"),
    params:
        stage=stage("minimalist.compactness", lambda wildcards: {"alpha": settings.minimalist.alpha}),
        job=get_job,
    threads: 1
    resources:
        **needs(1000, 5),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule mg_propose:
    input:
        corpus=CORPUS,
    output:
        **PROPOSAL,
    log:
        log_of("mg_propose"),
    params:
        stage=stage("minimalist.propose"),
        job=get_job,
    threads: 1
    resources:
        **needs(3000, 30),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule mg_learn:
    input:
        **PROPOSAL,
    output:
        lexicon=LEXICON,
    log:
        log_of("mg_learn"),
    params:
        stage=stage("minimalist.learn", get_lexicon_settings),
        job=get_job,
    threads: 1
    resources:
        **needs(2000, 10),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule mg_gather:
    input:
        figures=all_results("figures"),
        curves=all_results("curves"),
    output:
        all_figures=MINIMALIST,
        all_curves=CURVES,
    log:
        log_of("mg_gather"),
    params:
        stage=stage("minimalist.gather"),
        job=get_job,
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE
