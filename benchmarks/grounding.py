"""Score `transfer` on captions in three languages, and find what each kind of grounding adds.

    python benchmarks/grounding.py DATA OUT [SNAKEMAKE OPTIONS]

DATA has mscoco/, concreteness/ and captions/multi30k_LANGUAGE/. Test is scored, with three seeds.
A gain is over the same seed with no grounding, and has Student's 95% interval. English is also
decoded by `joint`, so that every prior can move a bracket.
"""

import json
import subprocess
import sys
from pathlib import Path
from random import Random

import pandas as pd
from scipy import stats

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.io.reading import read_split
from pipeline_pkg.io.records import Request

RECIPES = {
    "rated": {"extends": "transfer", "transfer": {"encoder": False}},
    "nothing": {"extends": "rated", "model": {"ratings": False}},
    "frame_spans": {"extends": "nothing", "priors": {"coupling": {"weight": 1}}},
    "encoder_alone": {"extends": "transfer", "model": {"ratings": False}},
}
CONTROLS = dict.fromkeys(["rated", "frame_spans"], "nothing")
CONTROLS["transfer"] = "encoder_alone"
# A language, where its concreteness comes from, and the experiments. Each control comes first.
RUNS = [
    ("de", "siblings", "nothing,rated,encoder_alone,transfer"),
    ("fr", "siblings", "rated,transfer"),
    ("en", "norms", "nothing,rated,frame_spans,encoder_alone,transfer,grounded"),
    ("en", "siblings", "rated"),
    ("en", "shuffled", "rated"),
    ("de", "shuffled", "rated"),
    ("en", "estimated", "rated"),
]


def shuffled(captions, copy):
    if not copy.exists():
        found = list(read_split(Request(captions, has_captions=True)))
        images, texts = [s.image_id for s in found], [s.text for s in found]
        Random(0).shuffle(images)
        write_lines(copy, ["image_id\tcaption", *map("\t".join, zip(images, texts, strict=True))])
    return copy


def run(data, out, language, source, experiments, snakemake):
    if language == "en":
        options = ["--preset", "mscoco", "--data", data, "--set", "evaluation.decoders=joint"]
        captions = {"train": "mscoco/train_captions.tsv.gz", "test": "mscoco/test_captions.tsv"}
    else:
        folder = f"captions/multi30k_{language}"
        options = ["--preset", "custom", "--language", language, "--heads", "function"]
        options += ["--test-deps", data / folder / "test.conllu.gz"]
        options += ["--dev-deps", data / folder / "dev.conllu.gz"]
        captions = {"train": f"{folder}/train.tsv.gz"}
    files = {split: data / name for split, name in captions.items()}
    if source == "shuffled":
        files = {split: shuffled(file, out / f"{split}.tsv") for split, file in files.items()}
    config = {
        "recipes": RECIPES,
        "concreteness": source.replace("shuffled", "siblings"),
        "data": {split: {"captions": str(file)} for split, file in files.items()},
    }
    write_lines(out / "settings.yaml", [json.dumps(config)])
    options += ["--config", out / "settings.yaml", "--experiments", experiments, "--seeds", "1,2,3"]
    command = [sys.executable, "-m", "pipeline_pkg", "run", *options, "--set", "splits=test"]
    with (out / "run.log").open("w") as log:
        command += ["--out", out, "--", "scores.parquet", *snakemake]
        subprocess.run(command, stdout=log, stderr=log, check=True)
    scores = pd.read_parquet(out / "scores.parquet").query("split == 'test' and seed > 0")
    return scores.set_index("seed").groupby(["experiment", "decoder"], sort=False)


def cell(scores, control):
    text = f"{scores.mean():.2f} ± {scores.std():.2f}"
    if control is None:
        return text
    gains = scores - control
    width = stats.t.ppf(0.975, len(gains) - 1) * gains.sem()
    return f"{text}, gain {gains.mean():+.2f} ± {width:.2f}"


def main(data, out, *snakemake):
    found = {}
    for language, source, experiments in RUNS:
        place = Path(out, f"{language}-{source}").absolute()
        runs = run(Path(data).absolute(), place, language, source, experiments, snakemake)
        for (name, decoder), scores in runs:
            measured = found[language, name, decoder] = scores[["corpus_f1", "das"]].dropna(axis=1)
            is_compared = language != "en" or decoder == "joint"
            control = found.get((language, CONTROLS.get(name), decoder)) if is_compared else None
            cells = (
                f"{m} {cell(measured[m], None if control is None else control[m])}"
                for m in measured
            )
            print(language, source, name, decoder, *cells, sep="\t", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
