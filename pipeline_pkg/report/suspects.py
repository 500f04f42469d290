"""The examples that look inconsistent with the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipeline_pkg.doc import ROOT, Sentence, fold
from pipeline_pkg.doc.conforming import faults_in
from pipeline_pkg.doc.drafts import is_complete
from pipeline_pkg.report.page import Part
from pipeline_pkg.report.study import Study
from pipeline_pkg.report.tables import Cell, Table
from pipeline_pkg.store.networks import read_adaptation
from pipeline_pkg.store.sentences import read_sentences

# A label is odd if another is so many times as common, and a head if the parser is so sure.
_RARITY, _SURE, _LISTED = 4, 0.9, 50
_COLUMNS = {"upos": "tag", "lemma": "lemma"}


class Suspect(NamedTuple):
    strength: float
    example: int
    word: int
    reason: str


def suspects(study: Study) -> Iterator[Part]:
    if "held_out" not in study.files:
        return
    examples, parses = (
        list(read_sentences(study.files[name])) for name in ("examples", "held_out")
    )
    found = [*odd_labels(examples), *doubted_heads(examples, parses)]
    if any(
        read_adaptation(p).heads == "content"
        for n, p in study.files.items()
        if n.startswith("reader/")
    ):
        found += against_guidelines(examples)
    corpus = (
        read_sentences(study.files["treebank"], "tokens", "comments")
        if "treebank" in study.files
        else ()
    )
    names = {tuple(sentence.forms): sentence.comment("sent_id") for sentence in corpus}
    rows: list[list[Cell]] = [
        [names.get(tuple(s.forms)) or "", f"{word + 1} {s.forms[word]}", reason, s.text]
        for _, at, word, reason in sorted(found, key=lambda found: -found.strength)[:_LISTED]
        for s in [examples[at]]
    ]
    caption = (
        f"Examples that look inconsistent: the likeliest {len(rows)} of {len(found):,} places."
    )
    header = ["Sentence", "Word", "Why", "Text"]
    yield Table("suspects", caption, header, rows) if rows else "No example looks inconsistent."


def odd_labels(examples: Sequence[Sentence]) -> Iterator[Suspect]:
    """Find a word, or a pair of words, that the examples mostly label in another way."""
    places = defaultdict(list)
    for at, example in enumerate(examples):
        for word, token in enumerate(example.tokens):
            for column, name in _COLUMNS.items():
                places[name, fold(token.form)].append((getattr(token, column), at, word))
            if token.head is not None and token.head != ROOT:
                above = f"relation to {fold(example.tokens[token.head].form)}"
                places[above, fold(token.form)].append((token.deprel, at, word))
    for (name, _), found in places.items():
        counts = Counter(label for label, _, _ in found if label)
        for label, at, word in (place for place in found if place[0] and len(counts) > 1):
            usual, count = counts.most_common(1)[0]
            if count >= _RARITY * counts[label]:
                reason = f"Its {name} is {label} here, and {usual} in {count} other places."
                yield Suspect(count / (count + counts[label]), at, word, reason)


def doubted_heads(examples: Sequence[Sentence], parses: Sequence[Sentence]) -> Iterator[Suspect]:
    """Each parse has the number of the example that it was made without."""
    for parse in parses:
        for word in parse.positions:
            guess, head = parse.tokens[word], parse.heads[word]
            chance = guess.head_probability or 0
            if head != examples[parse.number].heads[word] and chance >= _SURE:
                other = "the sentence" if head == ROOT else f"{head + 1} {parse.forms[head]}"
                reason = f"Going by the other examples, it is {guess.deprel} of {other}."
                yield Suspect(chance - 0.1, parse.number, word, reason)


def against_guidelines(examples: Sequence[Sentence]) -> Iterator[Suspect]:
    for at, example in enumerate(examples):
        for words in dict.fromkeys(faults_in(example)) if is_complete(example) else ():
            parts = (f"{w + 1} ({example.tags[w]}, {example.relations[w]})" for w in words)
            yield Suspect(
                0.75, at, words[0], f"UD's guidelines seldom allow {' with '.join(parts)}."
            )
