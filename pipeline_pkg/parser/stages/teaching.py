"""The stages that train a parser further: on a user's examples, or on a larger parser's scores."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from pipeline_pkg.alignment.affinity import CUES, FIRST_GLOSS_CUE
from pipeline_pkg.base.files import atomic
from pipeline_pkg.base.hardware import find_device, use_threads
from pipeline_pkg.base.settings import Experiment
from pipeline_pkg.base.validation import validate
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.evidence import TRANSLATION, Evidence
from pipeline_pkg.parser.correction import TEXT_TOKENS, correct
from pipeline_pkg.parser.distillation import distil
from pipeline_pkg.parser.statistics.sample import sample
from pipeline_pkg.parser.transfer import TransferParser
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.evidence import with_evidence
from pipeline_pkg.store.model import READER, write_settings
from pipeline_pkg.store.sentences import lengths_in, read_sentences, write_sentences

log = logging.getLogger(__name__)


def learn_examples(
    examples: Path,
    reader: Path,
    tokens: Path,
    corrected: Path,
    completed: Path,
    encodings: Sequence[Path] = (),
    encoder: str | Path | None = None,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """Train on the corrected trees, and complete those that are partial."""
    parser = parser_to_teach(reader, encoder, device, threads)
    given, text = examples_in_text(examples, tokens, encodings, TEXT_TOKENS)
    write_sentences(completed, correct(parser, given, text))
    parser.save(corrected)
    log.info("Learnt from %d trees, of %d tokens", len(given), sum(len(s.tokens) for s in given))


def parser_to_teach(
    reader: Path, encoder: str | Path | None, device: str, threads: int
) -> TransferParser:
    use_threads(1)
    parser = TransferParser.load(reader, find_device(device))
    return replace(parser, threads=threads, encoder_copy=str(encoder) if encoder else None)


def examples_in_text(
    examples: Path, tokens: Path, encodings: Sequence[Path], size: int
) -> tuple[list[Sentence], list[Sentence]]:
    """Return the examples, with what is known of their lines, and a sample of the other lines."""
    given, text = list(read_sentences(examples)), []
    # Most examples are sentences of the text, so the encoder seldom has to be loaded.
    lines = {tuple(example.forms): Sentence() for example in given}
    sentences = with_evidence(Corpus([tokens]), encodings)
    for sentence, is_sampled in zip(sentences, sample(lengths_in(tokens), size), strict=True):
        if (forms := tuple(sentence.forms)) in lines:
            lines[forms] = sentence
        text += [sentence] * bool(is_sampled and forms not in lines)
    given = [
        example._replace(encoding=line.encoding, evidence=line.evidence)
        for example in given
        for line in [lines[tuple(example.forms)]]
    ]
    models = text[:: len(text) // max(len(given), 1) or 1]
    return list(map(_as_in, given, cycle(models))) if text else given, text


def _as_in(example: Sentence, line: Sentence) -> Sentence:
    """Leave an example only the kinds of evidence that a line of the text has.

    Networks that learn from glossed examples alone lean on glosses, and fail where there are none.
    """
    kinds, evidence = line.evidence or Evidence(), example.evidence
    if not kinds.glossed:
        example = example.with_columns(misc=[None] * len(example.tokens))
        evidence = evidence and evidence._replace(glosses=(), glossed=None)
        if evidence and evidence.affinities is not None:
            shown = np.arange(len(CUES)) < FIRST_GLOSS_CUE
            evidence = evidence._replace(affinities=evidence.affinities * shown)
    if not kinds.translation:
        example = example.without_comments(TRANSLATION)
        evidence = evidence and evidence._replace(translation=None, affinities=None)
    return example._replace(evidence=evidence)


def train_light(
    name: str,
    experiment: dict[str, Any],
    seed: int,
    code: str,
    corpus: list[Path],
    reader: Path,
    model: Path,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """Train the light model. `corpus` names the text's tokens, and the scores of `reader`."""
    use_threads(1, charts=threads)
    teacher = TransferParser.load(reader, find_device(device))
    sentences = list(Corpus(corpus, needs_scores=True))
    student = distil(
        teacher, sentences, validate(Experiment, experiment).training, seed, f"{name}/{seed}"
    )
    with atomic(model) as partial:
        student.save(partial / READER)
        write_settings(partial, kind="light", language=code, seed=seed, experiment=experiment)
    log.info("Learnt from %d sentences", len(sentences))
