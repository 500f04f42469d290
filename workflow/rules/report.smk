rule symbols:
    input:
        model=TRAINED,
        corpus=lambda wildcards: corpus_of("train", wildcards.experiment, False),
    output:
        symbols=SYMBOLS,
    log:
        log_of("symbols/{experiment}/{seed}"),
    params:
        stage=stage("report.symbols"),
        job=get_job,
    threads: 1
    resources:
        **needs(1500, 10),
    conda:
        MODEL_ENV
    shell:
        STAGE


rule compare:
    input:
        tokens=artifact("tokens/{split}"),
        gold=lambda wildcards: gold_of(wildcards.split),
        parses=lambda wildcards: [parses_of(run) for run in runs_on(wildcards.split)],
    output:
        comparison=COMPARISON,
    log:
        log_of("compare/{split}"),
    params:
        stage=stage("report.compare", get_compare_settings),
        job=get_job,
    threads: 1
    resources:
        **needs(2000, 20),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule report:
    input:
        artifacts=list(REPORTED.values()),
        data=list(map(str, plan.input_files())),
    output:
        index=REPORT,
        summary=f"{OUT}report/summary.txt",
        tables=directory(f"{OUT}report/tables"),
    log:
        log_of("report"),
    params:
        stage=stage("report.report", get_report_settings),
        job=get_job,
        template=digest(PACKAGE / "report/page.html"),
    threads: 1
    resources:
        **needs(2000, 15),
    conda:
        TEXT_ENV
    shell:
        STAGE
