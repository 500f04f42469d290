"""A results folder, kept up by the real stages around a parser that guesses at random."""

import re
from random import Random

import numpy as np

from pipeline_pkg.base.files import digest
from pipeline_pkg.doc import RELATIONS, ROOT, TAGS
from pipeline_pkg.io.conllu import read_corrected
from pipeline_pkg.morphology.stages import learn_morphology
from pipeline_pkg.parser.completion import tree_with
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.sentences import read_sentences, write_sentences
from pipeline_pkg.text.tokens import fit_division, tokenise
from pipeline_pkg.tokenise.words import Tokeniser
from pipeline_pkg.treebank import lessons, stages

COLUMNS = {"form": 1, "lemma": 2, "upos": 3, "feats": 5, "head": 6, "deprel": 7, "misc": 9}


def guessed(sentence, model):
    """Fill what is open. As a real model's do, the guesses change with what it has learnt."""
    random, size = Random(f"{model} {sentence.forms}"), len(sentence.tokens)
    arcs = np.random.default_rng(random.getrandbits(32)).random((size, size))
    heads = tree_with([token.head for token in sentence.tokens], arcs)
    tokens = [
        token._replace(
            upos=token.upos or random.choice(TAGS[:6]),
            head=head,
            deprel=token.deprel or ("root" if head == ROOT else random.choice(RELATIONS[1:6])),
            head_probability=random.random() if token.head is None else None,
        )
        for token, head in zip(sentence.tokens, heads, strict=True)
    ]
    return sentence._replace(tokens=tokens, filled=["upos", "head", "deprel"])


class Folder:
    def __init__(self, out, *text, examples=(), heads=None, **reading):
        self.heads = heads
        self.out, self.text, self.examples, self.reading = out, text, list(examples), reading
        self.corpus, self.lessons = out / "corpus.conllu", out / "lessons.parquet"
        out.mkdir(exist_ok=True)

    def run(self, threads=1):
        tokens, parses, completed, notes = (self.out / f"made/{name}" for name in "abcd")
        lessons.gather(self.examples, self.out, True, self.lessons, Tokeniser("und"))
        self.tally, model = lessons.tally_of(self.lessons), digest(self.lessons)
        names = [path.name for path in self.text] if self.text[1:] else []
        fit_division("und", "", lessons.words_beside(self.lessons), learnt := self.out / "made/e")
        tokenise("und", tokens, self.text, [self.reading] * len(self.text), names, division=learnt)
        write_sentences(parses, (guessed(sentence, model) for sentence in Corpus([tokens])))
        write_sentences(completed, (guessed(s, model) for s in read_sentences(self.lessons)))
        morphology = self.out / "made/f"
        learn_morphology(
            tokens, lessons.analyses_beside(self.lessons), morphology, self.out / "made/g"
        )
        given = {"files": self.examples, "examples": self.lessons, "completed": completed}
        given |= {"morphology": morphology, "heads": self.heads, "threads": threads}
        stages.write_corpus([tokens], [parses], self.out, notes, "groundgram", **given)
        stages.choose_review(
            tokens, parses, self.out / "made/review", self.out, "groundgram", morphology=morphology
        )
        self.said = notes.read_text()
        return self

    def sentences(self, name="corpus.conllu"):
        return list(read_corrected(self.out / name)) if (self.out / name).exists() else []

    def learnt(self):
        return list(read_sentences(self.lessons))


def blocks(path):
    return path.read_text().split("\n\n")[:-1]


def save(path, parts):
    path.write_text("".join(f"{part}\n\n" for part in parts))
    return path


def edit(path, place, word=None, comment=None, **cells):
    """Change one word's cells, or add a comment, as in a text editor."""
    parts = blocks(path)
    for name, value in cells.items():
        before = rf"(?m)^({word}(?:\t[^\t\n]*){{{COLUMNS[name] - 1}}}\t)[^\t\n]*"
        parts[place] = re.sub(before, rf"\g<1>{value}", parts[place])
    parts[place] = f"# {comment}\n" * bool(comment) + parts[place]
    return save(path, parts)
