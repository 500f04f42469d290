def rest_of(pattern, **names):
    return expand(pattern, shard=range(plan.other_shards), shards=plan.other_shards, **names)


REST_SHARD = artifact("tokens/rest/{shard}-of-{shards}")
REST_PARSE = f"{OUT}parses/{{experiment}}/{{seed}}/rest/{{shard}}-of-{{shards}}.parquet"
REST = rest_of(REST_SHARD)
REST_PARSES = rest_of(REST_PARSE, experiment=plan.light, seed=settings.seeds[0])


def get_distil_inputs(wildcards):
    reader = reader_of(plan.systems[wildcards.experiment].teacher)
    return {
        "corpus": [artifact("tokens/train"), artifact(f"cues/{reader}/train")],
        "reader": READER.format(reader=reader),
    }


def get_distil_settings(wildcards):
    return {
        "name": wildcards.experiment,
        "experiment": as_read(plan.systems[wildcards.experiment].settings) | UNPUBLISHED,
        "seed": int(wildcards.seed),
        "code": settings.language,
    }


def get_distil_threads(wildcards):
    """A step has two batches."""
    threads = plan.systems[wildcards.experiment].settings.training.threads
    return 2 if threads == "auto" else min(threads, 2)


def sample_run():
    """Return the run that parses a large text's sample, if the neural parser does that alone."""
    system = plan.systems[name := plan.with_models()[0]] if REST else None
    return plan.parse_of_text(name) if system and system.kind == TRANSFER and not system.is_trained() else None


SAMPLE_RUN = sample_run()


def get_sample_inputs(wildcards):
    encodings = encodings_of(plan.readers.of(SAMPLE_RUN.experiment), "train")
    return {"corpus": [artifact("tokens/train")], "encodings": encodings, "model": MODEL.format_map(SAMPLE_RUN._asdict())}
