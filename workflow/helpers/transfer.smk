READER = f"{OUT}artifacts/readers/{{reader}}"
ENCODING = artifact("encodings/{split}/{shard}-of-{shards}")
# The most that one job of the learnt cues takes. Snakemake lowers it to --cores.
SHARED_THREADS = 4


def get_encodings(wildcards):
    if not plan.readers.encoder_of(wildcards.reader.removesuffix(CORRECTED)):
        return []
    split = wildcards.get("split", "train")
    shards = plan.readers.shards(plan.text or [plan.given("train_captions")]) if split == "train" else 1
    return expand(ENCODING, split=split, shard=range(shards), shards=shards)


def networks_of(wildcards):
    """Encoding serves every reader, and is checked against the first that needs it."""
    reader = wildcards.get("reader") or next(filter(plan.readers.encoder_of, plan.readers_in_use()))
    return plan.readers.networks(reader)


def get_job_with_networks(wildcards, input, output, threads):
    return job_of(input, output, networks=str(networks_of(wildcards)), **counts_of(threads))


def get_encode_settings(wildcards):
    place = {"shard": int(wildcards.shard), "shards": int(wildcards.shards)}
    return place | {"encoder": plan.readers.encoder} | get_reading_settings(wildcards)


def get_reading_settings(wildcards):
    """A text is all parsed. Of training captions, a sample is enough to train on."""
    return {"whole": bool(plan.text) or wildcards.split != "train", "device": settings.device}


def get_reader_ratings(wildcards):
    return artifact("concreteness/train") if plan.systems[wildcards.reader].settings.model.ratings else []


def get_adapt_settings(wildcards):
    transfer = plan.systems[wildcards.reader].transfer
    return {
        "encoder": plan.readers.encoder_of(wildcards.reader),
        "heads": settings.heads,
        "rounds": transfer.rounds,
        "captions": True if transfer.captions is None and not plan.text else transfer.captions,
        "device": settings.device,
    }


def get_corpus_settings(wildcards):
    names = [plan.with_models()[0], *filter(None, [plan.light])]
    parser = signature_of(*dict.fromkeys(names)) + ", except where corrected = yes" * bool(plan.examples)
    return {"parser": parser, "names": names}


def signature_of(*names):
    return "; ".join(f"the model {name} of groundgram, which has seen {plan.seen(name)}" for name in names)
