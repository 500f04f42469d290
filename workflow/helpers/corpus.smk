DOWNLOADS = {file: name for name, file in inputs.MADE_FILES.items()}


def get_download_settings(wildcards):
    name = DOWNLOADS[wildcards.file]
    return {
        "kind": name.split("_")[-1],
        "url": settings.download.url,
        "pins": [pin.model_dump() for pin in settings.download.files[name]],
    }


def get_fetch_settings(wildcards):
    is_text = wildcards.pretrained == "encoder"
    return {"name": plan.readers.encoder if is_text else settings.vision.model, "is_text": is_text}


def get_cache(wildcards):
    return {"cache": f"{OUT}data/upstream"}


def get_tokenise_settings(wildcards):
    split, files = side_of(wildcards.split), plan.captions(side_of(wildcards.split))
    values = {"code": settings.language, "tokenized": settings.data.tokenized, "letters": settings.data.letters}
    if plan.is_held_out(split):
        return values | {"reading": [{"has_captions": True}]}
    documents = [path.name for path in files] if len(files) > 1 else []
    return values | {"reading": [plan.reading(split, path) for path in files], "split": split, "documents": documents}


TAG_MAP = str(plan.beside.tag_map or "") or []


def get_beside(wildcards):
    lines = {name: list(map(str, getattr(plan.beside, name))) for name in ("translations", "glosses")}
    division = DIVISION if plan.has_untokenised_text() else []
    return lines | {"tag_map": TAG_MAP, "division": division} if side_of(wildcards.split) == "train" else {}


def get_gold_source(wildcards):
    return {"gold_source": source(wildcards.split, "trees") or source(wildcards.split, "dependencies")}


def tokenised_as(split):
    """Without dev captions, even `validation` has to take its words from the gold."""
    return split if plan.captions(side_of(split)) else side_of(split)


def get_gold_settings(wildcards):
    raised = settings.data.raise_adpositions
    return {"punctuation": settings.data.gold_punctuation, "raised": settings.heads == "function" if raised is None else raised}


def get_hold_out_settings(wildcards):
    return {**get_reading(wildcards), "share": settings.data.hold_out if plan.is_held_out("dev") else 0}


SHARDS = shards_of(photographs, settings.vision.shard_size)
IMAGE_ENCODER, IMAGE_ENCODER_FILES = pretrained("model", settings.vision.model)
# What the image-matching systems and estimated concreteness read
IMAGE_VECTORS = artifact("images/train" if photographs and not plan.features else "features")


def labels_of(split):
    origin = "train" if plan.is_held_out(side_of(split)) else side_of(split)
    return artifact(f"labels/{origin}") if photographs else []


def get_embed_settings(wildcards):
    """As inputs, so many files would make the DAG slow, and a name could read as a wildcard."""
    held = digest_of([(name, records.contents(plan.photographs / name)) for name in SHARDS[wildcards.shard]])
    return IMAGE_ENCODER | {"size": settings.vision.shard_size, "shard": wildcards.shard, "held": held}


def get_reading(wildcards):
    split = wildcards.get("split", "train")
    return {"reading": plan.reading(split, plan.given(f"{split}_captions") or Path())}


def get_features_inputs(wildcards):
    if plan.features:
        return {"captions": str(plan.given("train_captions")), "features": str(plan.features)}
    return {"situations": artifact("situations/train")}


def get_ratings_inputs(wildcards):
    if plan.concreteness() == "norms":
        return {"norms": source("ratings")}
    images = {"images": IMAGE_VECTORS} if plan.concreteness() == "estimated" else {}
    return {"tokens": artifact("tokens/train"), "language": LANGUAGE, **images}


def get_ratings_layout(wildcards):
    return {"scale": settings.data.ratings_scale, **settings.data.ratings_columns.model_dump()}


def get_statistics_settings(wildcards):
    return {"direction": settings.cues.direction, "code": settings.language}


def get_pause_settings(wildcards):
    """Figures under the protocol of Kim et al. are published for text without its punctuation."""
    is_read = settings.evaluation.protocol != "kim" if settings.cues.punctuation == "auto" else settings.cues.punctuation
    return {"direction": settings.cues.direction, "reads_punctuation": is_read}
