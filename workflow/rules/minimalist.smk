rule mg_download:
    """Fetch ParTUT."""
    localrule: True
    output:
        target=f"{OUT}data/partut/{{split}}.conllu",
    log:
        log_of("mg_download/{split}"),
    params:
        stage=stage("text.download:download", get_treebank_pin),
        job=job(get_cache),
    threads: 1
    resources:
        **needs(500, 10),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule mg_treebank:
    """Read the treebank."""
    localrule: True
    input:
        conllu=lambda wildcards: str(plan.treebank[wildcards.split]),
    output:
        trees=artifact("treebank/{split}"),
    log:
        log_of("mg_treebank/{split}"),
    params:
        stage=stage("minimalist.stages.treebank:read_split"),
        job=job(),
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule mg_recovery:
    """Run Minimalist experiment 1."""
    localrule: True
    input:
        lexicon=example("recursive"),
    output:
        **results_of("recovery"),
        learnt=LEARNT.format(part="recovery"),
    log:
        log_of("mg_recovery"),
    params:
        stage=stage("minimalist.stages.generated:recovery", get_sampling_settings),
        job=job(),
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule mg_movement:
    """Run Minimalist experiment 2."""
    localrule: True
    input:
        source=example("questions"),
        lexicon=example("movement"),
    output:
        **results_of("movement"),
        learnt=LEARNT.format(part="movement"),
    log:
        log_of("mg_movement"),
    params:
        stage=stage("minimalist.stages.generated:movement", get_sampling_settings),
        job=job(),
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule mg_dependencies:
    """Run Minimalist experiment 3."""
    input:
        **{split: artifact(f"treebank/{split}") for split in ("train", "dev", "test")},
        given=lambda wildcards: LEXICON if wildcards.part == "from_text" else [],
    output:
        **results_of("{part}"),
        learnt=LEARNT,
    log:
        log_of("mg_dependencies/{part}"),
    params:
        stage=stage("minimalist.stages.treebank:dependencies", lambda wildcards: {"grammar": wildcards.part, "alpha": settings.minimalist.alpha}),
        job=job(),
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
    """Run Minimalist experiment 4."""
    input:
        train=artifact("treebank/train"),
        test=artifact("treebank/test"),
    output:
        **results_of("compactness"),
    log:
        log_of("mg_compactness"),
    params:
        stage=stage("minimalist.stages.treebank:compactness", lambda wildcards: {"alpha": settings.minimalist.alpha}),
        job=job(),
    threads: 1
    resources:
        **needs(1000, 5),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule mg_propose:
    """Propose items from the text."""
    input:
        notes=CORPUS_NOTES,
    output:
        **PROPOSAL,
    log:
        log_of("mg_propose"),
    params:
        stage=stage("minimalist.stages.text:propose_items"),
        job=job(lambda wildcards: {"corpus": CORPUS}),
    threads: 1
    resources:
        **needs(3000, 30),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule mg_learn:
    """Weigh the proposed items by variational Bayes."""
    input:
        **PROPOSAL,
    output:
        lexicon=LEXICON,
    log:
        log_of("mg_learn"),
    params:
        stage=stage("minimalist.stages.text:weigh_items", get_signature),
        job=job(),
    threads: 1
    resources:
        **needs(2000, 10),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule mg_gather:
    """Join the Minimalist results."""
    localrule: True
    input:
        figures=all_results("figures"),
        curves=all_results("curves"),
    output:
        all_figures=MINIMALIST,
        all_curves=CURVES,
    log:
        log_of("mg_gather"),
    params:
        stage=stage("minimalist.stages.treebank:gather"),
        job=job(),
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        MODEL_ENV
    shell:
        STAGE
