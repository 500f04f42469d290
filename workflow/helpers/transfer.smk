READER = f"{OUT}artifacts/readers/{{reader}}"
ENCODING = artifact("encodings/{split}/{shard}-of-{shards}")
LINKS = artifact("links/{reader}")
ALIGNER = f"{OUT}artifacts/aligners/{{reader}}"
DICTIONARY = artifact("dictionary") if plan.beside.dictionary else []
TEXT_ENCODER, TEXT_ENCODER_FILES = pretrained("encoder", plan.readers.encoder)
# The most that one job of the parser takes. Snakemake lowers it to --cores.
SHARED_THREADS = 4


def vectors_of(reader, split):
    if not plan.readers.encoder_of(reader):
        return []
    shards = plan.readers.shards(plan.text or [plan.given("train_captions")]) if split == "train" else 1
    return expand(ENCODING, split=split, shard=range(shards), shards=shards)


def encodings_of(reader, split):
    """Return what a parser reads beside the tokens: the encoder's vectors, and a text's links."""
    reader = reader.removesuffix(CORRECTED)
    return vectors_of(reader, split) + [LINKS.format(reader=reader)] * (split == "train" and plan.has_evidence())


def get_alignment_settings(wildcards):
    # The tags of a text that is scored may be the gold ones.
    reads_tags = not any(map(plan.has_gold, settings.splits))
    encoder = TEXT_ENCODER if plan.readers.encoder_of(wildcards.reader) else {}
    return encoder | {"reads_tags": reads_tags, "precision": settings.encoder.precision}


def get_memo(wildcards):
    """Only a text's words change from one round of corrections to the next."""
    name = "-".join(str(value) for key, value in wildcards.items() if key != "shards")
    return {"memo": str(Path(settings.out, SCRATCH, "vectors", name))} if plan.text else {}


def get_encodings(wildcards):
    return encodings_of(wildcards.reader, wildcards.get("split", "train"))


def get_networks(wildcards):
    """Encoding serves every reader, and is checked against the first that needs it."""
    reader = wildcards.get("reader") or next(filter(plan.readers.encoder_of, plan.readers_in_use()))
    return str(plan.readers.networks(reader))


def get_encode_settings(wildcards):
    place = {"shard": int(wildcards.shard), "shards": int(wildcards.shards)}
    return place | TEXT_ENCODER | {"precision": settings.encoder.precision} | get_scoring_settings(wildcards)


def get_scoring_settings(wildcards):
    """A text is all parsed. Of training captions, a sample is enough to train on."""
    return {"whole": bool(plan.text) or wildcards.split != "train"}


def reads_captions(reader):
    captions = plan.systems[reader].transfer.captions
    return not plan.text if captions is None else captions


def get_adapted_corpus(wildcards):
    is_rated = plan.systems[wildcards.reader].settings.model.ratings and plan.has_ratings() and reads_captions(wildcards.reader)
    return [artifact("tokens/train")] + [artifact("concreteness/train")] * is_rated


def get_adapt_settings(wildcards):
    return {
        "heads": settings.heads,
        "rounds": plan.systems[wildcards.reader].transfer.rounds,
        "captions": reads_captions(wildcards.reader),
        "precision": settings.encoder.precision,
    }


def get_counting_threads(wildcards):
    """Counting needs no core of its own beside the encoder, which leaves one idle while it loads."""
    return 0 if plan.readers.encoder and not IS_INNER and local_cores() > 1 else 1
