CUE_NETWORKS = f"{OUT}cues"
SOURCE_VIEWS = [artifact(f"sources/{name}") for name in plan.sources]
CUE_NETWORK = f"{OUT}checkpoints/cues/{{evidence}}-{{number}}"
EVIDENCE = ["statistics", "encoder"] if plan.readers.encoder else ["statistics"]
# Those for captions come last.
FITTED = expand(CUE_NETWORK, evidence=EVIDENCE, number=range(settings.treebanks.networks))
FITTED += expand(CUE_NETWORK, evidence="captions", number=0)


def get_view_settings(wildcards):
    tokens = settings.treebanks.encoded_tokens
    return {"name": wildcards.treebank, "tokens": tokens, "device": settings.device} | TEXT_ENCODER


def get_fit_settings(wildcards):
    tokens = settings.treebanks.caption_tokens if wildcards.evidence == "captions" else settings.treebanks.tokens
    return {"evidence": wildcards.evidence, "number": int(wildcards.number), "tokens": tokens}


def get_bundle_settings(wildcards):
    return TEXT_ENCODER | {"credits": {name: [source.licence, source.origin] for name, source in plan.sources.items()}}
