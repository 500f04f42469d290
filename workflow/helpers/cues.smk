CUE_NETWORKS = f"{OUT}cues"
# A treebank that both folders have is one source. Its trees are the first's, and its notes the second's.
ALL_SOURCES = plan.small_sources | plan.sources
SOURCE_VIEWS = [artifact(f"sources/{name}") for name in plan.sources]
ALL_VIEWS = [artifact(f"sources/{name}") for name in ALL_SOURCES]
SOURCE_EVIDENCE = [artifact(f"source_evidence/{name}") for name in plan.small_sources if plan.readers.encoder]
CUE_NETWORK = f"{OUT}checkpoints/cues/{{evidence}}-{{number}}"
FURTHER_NETWORK = f"{OUT}checkpoints/further/{{evidence}}-{{number}}"
TRANSLATOR = CUE_NETWORK.format(evidence="encoder", number=0) if plan.readers.encoder else []
EVIDENCE = ["statistics", "encoder"] if plan.readers.encoder else ["statistics"]
# The one for captions comes last.
FITTED = expand(FURTHER_NETWORK, evidence=EVIDENCE, number=range(settings.treebanks.networks))
FITTED += expand(CUE_NETWORK, evidence="captions", number=0)
# A small source has few trees, and the encoder seldom knows its language.
SMALL_SHARE = 8 / 15


def get_view_settings(wildcards):
    is_large = wildcards.treebank in plan.sources
    tokens = round(settings.treebanks.encoded_tokens * (1 if is_large else SMALL_SHARE))
    return {"name": wildcards.treebank, "tokens": tokens, "varied": is_large} | TEXT_ENCODER


def get_evidence_settings(wildcards):
    return {"name": wildcards.treebank} | TEXT_ENCODER


def get_fit_settings(wildcards):
    tokens = settings.treebanks.caption_tokens if wildcards.evidence == "captions" else settings.treebanks.tokens
    return {"evidence": wildcards.evidence, "number": int(wildcards.number), "tokens": tokens}


def get_further_settings(wildcards):
    return {"number": int(wildcards.number), "tokens": settings.treebanks.further_tokens}


def get_bundle_settings(wildcards):
    return TEXT_ENCODER | {"credits": {name: [ALL_SOURCES[name].licence, ALL_SOURCES[name].origin] for name in sorted(ALL_SOURCES)}}
