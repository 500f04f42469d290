"""The stages that count the training words and give them vectors."""

import logging
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import fasttext
import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.base.files import digest_of
from pipeline_pkg.doc.words import UNKNOWN, Vocabulary, normalise
from pipeline_pkg.io.vectors import read_vectors
from pipeline_pkg.store.lexicon import VECTORS, VOCABULARY, read_vocabulary
from pipeline_pkg.store.sentences import lengths_in, read_sentences

log = logging.getLogger(__name__)


def count_words(tokens: Path, size: int, vocabulary: Path) -> None:
    """Keep the commonest training words."""
    counts = Counter(normalise(word) for s in read_sentences(tokens, "words") for word in s.words)
    # Ties are shuffled: the order in which they were met would spell out the text, and that of the
    # alphabet would let spelling play a part. Only the text gives the seed.
    items = list(counts.items())
    Random(digest_of([list(counts.values()), lengths_in(tokens, "words").tolist()])).shuffle(items)
    kept = [item for item in Counter(dict(items)).most_common(size) if item[0] != UNKNOWN][
        : size - 1
    ]
    unknown = counts.total() - sum(count for _, count in kept)
    rows = ({"word": word, "count": count} for word, count in [(UNKNOWN, unknown), *kept])
    VOCABULARY.write(vocabulary, rows)
    log.info("Kept %d of %d words; %d tokens are unknown", len(kept), len(counts), unknown)


def embed_words(
    tokens: Path,
    vocabulary: Path,
    vectors: Path,
    dimensions: int,
    epochs: int,
    window: int,
    pretrained: Path | None = None,
) -> None:
    """A fastText vector for each word of the vocabulary."""
    known = read_vocabulary(vocabulary)
    if pretrained:
        found = read_vectors(pretrained, set(known.words))
    else:
        found = _train(tokens, known, dimensions, epochs, window)
    log.info("%d of %d words have a vector; the rest get the mean", len(found), len(known))
    mean = np.mean([found[word] for word in known.words if word in found], axis=0)
    VECTORS.write(vectors, ({"word": w, "vector": found.get(w, mean)} for w in known.words))


def _train(
    tokens: Path, known: Vocabulary, dimensions: int, epochs: int, window: int
) -> dict[str, NDArray[np.float32]]:
    with TemporaryDirectory() as folder:
        corpus, start = Path(folder, "corpus.txt"), Path(folder, "start.vec")
        # fastText gets ids, as a word may have a space in it.
        _write_random_vectors(start, [*map(str, range(len(known))), fasttext.EOS], dimensions)
        with corpus.open("w", encoding="utf-8") as file:
            for sentence in read_sentences(tokens, "words"):
                print(*known.encode(sentence.words), file=file)
        model = fasttext.train_unsupervised(
            str(corpus),
            model="skipgram",
            dim=dimensions,
            epoch=epochs,
            ws=window,
            minCount=1,
            pretrainedVectors=str(start),
            maxn=0,
            bucket=0,
            # The default discards most function words, which are what tells word classes apart.
            t=1e-2,
            # With more threads, fastText gives different vectors on each run.
            thread=1,
            verbose=0,
        )
    return {word: model.get_word_vector(str(index)) for index, word in enumerate(known.words)}


def _write_random_vectors(path: Path, words: list[str], dimensions: int) -> None:
    """Give every row a start. On one thread, fastText 0.9.3 leaves nine in ten uninitialised.

    Character n-grams cannot be given a start in this way, which is why they are off.
    """
    start = np.random.default_rng(0).uniform(-1, 1, (len(words), dimensions)) / dimensions
    with path.open("w", encoding="utf-8") as file:
        print(*start.shape, file=file)
        for word, vector in zip(words, start.round(6).tolist(), strict=True):
            print(word, *vector, file=file)
