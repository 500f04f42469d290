"""What corrected trees add, on the target treebanks. All of it is supervised.

    python benchmarks/corrections.py curve|spacy|review TREEBANKS OUT [NAME ...]

`curve` gives the first training trees as examples, with the encoder and without. `spacy` trains
spaCy's parser on the same trees. `review` holds the sentences that a review would choose against
random ones of as many words. Both are drawn from outside the test file. It gives the share of their
heads that were wrong, and the DAS on test once they are corrected.
"""

import heapq
import json
import subprocess
import sys
from itertools import chain, compress
from pathlib import Path
from random import Random
from statistics import fmean

import spacy
from spacy.tokens import Doc
from spacy.training import Example
from targets import MAX_WORDS, scores, targets
from text_size import das

from pipeline_pkg.doc import ROOT, Sentence, Token
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.io.conllu_writer import write_conllu
from pipeline_pkg.parser.correction import TEXT_TOKENS, correct
from pipeline_pkg.parser.pretrain.trees import up_to
from pipeline_pkg.parser.statistics.sample import sample
from pipeline_pkg.parser.transfer import TransferParser
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.evidence import with_evidence
from pipeline_pkg.store.sentences import lengths_in, read_sentences
from pipeline_pkg.treebank.stages import REVIEWED, doubt

SIZES, DRAWS, SPACY_EPOCHS = [10, 50, 200], [1, 2, 3], 30


def trees_in(*paths):
    return [sentence.tokens for path in paths for sentence in read_treebank(path)]


def written(path, trees):
    bare = (
        [Token(t.form, upos=t.upos, head=t.head, deprel=t.deprel) for t in tree] for tree in trees
    )
    write_conllu(path, map(Sentence, bare))
    return path


def curve(out, files):
    yield {"trees": 0} | scores(out, files, "transfer,statistics")
    for size in SIZES:
        file = written(out / "examples.conllu", trees_in(files["train"])[:size])
        yield {"trees": size} | scores(out, files, "transfer,statistics", "--examples", file)


def review(out, files):
    parses, built = "parses/transfer/1/train.mbr.priors-on.parquet", out / "artifacts"
    scores(out, files, "transfer", targets=[parses])
    found = {key_of(parse.tokens): parse for parse in read_sentences(out / parses)}
    gold = [tree for tree in trees_in(files["test"]) if len(tree) <= MAX_WORDS]
    others = trees_in(*(path for split, path in files.items() if split != "test"))
    pool = {key_of(tree): tree for tree in others}
    for tree in trees_in(files["test"]):
        pool.pop(key_of(tree), None)
    chosen = heapq.nlargest(REVIEWED, pool.values(), key=lambda tree: doubt(found[key_of(tree)]))
    choices = {"review": chosen}
    for seed in DRAWS:
        shuffled = Random(seed).sample(list(pool.values()), len(pool))
        choices[f"random {seed}"] = up_to(shuffled, sum(map(len, chosen)))
    for choice, trees in choices.items():
        pairs = (zip(tree, found[key_of(tree)].heads, strict=True) for tree in trees)
        wrong = fmean(token.head != head for token, head in chain(*pairs) if token.upos != "PUNCT")
        figures = {"wrong": 100 * wrong, "das": das_after(built, trees, gold)}
        size = {"choice": choice, "trees": len(trees), "words": sum(map(len, trees))}
        yield size | {name: round(value, 2) for name, value in figures.items()}


def key_of(tree):
    return tuple(token.form for token in tree)


def das_after(built, trees, gold):
    """Correct the parser directly, which is several times as fast as a run."""
    tokens, encodings = built / "tokens/train.parquet", sorted(built.glob("encodings/train/*"))
    text = list(with_evidence(Corpus([tokens]), encodings))
    vectors = {key_of(sentence.tokens): sentence.encoding for sentence in text}
    given, scored = (
        [Sentence(encoding=vectors[key_of(tree)]).with_tokens(tree) for tree in part]
        for part in (trees, gold)
    )
    parser = TransferParser.load(built / "readers/transfer")
    correct(parser, given, list(compress(text, sample(lengths_in(tokens), TEXT_TOKENS))))
    return das(parser, scored)


def spacys(out, files):
    gold = trees_in(files["test"])
    for size in SIZES:
        nlp = trained_spacy(trees_in(files["train"])[:size])
        found = [
            [
                token._replace(head=ROOT if word.head == word else word.head.i)
                for token, word in zip(tree, doc, strict=True)
            ]
            for tree, doc in zip(gold, nlp.pipe(as_doc(nlp, tree) for tree in gold), strict=True)
        ]
        command = [sys.executable, "-m", "pipeline_pkg", "evaluate", "--json", "--protocol", "ud"]
        command += ["--gold-deps", files["test"], "--deps", written(out / "spacy.conllu", found)]
        printed = subprocess.check_output([*command, "--max-words", str(MAX_WORDS)])
        yield {"trees": size, "spacy": json.loads(printed)["das"]}


def as_doc(nlp, tree):
    starts = [index == 0 for index in range(len(tree))]
    return Doc(nlp.vocab, [token.form for token in tree], sent_starts=starts)


def trained_spacy(trees):
    """Its default network, from random weights. No rare relation is dropped."""
    spacy.util.fix_random_seed(1)
    nlp, lessons, random = spacy.blank("xx"), [], Random(1)
    nlp.add_pipe("parser", config={"min_action_freq": 1})
    for tree in trees:
        heads = [i if token.head == ROOT else token.head for i, token in enumerate(tree)]
        answers = {"heads": heads, "deps": [token.deprel for token in tree]}
        lessons.append(Example.from_dict(as_doc(nlp, tree), answers))
    optimiser = nlp.initialize(lambda: lessons)
    for _ in range(SPACY_EPOCHS):
        random.shuffle(lessons)
        for batch in spacy.util.minibatch(lessons, 4):
            nlp.update(batch, drop=0.2, sgd=optimiser)
    return nlp


def main(part, folder, out, *names):
    measure = {"curve": curve, "spacy": spacys, "review": review}[part]
    for name, files in targets(folder, names).items():
        for row in measure(Path(out, name).resolve(), files):
            print(json.dumps({"treebank": name} | row), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
