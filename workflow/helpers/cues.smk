CUE_NETWORKS = f"{OUT}cues"
SOURCE_VIEWS = [artifact(f"sources/{name}") for name in plan.sources]
CUE_NETWORK = f"{OUT}checkpoints/cues/{{evidence}}-{{number}}.safetensors"
EVIDENCE = ["statistics", "encoder"] if plan.readers.encoder else ["statistics"]


def get_view_settings(wildcards):
    tokens = settings.treebanks.encoded_tokens
    return {"name": wildcards.treebank, "encoder": plan.readers.encoder, "tokens": tokens, "device": settings.device}


def get_fit_settings(wildcards):
    return {"evidence": wildcards.evidence, "number": int(wildcards.number), "tokens": settings.treebanks.tokens}


def get_bundle_settings(wildcards):
    return {"encoder": plan.readers.encoder, "credits": {name: [own.licence, own.origin] for name, own in plan.sources.items()}}
