for prefix, inner in MODULES_OF_RUNS.items():

    module:
        name: prefix
        snakefile:
            "../run.smk"
        config:
            inner

    use rule * from prefix as prefix*


rule score_run:
    """Score an inner run."""
    input:
        unpack(get_scorer_inputs),
    output:
        scores=f"{OUT}{{run}}.parquet",
    log:
        log_of("score_run/{run}"),
    params:
        stage=get_scorer_stage,
        job=job(),
    wildcard_constraints:
        run="|".join(map(re.escape, SCORED)) or "(?!)",
    priority: 3
    threads: 1
    resources:
        **needs(2000, 60),
    conda:
        VISION_ENV
    shell:
        STAGE


rule language_scores:
    """Join the treebanks' scores."""
    localrule: True
    input:
        runs=lambda wildcards: figures_in(f"{OUT}{wildcards.kind}"),
    output:
        scores=f"{OUT}{{kind}}.parquet",
    log:
        log_of("language_scores/{kind}"),
    params:
        stage=stage("studies.languages:gather"),
        job=job(),
    wildcard_constraints:
        kind="languages|small_languages",
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule study:
    """Join a study's figures, with its commit, configs and seeds."""
    localrule: True
    input:
        figures=lambda wildcards: [run.figures(PUBLISHED) for run in STUDIED[wildcards.study]],
    output:
        results=STUDY,
    log:
        log_of("study/{study}"),
    params:
        stage=stage("studies.gathering:gather", get_study_settings),
        job=job(),
    wildcard_constraints:
        study="|".join(STUDIED) or "(?!)",
    priority: 3
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule table:
    """Lay out a table of the docs."""
    localrule: True
    input:
        studies=lambda wildcards: expand(STUDY, study=TABLES[wildcards.table].studies),
    output:
        figures=f"{PUBLISHED}/{{table}}.parquet",
        markdown=report(f"{PUBLISHED}/{{table}}.md", category="Published tables"),
    log:
        log_of("table/{table}"),
    params:
        stage=stage("studies.tables.stage:write_table", lambda wildcards: {"name": wildcards.table}),
        job=job(),
    wildcard_constraints:
        table="|".join(TABLES),
    priority: 3
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


for name in ["published", *TABLES]:

    rule:
        name:
            name
        localrule: True
        input:
            f"{PUBLISHED}/{name}.md" if name in TABLES else ALL_TABLES,

    workflow.get_rule(name).docstring = cost_of(name)
