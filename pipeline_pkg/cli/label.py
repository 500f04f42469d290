"""`groundgram label`: a folder of photographs in, a situation for each out."""

import json
import re
import sys
from argparse import Namespace
from typing import Any

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.hardware import find_device, use_threads
from pipeline_pkg.config.bundle import DEFAULTS
from pipeline_pkg.grounding.vision.encoder import Encoder, embed_photographs
from pipeline_pkg.grounding.vision.labeller import Labeller, prompts_of
from pipeline_pkg.grounding.vision.prompts import embed_prompts
from pipeline_pkg.io.grounding.inventory import DEFAULT_INVENTORY, read_inventory
from pipeline_pkg.io.grounding.photographs import list_photographs
from pipeline_pkg.io.yaml_text import read_yaml
from pipeline_pkg.store.parquet import Row


def main(arguments: Namespace) -> int:
    files = list_photographs(arguments.folder)
    inventory = read_inventory(arguments.inventory or DEFAULT_INVENTORY)
    use_threads(arguments.threads)
    model = arguments.model or read_yaml(DEFAULTS[0])["vision"]["model"]
    encoder, labeller = Encoder(model, find_device(arguments.device)), None
    for row in embed_photographs(encoder, arguments.folder, files):
        if row["problem"]:
            print("groundgram: warning: skipped {file}: {problem}".format_map(row), file=sys.stderr)
            continue
        if labeller is None:
            labeller = Labeller(inventory, embed_prompts(encoder, prompts_of(inventory)))
            if arguments.format == "tsv":
                print(f"Model-labelled by {model}\nimage_id\tframe")
        label = labeller.label(row["vector"][None])[0] | {"image": row["file"]}
        print(_frame(label) if arguments.format == "tsv" else _record(label, model), flush=True)
    if labeller is None:
        raise InputError(f"No photograph in {arguments.folder} can be read. Check the files.")
    return 0


def _record(label: Row, model: str) -> str:
    record: dict[str, Any] = {
        "image": label["image"],
        "verb": label["verb"],
        "roles": {item["role"]: item["noun"] for item in label["roles"]},
        "confidence": round(label["confidence"], 4),
        "role_confidences": {item["role"]: round(item["confidence"], 4) for item in label["roles"]},
        "labelled_by": model,
    }
    return json.dumps(record, ensure_ascii=False)


def _frame(label: Row) -> str:
    """Write a row of the table that --frames reads."""
    items = ((label["verb"], item["role"], item["noun"]) for item in label["roles"])
    frame = " ".join("_".join(re.sub(r"[\s_]+", "-", part) for part in item) for item in items)
    # `./` keeps a spreadsheet from taking a name for a formula.
    name = re.sub(r"^(?=[=+@-])", "./", " ".join(label["image"].split()))
    return f"{name}\t{frame}"
