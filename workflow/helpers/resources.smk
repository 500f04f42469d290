def is_local():
    """Snakemake names its executor only after it has read these files."""
    return workflow.is_main_process and workflow.local_exec


def local_cores():
    """Return how many cores this machine's jobs share. For a cluster, that is not known."""
    try:
        return workflow.cores if is_local() else 1
    except WorkflowError:
        return 1


def uses_gpu(wildcards):
    return not why_on_the_cpu() if device_of(wildcards) == "auto" else device_of(wildcards) == "cuda"


def why_on_the_cpu():
    """`auto` takes this machine's GPU. Under conda, the jobs' torch may not be installed yet."""
    if not is_local():
        return "on a cluster only device=cuda asks for a GPU"
    return why_no_gpu(has_driver if USES_CONDA else torch_has_gpu)


def device_of(wildcards):
    """A parser without a grammar or the neural parser has no work for a GPU."""
    system = plan.systems.get(wildcards.get("experiment"))
    return "cpu" if system and not (system.settings.model.grammar or plan.readers.behind(wildcards.experiment)) else settings.device


# A limit on `gpu` would hold on a cluster too.
if not IS_INNER and "gpu" not in workflow.global_resources:
    workflow.register_resource("local_gpu", settings.gpus)


def check_device():
    if settings.device == "auto" and (reason := why_on_the_cpu()):
        print(f"Running on the CPU, as {reason}.", flush=True)
    if settings.device == "cuda" and is_local() and not USES_CONDA:
        from pipeline_pkg.base.hardware import find_device

        try:
            find_device(settings.device)
        except InputError as error:
            raise WorkflowError(str(error)) from None


def needs(megabytes, minutes, gpu=False):
    """State a rule's memory and time, which each retry doubles. docs/guides/clusters.md has the measurements."""

    def doubling(amount):
        return lambda wildcards, attempt: (amount(wildcards) if callable(amount) else amount) * 2 ** (attempt - 1)

    return {"mem_mb": doubling(megabytes), "runtime": doubling(minutes)} | (gpu_needs() if gpu else {})


def gpu_needs():
    """These are functions, as the executor is not known yet. Snakemake drops a resource that is None."""
    resources = {
        "gpu": lambda wildcards: 1 if uses_gpu(wildcards) else None,
        "local_gpu": lambda wildcards: 1 if is_local() and uses_gpu(wildcards) else None,
    }
    return resources | ({"slurm_partition": get_partition} if settings.gpu_partition else {})


def get_partition(wildcards, input, attempt, threads, rulename, async_run):
    """A job with no work for a GPU gets the default, which may be an expression in all of these."""
    usual = (workflow.resource_settings.default_resources or {}).get("slurm_partition")
    if uses_gpu(wildcards):
        return settings.gpu_partition
    job = dict(input=input, attempt=attempt, threads=threads, rulename=rulename, async_run=async_run)
    return usual and usual.evaluate(wildcards, **job).value


def get_training_minutes(wildcards):
    sentences = plan.systems[wildcards.experiment].settings.training.max_sentences
    return 10 + sentences // 1000 if sentences else 24 * 60


def get_encoding_minutes(wildcards):
    return 10 + settings.encoder.shard_size // 5000


def get_text_minutes(wildcards):
    return 20 + plan.other_shards * settings.corpus.shard_size // 500_000


def get_rest_minutes(wildcards):
    return 10 + settings.corpus.shard_size // 100_000


def get_embed_minutes(wildcards):
    return 5 + settings.vision.shard_size // 30


def may_fork():
    """A fork has Snakemake's packages, and does not end in the order that a user's code may expect."""
    return sys.platform == "linux" and is_local() and not (workflow.deployment_settings.deployment_method or plan.code)


def start_server():
    if may_fork():
        forks.start(shlex.split(LAUNCHER))
