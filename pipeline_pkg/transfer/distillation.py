"""Teach one network, which reads only words and statistics, what a whole reader makes of a text."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.special import expit, softmax

from pipeline_pkg.core.progress import Progress
from pipeline_pkg.core.punctuation import PUNCTUATION, find_leaves
from pipeline_pkg.core.sentence import Cues, Sentence
from pipeline_pkg.core.settings import Training
from pipeline_pkg.core.universal import RELATIONS, TAGS
from pipeline_pkg.transfer.committee import STATISTICS
from pipeline_pkg.transfer.lessons import UNKNOWN, Course, Lesson, teach
from pipeline_pkg.transfer.network import CONVENTIONS, EMBEDDED
from pipeline_pkg.transfer.passage import Passage
from pipeline_pkg.transfer.reader import Reader
from pipeline_pkg.transfer.statistics.pruning import pruned


def distil(
    teacher: Reader, sentences: Sequence[Sentence], training: Training, seed: int, title: str
) -> Reader:
    """The sentences have the teacher's cues, in which its habits already are."""
    torch.manual_seed(seed)
    tables = pruned(teacher.tables)
    student = teacher.committee.student([len(tables[name].counts) for name in EMBEDDED])
    passage = Passage(tables, [own.tokens or own.words for own in sentences])
    lessons = [_lesson(index, own, own.cues) for index, own in enumerate(sentences) if own.cues]
    count = training.epochs * len(sentences)
    count, length = min(count, training.max_sentences or count), passage.lengths.mean()
    course = Course(int(count * length), int(training.batch_size * length), training.learning_rate)
    convention = CONVENTIONS.index(teacher.adaptation.heads)
    with Progress(total=course.tokens, desc=title, unit=" tokens", mininterval=2) as bar:
        teach(student.members[0], passage, lessons, convention, course, seed, bar.update)
    adaptation = teacher.adaptation._replace(
        encoder=None, weights={STATISTICS: 1}, familiarity=None, branching=0, roots=0
    )
    return Reader(student, tables, np.zeros(0, np.float32), adaptation)


def _lesson(place: int, sentence: Sentence, cues: Cues) -> Lesson:
    """Put the punctuation back into scores that run over the words."""
    tokens = sentence.tokens or sentence.words
    n, words = len(tokens), np.array(find_leaves(sentence.words, tokens))
    marks, pairs = np.setdiff1d(np.arange(n), words), np.ix_(words, words)
    arcs, spans = np.zeros((n, n), np.float16), np.full((n, n), UNKNOWN, np.float16)
    arcs[pairs], spans[pairs] = np.exp(cues.arcs), expit(cues.spans.astype(np.float32))
    arcs[np.ix_(marks, words)] = softmax(cues.marks.astype(np.float32), -1)
    tags, relations = np.full(n, TAGS.index(PUNCTUATION)), np.full(n, RELATIONS.index("punct"))
    own, heads = np.arange(len(words)), cues.arcs.argmax(-1)
    tags[words] = cues.tags
    relations[words] = np.where(heads == own, RELATIONS.index("root"), cues.relations[own, heads])
    return Lesson(place, arcs, spans, tags, relations)
