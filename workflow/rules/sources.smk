rule demo:
    """Generate the demo corpus."""
    localrule: True
    output:
        **{name: inputs.made_file(settings, "demo", name) for name in inputs.MADE_FILES},
    log:
        log_of("demo"),
    params:
        stage=stage("text.demo.stage:write_demo"),
        job=job(),
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule download:
    """Fetch MSCOCO."""
    localrule: True
    output:
        target=f"{OUT}data/download/{{file}}",
    log:
        log_of("download/{file}"),
    params:
        stage=stage("text.download:download", get_download_settings),
        job=job(get_cache),
    wildcard_constraints:
        file="|".join(map(re.escape, DOWNLOADS)),
    threads: 1
    resources:
        **needs(1000, 30),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule fetch:
    """Put a pretrained model in the cache, for jobs that have no network."""
    localrule: True
    output:
        note=FETCHED,
    log:
        log_of("fetch/{pretrained}"),
    params:
        stage=stage("io.pretrained:fetch", get_fetch_settings),
        job=job(),
    priority: 3
    threads: 1
    resources:
        **needs(500, 30),
    conda:
        VISION_ENV
    shell:
        STAGE
