"""Two other parsers, trained with their defaults on a few gold trees: UDPipe 1 and spaCy."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.source import MemoryFile
from pipeline_pkg.doc import ROOT, Sentence
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.io.conllu import read_conllu, read_treebank
from pipeline_pkg.io.conllu_writer import conllu
from pipeline_pkg.io.gold import read_gold
from pipeline_pkg.store.published import write_measures
from pipeline_pkg.studies.treebanks import EXAMPLES, MAX_WORDS

log = logging.getLogger(__name__)

_SPACY_EPOCHS, _SPACY_BATCH = 30, 4


def udpipe(examples: Sequence[Sentence], is_raw: bool = False) -> Callable[[str], str]:
    """Return what parses CoNLL-U or, if `is_raw`, lines of text."""
    try:
        from ufal import udpipe
    except ImportError as error:
        raise InputError('This table needs UDPipe. Run `pip install ".[published]"`.') from error

    reader, given = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText("".join(map(conllu, examples)))
    while reader.nextSentence(tree := udpipe.Sentence()):
        given.append(tree)
    # Its tokeniser takes longest, and has nothing to do on gold words.
    parts = [udpipe.Trainer.DEFAULT if is_raw else udpipe.Trainer.NONE]
    parts += [udpipe.Trainer.DEFAULT] * 2
    with TemporaryDirectory() as folder:
        path = Path(folder, "model")
        path.write_bytes(
            udpipe.Trainer.train("morphodita_parsito", given, udpipe.Sentences(), *parts)
        )
        model, usual = udpipe.Model.load(str(path)), udpipe.Pipeline.DEFAULT
    form = "tokenizer=presegmented" if is_raw else "conllu"
    return lambda text: udpipe.Pipeline(model, form, usual, usual, "conllu").process(text)


def spacy_parser(examples: Sequence[Sentence]) -> Callable[[Sequence[Sentence]], list[Any]]:
    """Return what gives a spaCy document for each sentence. It starts from random weights."""
    import spacy
    from spacy.tokens import Doc
    from spacy.training import Example

    spacy.util.fix_random_seed(1)
    nlp, random = spacy.blank("xx"), Random(1)
    nlp.add_pipe("parser", config={"min_action_freq": 1})

    def bare(sentence: Sentence) -> Doc:
        starts: Any = [at == 0 for at in range(len(sentence.tokens))]
        return Doc(nlp.vocab, sentence.forms, sent_starts=starts)

    lessons = [
        Example.from_dict(
            bare(example),
            {
                "heads": [at if head == ROOT else head for at, head in enumerate(example.heads)],
                "deps": ["ROOT" if name == "root" else name for name in example.relations],
            },
        )
        for example in examples
    ]
    optimiser = nlp.initialize(lambda: lessons)
    for _ in range(_SPACY_EPOCHS):
        for batch in spacy.util.minibatch(random.sample(lessons, len(lessons)), _SPACY_BATCH):
            nlp.update(batch, drop=0.1, sgd=optimiser)
    return lambda sentences: list(nlp.pipe(map(bare, sentences)))


def parses_in(written: str) -> list[Sentence]:
    return list(read_conllu(MemoryFile("UDPipe's parses", [written]), is_ud=False))


def score(train: Path, test: Path, scores: Path) -> None:
    """Score both on gold words, after as many trees as `transfer` is given."""
    examples, gold = list(read_treebank(train))[:EXAMPLES], read_gold(None, test, punctuation=True)
    text = [Sentence.of(sentence.forms) for sentence in gold]
    by_spacy = [
        sentence.with_columns(
            head=[ROOT if token.head == token else token.head.i for token in doc],
            deprel=[token.dep_.lower() for token in doc],
        )
        for sentence, doc in zip(text, spacy_parser(examples)(text), strict=True)
    ]
    parses = {"udpipe": parses_in(udpipe(examples)("".join(map(conllu, text)))), "spacy": by_spacy}
    protocol = Protocol("ud", MAX_WORDS)
    found = {name: protocol.score(gold, trees, "dependencies") for name, trees in parses.items()}
    write_measures(scores, found)
    log.info("%s", found)
