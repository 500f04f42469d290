from snakemake.utils import min_version

min_version("9.27")


include: "workflow/run.smk"
include: "workflow/helpers/cues.smk"
include: "workflow/helpers/studies.smk"
include: "workflow/helpers/report.smk"
include: "workflow/rules/cues.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    localrule: True
    input:
        get_final_outputs(),


onstart:
    start_server()
    check_device()


onsuccess:
    print_results()


onerror:
    print_failures()
