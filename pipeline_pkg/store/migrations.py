"""What earlier releases stored, brought to today's formats as it is read."""

import re
from typing import Any

# Where a run keeps the outputs of an earlier release, when it builds them again
EARLIER = "earlier"
# What version 1 trained with, before these keys
IMPLIED: dict[str, dict[str, Any]] = {
    "model": {"kind": "lpcfg", "predicts": "both", "images": False},
    "training": {"captions": "all", "lean": 0.0, "latent_from": 0.0, "sampled_words": None},
}
# The parts of a network in version 1, by the start of their names
_PARTS = {
    "from_statistics": "features.statistics.linear",
    "from_encodings": "features.encoder.linear",
    "from_ratings": "features.ratings.linear",
    "from_spelling": "features.spelling",
    r"pairs\.([01])": r"outputs.heads.scorers.\1",
    r"pairs\.2": "outputs.spans.scorer",
    "tags": "outputs.tags.linear",
    "(ends|sides|labels)": r"outputs.relations.\1",
}


def migrated_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """Take the settings.json of version 1 or 2, which 368f6e2 wrote too."""
    settings = {"seed": 0} | settings
    if "experiment" not in settings:
        return settings
    experiment = settings["experiment"]
    for section, values in IMPLIED.items():
        experiment[section] = values | experiment[section]
    # A model with shared phrases never had those of a sentence that it was given to parse.
    experiment["priors"].pop("shared", None)
    is_alone = settings.get("corrected") or not experiment["model"]["grammar"]
    if is_alone and experiment["priors"].keys() == {"learnt_arcs", "learnt_spans"}:
        settings["kind"] = "transfer"
    if settings["kind"] == "light":
        experiment["parsing"] = {"decoder": "joint", "priors": True}
    return settings


def migrated_description(values: dict[str, Any]) -> dict[str, Any]:
    """Take the networks.json of version 1, which had each network's width of encodings."""
    widths, captions = values.pop("widths"), values.pop("captions", 0)
    embedded, networks = values.pop("embedded", ()), []
    for index, width in enumerate(widths):
        is_for_captions = index >= len(widths) - captions
        features: dict[str, list[int]] = {"statistics": [], "likeness": []}
        features |= {"ratings": []} if is_for_captions else {}
        features |= {"spelling": embedded} if embedded else {}
        features |= {"encoder": [width]} if width else {}
        outputs = dict.fromkeys(["heads", "spans", "tags", "relations"], ())
        hidden = 80 if is_for_captions else 96
        networks.append({"hidden": hidden, "features": features, "outputs": outputs})
    return values | {"networks": networks}


def migrated_weight(name: str) -> str:
    """Return today's name for a weight of the networks. Today's names stay as they are."""
    member, part = re.findall(r"^(members\.\d+\.|)(.*)", name)[0]
    for old, new in _PARTS.items():
        part = re.sub(f"^{old}", new, part)
    return member + re.sub(r"(scorer|scorers\.\d)\.likeness", r"\1.pairs.likeness", part)
