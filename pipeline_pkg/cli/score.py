"""`groundgram score`: each sentence's probability under the grammar alone."""

import json
import sys
from argparse import Namespace
from math import exp

from pipeline_pkg.base.hardware import find_device, use_threads
from pipeline_pkg.base.settings import MAX_WORDS
from pipeline_pkg.cli.reading import read_chunks
from pipeline_pkg.grammar.generative import PRIOR_DRAWS
from pipeline_pkg.models.pipeline import Pipeline


def main(arguments: Namespace) -> int:
    use_threads(arguments.threads)
    model = Pipeline(arguments.model, find_device(arguments.device))
    parser = model.generative()
    total, scored, words, unknown, unscored = 0.0, 0, 0, 0, 0
    for chunk in read_chunks(arguments):
        sentences = [model.prepare(given, tokenized=arguments.tokenized) for given in chunk]
        surprisal = model.surprisal(sentences) if arguments.surprisal else [None] * len(sentences)
        for sentence, value, bits in zip(sentences, model.score(sentences), surprisal, strict=True):
            length, strange = len(sentence.words), parser.unknown_words(sentence)
            row: dict[str, object] = {"log_probability": value, "words": length, "unknown": strange}
            if arguments.surprisal:
                row["surprisal"] = bits and list(zip(sentence.words, bits, strict=False))
                row["end_surprisal"] = bits and bits[-1]
            print(json.dumps(row))
            if value is None:
                unscored += 1
            else:
                total, scored = total + value, scored + 1
                words, unknown = words + length, unknown + strange
        sys.stdout.flush()

    notes = []
    if scored:
        bound = "at most " if parser.has_latent else ""
        notes.append(
            f"Perplexity: {bound}{exp(min(-total / words, 700)):.2f} for each word, over "
            f"{words:,} words in {scored:,} sentences."
        )
    if scored and parser.has_latent:
        notes.append("This grammar has a latent z, so each figure estimates a lower bound (ELBO).")
    if scored and parser.has_latent and arguments.surprisal:
        notes.append(f"Surprisal is estimated from {PRIOR_DRAWS} draws of z from its prior.")
    if unknown:
        notes.append(f"{unknown:,} of those words are unknown, and all count as one word, <unk>.")
    if unscored:
        notes.append(
            f"{unscored:,} lines have under 2 words or over {MAX_WORDS}. They get null, and are "
            "left out of the perplexity."
        )
    print(*notes or ["There are no sentences to score."], sep="\n", file=sys.stderr)
    return 0
