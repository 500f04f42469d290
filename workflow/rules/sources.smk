DOWNLOADS = {file: name for name, file in inputs.MADE_FILES.items()}


def get_download_settings(wildcards):
    name = DOWNLOADS[wildcards.file]
    return {
        "kind": name.split("_")[-1],
        "url": settings.download.url,
        "pins": [pin.model_dump() for pin in settings.download.files[name]],
        "cache": OUT + "data/upstream",
    }


rule demo:
    output:
        **{name: inputs.made_file(settings, "demo", name) for name in inputs.MADE_FILES},
    log:
        log_of("demo"),
    params:
        stage=stage("demo"),
        files=get_files,
    threads: 1
    resources:
        **needs(500, 5),
    conda:
        TEXT_ENV
    shell:
        STAGE


rule download:
    output:
        target=OUT + "data/download/{file}",
    log:
        log_of("download/{file}"),
    params:
        stage=stage("download", get_download_settings),
        files=get_files,
    wildcard_constraints:
        file="|".join(map(re.escape, DOWNLOADS)),
    threads: 1
    resources:
        **needs(1000, 30),
    conda:
        TEXT_ENV
    shell:
        STAGE
