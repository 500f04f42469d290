rule symbols:
    """List each symbol's phrases."""
    input:
        model=TRAINED,
        corpus=lambda wildcards: corpus_of("train", wildcards.experiment, False),
    output:
        symbols=SYMBOLS,
    log:
        log_of("symbols/{experiment}/{seed}"),
    params:
        stage=stage("grammar.stages.trained:list_symbols"),
        job=job(),
    threads: 1
    resources:
        **needs(1500, 10),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule compare:
    """Break down and compare scores."""
    input:
        tokens=artifact("tokens/{split}"),
        gold=lambda wildcards: gold_of(wildcards.split),
        parses=lambda wildcards: [parses_of(run) for run in runs_on(wildcards.split)],
    output:
        comparison=COMPARISON,
    log:
        log_of("compare/{split}"),
    params:
        stage=stage("evaluate.comparison:compare", get_compare_settings),
        job=job(),
    threads: 1
    resources:
        **needs(2000, 20),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule report:
    """Write the report."""
    input:
        artifacts=list(REPORTED.values()),
        data=lambda wildcards: [str(path) for path in plan.input_files() if not is_corpus(path)],
    output:
        index=report(REPORT, category="Report"),
        summary=f"{OUT}report/summary.txt",
        tables=report(directory(f"{OUT}report/tables"), patterns=["{name}.csv"], category="Tables"),
        figures=report(directory(f"{OUT}report/figures"), patterns=["{name}.svg"], category="Figures"),
    log:
        log_of("report"),
    params:
        stage=stage("report.stage:report", get_report_settings),
        job=job(get_report_places),
    threads: 1
    resources:
        **needs(2000, 15),
    conda:
        TEXT_ENV
    shell:
        STAGE
