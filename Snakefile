from snakemake.utils import min_version

min_version("9.27")


include: "workflow/helpers/common.smk"
include: "workflow/helpers/resources.smk"
include: "workflow/helpers/corpus.smk"
include: "workflow/helpers/transfer.smk"
include: "workflow/helpers/corrections.smk"
include: "workflow/helpers/light.smk"
include: "workflow/helpers/models.smk"
include: "workflow/helpers/cues.smk"
include: "workflow/helpers/languages.smk"
include: "workflow/helpers/minimalist.smk"
include: "workflow/helpers/report.smk"
include: "workflow/rules/sources.smk"
include: "workflow/rules/text.smk"
include: "workflow/rules/images.smk"
include: "workflow/rules/grounding.smk"
include: "workflow/rules/lexicon.smk"
include: "workflow/rules/transfer.smk"
include: "workflow/rules/corrections.smk"
include: "workflow/rules/light.smk"
include: "workflow/rules/training.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/cues.smk"
include: "workflow/rules/languages.smk"
include: "workflow/rules/minimalist.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        get_final_outputs(),


onstart:
    check_device()


onsuccess:
    print_results()


onerror:
    print_failures()
