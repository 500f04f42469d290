"""The stage that learns a text's morphology."""

import logging
from collections import Counter
from pathlib import Path

from pipeline_pkg.base.settings import SAMPLE_TOKENS
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.evidence import GLOSS, TRANSLATION
from pipeline_pkg.morphology.glossing import Glosser, glossed_in, held_out_scores
from pipeline_pkg.morphology.learning import learn
from pipeline_pkg.morphology.storage import write_analyser
from pipeline_pkg.store.evidence import read_stored_dictionary
from pipeline_pkg.store.morphology import GLOSS_SCORES
from pipeline_pkg.store.sentences import read_sentences

log = logging.getLogger(__name__)

# The commonest words of the text, among which a lemma's relatives are counted
_VOCABULARY = 20_000
FOLDS = 5


def learn_morphology(
    tokens: Path, examples: Path, morphology: Path, scores: Path, dictionary: Path | None = None
) -> None:
    """Of the text, only its words, glosses and translations are read.

    `scores` says how well glosses are drafted, if the text has some and lacks others.
    """
    given = {tuple(example.forms): example for example in read_sentences(examples)}
    words, glossed, lacks_any, size = Counter[str](), [], False, 0
    for line in read_sentences(tokens, "tokens", "words", "misc", "comments"):
        words.update(map(str.lower, line.words))
        if example := given.get(tuple(line.forms)):
            given[tuple(line.forms)] = _with_glosses_of(line, example)
        elif size < SAMPLE_TOKENS and line.has("misc") and any(line.glosses):
            glossed.append(line)
            size += len(line.tokens)
        lacks_any = lacks_any or sum(map(bool, glossed_in(line))) < len(line.words)
    glossed += [example for example in given.values() if any(example.glosses)]
    vocabulary = [word for word, _ in words.most_common(_VOCABULARY)]
    entries, glosser = read_stored_dictionary(dictionary), Glosser.fitted(glossed)
    write_analyser(morphology, learn(list(given.values()), glosser, entries, vocabulary))
    counts = held_out_scores(glossed, FOLDS) if lacks_any and len(glossed) >= FOLDS else Counter()
    GLOSS_SCORES.write(scores, [counts] * bool(counts))
    log.info("%d examples, and %d glossed sentences", len(given), len(glossed))


def _with_glosses_of(line: Sentence, example: Sentence) -> Sentence:
    rows = zip(example.tokens, line.tokens, line.glosses, strict=True)
    tokens = [
        token._replace(misc=given.misc) if gloss and not token.note(GLOSS) else token
        for token, given, gloss in rows
    ]
    translation = example.comment(TRANSLATION) or line.comment(TRANSLATION) or ""
    return example._replace(tokens=tokens).with_comment(TRANSLATION, translation)
