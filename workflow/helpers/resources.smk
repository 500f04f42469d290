def is_local():
    """Snakemake names its executor only after it has read these files."""
    return workflow.is_main_process and workflow.local_exec


def local_cores():
    """Return how many cores this machine's jobs share. For a cluster, that is not known."""
    try:
        return workflow.cores if is_local() else 1
    except WorkflowError:
        return 1


# `auto` takes this machine's GPU. On a cluster, only `cuda` asks for one.
USES_GPU = settings.device == "cuda" or (settings.device == "auto" and is_local() and bool(shutil.which("nvidia-smi")))
if USES_GPU and is_local() and "gpu" not in workflow.global_resources:
    workflow.register_resource("gpu", settings.gpus)


# These take seconds, or need the internet. Queueing them would cost more than running them.
localrules:
    all, demo, download, hold_out, language, gold, ratings, concreteness, images, label, features,
    situations, dice, align, spans, vocabulary, preterminals, ensemble, publish, oracle, evaluate,
    corpus, language_scores,
    mg_download, mg_treebank, mg_recovery, mg_movement, mg_gather,


def check_device():
    if settings.device == "cuda" and is_local() and not USES_CONDA:
        from pipeline_pkg.core.hardware import find_device

        try:
            find_device(settings.device)
        except InputError as error:
            raise WorkflowError(str(error)) from None


def needs(megabytes, minutes, gpu=False):
    """State a rule's memory and time, which each retry doubles. docs/clusters.md has the measurements."""

    def doubling(amount):
        return lambda wildcards, attempt: (amount(wildcards) if callable(amount) else amount) * 2 ** (attempt - 1)

    return {"mem_mb": doubling(megabytes), "runtime": doubling(minutes)} | ({"gpu": 1} if gpu and USES_GPU else {})


def get_training_minutes(wildcards):
    sentences = plan.systems[wildcards.experiment].settings.training.max_sentences
    return 10 + sentences // 1000 if sentences else 24 * 60


def get_encoding_minutes(wildcards):
    return 10 + settings.encoder.shard_size // 5000


def get_embed_minutes(wildcards):
    return 5 + settings.vision.shard_size // 30
