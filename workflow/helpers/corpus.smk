DOWNLOADS = {file: name for name, file in inputs.MADE_FILES.items()}


def get_download_settings(wildcards):
    name = DOWNLOADS[wildcards.file]
    return {
        "kind": name.split("_")[-1],
        "url": settings.download.url,
        "pins": [pin.model_dump() for pin in settings.download.files[name]],
        "cache": f"{OUT}data/upstream",
    }


def get_tokenise_settings(wildcards):
    split, values = tokenised_as(wildcards.split), {"code": settings.language, "tokenized": settings.data.tokenized}
    if side_of(split) == "train":
        values["split_sentences"] = settings.data.split_sentences
    if not plan.is_held_out(side_of(split)):
        values |= {"columns": COLUMNS, "split": side_of(split)}
    if gold_of(split):
        values["gold_source"] = source(split, "trees") or source(split, "dependencies")
    return values


def tokenised_as(split):
    """Without dev captions, even `validation` has to take its words from the gold."""
    return split if plan.captions(side_of(split)) else side_of(split)


def get_gold_settings(wildcards):
    return {"punctuation": settings.data.gold_punctuation, "raised": settings.data.raise_adpositions}


def get_hold_out_settings(wildcards):
    return {"columns": COLUMNS, "share": settings.data.hold_out if plan.is_held_out("dev") else 0}


SHARDS = shards_of(photographs, settings.vision.shard_size)
ENCODER = {"model": settings.vision.model, "device": settings.device}
# What the image-matching systems and estimated concreteness read
IMAGE_VECTORS = artifact("images/train" if photographs and not plan.features else "features")


def labels_of(split):
    origin = "train" if plan.is_held_out(side_of(split)) else side_of(split)
    return artifact(f"labels/{origin}") if photographs else []


def get_embed_settings(wildcards):
    place = {"folder": str(plan.photographs), "size": settings.vision.shard_size}
    return ENCODER | place | {"shard": wildcards.shard}


def get_features_inputs(wildcards):
    if plan.features:
        return {"captions": str(plan.given("train_captions")), "features": str(plan.features)}
    return {"situations": artifact("situations/train")}


def get_ratings_inputs(wildcards):
    if plan.concreteness() == "norms":
        return {"norms": source("ratings")}
    images = {"images": IMAGE_VECTORS} if plan.concreteness() == "estimated" else {}
    return {"tokens": artifact("tokens/train"), **images}


def get_ratings_layout(wildcards):
    return {"scale": settings.data.ratings_scale, **settings.data.ratings_columns.model_dump()}


def get_statistics_settings(wildcards):
    return {"direction": settings.cues.direction, "use_ratings": wildcards.ratings == "rated", "code": settings.language}
