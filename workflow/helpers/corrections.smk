# What ends the name of a reader that has learnt from the examples
CORRECTED = "+examples"
EXAMPLES = artifact("examples")
COMPLETED = artifact("completed/{reader}")


def reader_of(experiment):
    reader = plan.readers.of(experiment)
    return reader and reader + CORRECTED * bool(plan.examples)


def get_corrected_reader(wildcards):
    reader = reader_of(wildcards.experiment)
    return READER.format(reader=reader) if reader and plan.examples else []


def get_completed(wildcards):
    readers = filter(None, map(plan.readers.behind, plan.experiments))
    return COMPLETED.format(reader=next(readers)) if plan.examples else []


def get_correct_settings(wildcards):
    return {"device": settings.device}


def get_reviewed(wildcards):
    """One derivation has no posteriors."""
    run = plan.parse_of_text(plan.with_models()[0])
    return parses_of(run._replace(decoder="mbr") if run.decoder == "viterbi" else run)


def get_reviewed_cues(wildcards):
    reader = reader_of(plan.with_models()[0])
    return artifact(f"cues/{reader}/train") if reader else []


def get_review_settings(wildcards):
    return {"parser": signature_of(plan.with_models()[0])}


def get_review_job(wildcards, input, output):
    return job_of(input, output, copy=f"{OUT}review.conllu", given=list(map(str, plan.examples)))
