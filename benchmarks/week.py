"""From raw lines and corrected trees to a treebank, beside UDPipe 1 and the release 368f6e2.

    python benchmarks/week.py FIELD OUT [--systems NAME ...] [--languages NAME ...] [--on dev]

The examples are the first trees of each target's dev file, and the text is the `# text` lines of
dev and test. With `glossed`, a system has the gold words, and any translations and glosses that it
can read. Scores are the official scorer's, on test or on the dev trees past the examples.

It needs `pip install ufal.udpipe webencodings`, and a checkout. A parse that OUT has is not made
again, so a run that was stopped goes on.
"""

import json
import os
import subprocess
import sys
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from shutil import copyfile

import pandas as pd
from udtools import udeval
from udtools.incident import IncidentType
from udtools.validator import Validator

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.doc.drafts import CORRECTED
from pipeline_pkg.io.conllu import read_conllu, read_treebank
from pipeline_pkg.io.conllu_writer import conllu, write_conllu
from pipeline_pkg.io.treebanks import TARGET, list_treebanks
from pipeline_pkg.studies.treebanks import blanked

CHECKOUT, RELEASE, EXAMPLES = Path(__file__).resolve().parents[1], "368f6e2", 100
# How many trees each system gets, from raw lines and from glossed words. None is all of dev.
SIZES = {
    "groundgram": {"raw": [0, 10, 25, 50, EXAMPLES], "glossed": [EXAMPLES]},
    RELEASE: {"raw": [EXAMPLES], "glossed": [EXAMPLES]},
    "udpipe": {"raw": [EXAMPLES], "glossed": [EXAMPLES, 200, None]},
}
MEASURES = ["Words", "Lemmas", "UFeats", "UPOS", "UAS", "LAS"]


def by_groundgram(package, folder, given, gold, examples, parses):
    """Each size is a rerun in one folder, as a user's next round would be."""
    text = folder / ("text.txt" if given == "raw" else "text.conllu")
    if given == "raw":
        write_lines(text, [sentence.text for sentence in gold])
    else:
        write_conllu(text, blanked(gold, "glosses"))
    command = [sys.executable, "-m", "pipeline_pkg", "run", "--text", text, "--out", folder / "out"]
    if examples:
        write_conllu(folder / "examples.conllu", examples)
        command += ["--examples", folder / "examples.conllu"]
    estimates = ["artifacts/estimate.parquet"] * (package == CHECKOUT and len(examples) == EXAMPLES)
    subprocess.run(
        [*command, "--cores", "1", "--", "corpus.conllu", *estimates],
        env=os.environ | {"PYTHONPATH": f"{package}:{os.environ.get('PYTHONPATH', '')}"},
        cwd=folder,
        stdout=sys.stderr,
        check=True,
    )
    copyfile(folder / "out/corpus.conllu", parses)


def by_udpipe(folder, given, gold, examples, parses):
    """Train its tokeniser, tagger and parser with their defaults."""
    from ufal import udpipe

    path = folder.parent / f"{len(examples)}.udpipe"
    if not path.exists():
        reader, trees = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
        reader.setText("".join(map(conllu, examples)))
        while reader.nextSentence(tree := udpipe.Sentence()):
            trees.append(tree)
        # Its tokeniser takes longest, and has nothing to do on gold words.
        defaults = [udpipe.Trainer.DEFAULT if given == "raw" else udpipe.Trainer.NONE]
        defaults += [udpipe.Trainer.DEFAULT] * 2
        method = "morphodita_parsito"
        path.write_bytes(udpipe.Trainer.train(method, trees, udpipe.Sentences(), *defaults))
    model, usual = udpipe.Model.load(str(path)), udpipe.Pipeline.DEFAULT
    form, text = "tokenizer=presegmented", "".join(f"{sentence.text}\n" for sentence in gold)
    if given == "glossed":
        form, text = "conllu", "".join(map(conllu, blanked(gold, "words")))
    parses.write_text(udpipe.Pipeline(model, form, usual, usual, "conllu").process(text), "utf-8")


def scored(folder, gold, parses):
    """A column that the gold leaves empty has no score."""
    files = [folder / "gold.conllu", folder / "scored.conllu"]
    for path, sentences in zip(files, (gold, map(respelt, gold, parses)), strict=True):
        write_conllu(path, sentences)
    found = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in files))
    columns = {"Lemmas": "lemma", "UFeats": "feats"}
    lacking = [name for name, column in columns.items() if not any(s.has(column) for s in gold)]
    return {name: 100 * found[name].f1 for name in MEASURES if name not in lacking}


def respelt(gold, parse):
    """The release drops multiword tokens, so that a contraction no longer spells the text."""
    if gold.spellings[0] == parse.spellings[0] or len(gold.tokens) != len(parse.tokens):
        return parse
    return parse.with_columns(form=gold.forms)._replace(multiwords=gold.multiwords)


def errors_in(folder, parses):
    """Count the validator's errors, up to level 3, in the sentences that the model drafted."""
    write_conllu(folder / "drafts.conllu", (s for s in parses if not s.comment(CORRECTED)))
    state = Validator("ud", 3, output=None).validate_files([str(folder / "drafts.conllu")])
    return sum(state.error_counter[IncidentType.ERROR].values())


def measured(out, system, files, split):
    dev, test = (list(read_treebank(files[name])) for name in ("dev", "test"))
    part = slice(len(dev), None) if split == "test" else slice(EXAMPLES, len(dev))
    rows = []
    for given, size in ((given, n) for given, sizes in SIZES[system].items() for n in sizes):
        folder, examples = out / system / given, dev[:size]
        folder.mkdir(parents=True, exist_ok=True)
        if not (path := folder / f"{len(examples)}.conllu").exists():
            if system == "udpipe":
                by_udpipe(folder, given, dev + test, examples, path)
            else:
                package = out.parent / RELEASE if system == RELEASE else CHECKOUT
                by_groundgram(package, folder, given, dev + test, examples, path)
        parses = list(read_conllu(path, is_ud=False))
        row = {"system": system, "given": given, "trees": "all" if size is None else str(size)}
        if (gold := (dev + test)[part]) and (split == "test" or size in SIZES["groundgram"]["raw"]):
            row |= {"language": out.name} | scored(folder, gold, parses[part])
            if system == "groundgram":
                row |= {"errors": errors_in(folder, parses)} | estimated(folder, size)
            rows.append(row)
    return rows


def estimated(folder, size):
    if size != EXAMPLES:
        return {}
    return {"estimate": pd.read_parquet(folder / "out/artifacts/estimate.parquet").las.iloc[-1]}


def main():
    options = ArgumentParser(description=__doc__)
    options.add_argument("field", type=Path)
    options.add_argument("out", type=Path)
    options.add_argument("--systems", nargs="+", choices=SIZES, default=list(SIZES))
    options.add_argument("--languages", nargs="+")
    options.add_argument("--on", choices=["dev", "test"], default="test")
    options.add_argument("--jobs", type=int, default=2)
    arguments = options.parse_args()
    out, treebanks = arguments.out.resolve(), list_treebanks(arguments.field.resolve())
    if RELEASE in arguments.systems and not (out / RELEASE).exists():
        (out / RELEASE).mkdir(parents=True)
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=CHECKOUT)
        subprocess.run(["tar", "-x"], input=archive, cwd=out / RELEASE, check=True)
    names = arguments.languages or [n for n, found in treebanks.items() if found.role == TARGET]
    with ProcessPoolExecutor(arguments.jobs) as workers:
        jobs = [
            workers.submit(measured, out / name, system, files, arguments.on)
            for system in arguments.systems
            for name in names
            for files in [{file.name.partition(".")[0]: file for file in treebanks[name].files}]
        ]
        rows = [row for job in jobs for row in job.result()]
    write_lines(out / f"{arguments.on}.jsonl", map(json.dumps, rows))
    table = pd.DataFrame(rows).set_index(["system", "given", "trees", "language"])
    if "estimate" in table:
        table["estimate's error"] = (table.estimate - table.LAS).abs()
    for part in (table, table.groupby(level=[0, 1, 2], sort=False).mean()):
        print(part.round(1).to_string())


if __name__ == "__main__":
    main()
