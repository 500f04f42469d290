"""The stages that take in a user's examples, write their treebank, and choose what to correct."""

import heapq
import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path

from pipeline_pkg.base.files import digest, write_lines
from pipeline_pkg.base.settings import SAMPLE_TOKENS, Heads
from pipeline_pkg.base.turns import in_turns
from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.doc.dictionary import looked_up
from pipeline_pkg.doc.drafts import SYNTAX, is_complete, is_vouched_for, stamped
from pipeline_pkg.io.conllu_writer import conllu, finished, write_conllu
from pipeline_pkg.morphology.storage import read_analyser
from pipeline_pkg.store.evidence import read_stored_dictionary
from pipeline_pkg.store.sentences import comments_in, read_sentences, write_sentences
from pipeline_pkg.treebank.drafting import Completed, Draft, Drafter, Filler, with_own_morphology
from pipeline_pkg.treebank.examples import Examples, lesson_in, read_examples
from pipeline_pkg.treebank.lessons import is_whole
from pipeline_pkg.treebank.master import (
    CORPUS,
    LINES,
    OUTSIDE,
    Entry,
    Master,
    letters_of,
    line_names,
)
from pipeline_pkg.treebank.revisions import Line, Revision, revised, revisions_of

log = logging.getLogger(__name__)

REVIEWED = 50
# What it costs to take up a sentence at all, in words. Without it, odd fragments would win.
_OVERHEAD = 2
# Fewer are not worth a second process.
_MANY_LINES = 10_000


def store_examples(lessons: Path, examples: Path, gold: Sequence[Path] = ()) -> None:
    """Keep what was gathered from the user's files, and check it against the scored gold."""
    found = list(read_sentences(lessons))
    scored = {s.spellings[0] for path in gold for s in read_sentences(path, "tokens")}
    if shared := sum(example.spellings[0] in scored for example in found):
        log.warning("Examples that are in the gold too, and so raise the scores: %d.", shared)
    write_sentences(examples, found)
    log.info("%d examples", len(found))


def write_corpus(
    tokens: Sequence[Path],
    parses: Sequence[Path],
    out: Path,
    notes: Path,
    parser: str,
    names: Sequence[str] = (),
    files: Sequence[Path] = (),
    examples: Path | None = None,
    completed: Path | None = None,
    dictionary: Path | None = None,
    morphology: Path | None = None,
    heads: Heads | None = None,
    sample: Path | None = None,
    threads: int = 1,
) -> None:
    """Draft the text into the master copy, around its edits and the examples in `files`.

    A large text has several files of `tokens` and `parses`, from two models with `names`. `parser`
    says what made the labels. `notes` gets what the user should know, under a digest of the copy.
    `sample` gets the checked sentences, and the first of the others, for the report.
    """
    given = (
        zip(*map(read_sentences, [examples, completed]), strict=True)
        if examples and completed
        else ()
    )
    guesses = {tuple(Token(*t[:7]) for t in lesson.tokens): guess for lesson, guess in given}
    documents = {c for path in tokens for c in comments_in(path) if c.startswith("# newdoc")}
    fill = Filler(read_analyser(morphology), heads == "content")
    while True:
        master, stated = Master(out), read_examples(files, out)
        revisions = _revisions(tokens, stated, guesses, master.entries)
        bare = _in_order(tokens, "sentence", "tokens", "multiwords")
        lines = line_names(line for line, _ in revised(((s, s) for s in bare), revisions))
        repeated = {line.partition(".")[0] for line in lines if "." in line}
        groups, outside = master.arranged(lines)
        drafter = Drafter(stated, guesses, repeated, documents, fill)
        drafter.examples.add(filter(None, (entry.work for entry in outside)))
        _keep_withdrawn(master.entries, drafter, out)
        text = zip(
            lines, revised(_parsed(tokens, parses, dictionary, names), revisions), strict=True
        )
        sampled: list[Sentence] = []
        drafts = _sampling(_drafts(drafter, groups, text), sampled)
        records = in_turns(_record, drafts, threads if len(lines) > _MANY_LINES else 1)
        if master.replace(chain([f"# labelled_by = {parser}\n"], records), lines, outside):
            break
    if sample:
        write_sentences(sample, sampled)
    said = list(_remarks(drafter, sum(not groups[line] for line in lines), len(outside)))
    for remark in said:
        log.warning("%s", remark)
    write_lines(notes, [digest(out / CORPUS), *said])


def choose_review(
    tokens: Path,
    parses: Path,
    review: Path,
    out: Path,
    parser: str,
    examples: Path | None = None,
    files: Sequence[Path] = (),
    dictionary: Path | None = None,
    morphology: Path | None = None,
    heads: Heads | None = None,
) -> None:
    """Choose the sentences that are most worth correcting next, and give the user a copy.

    That copy is no output, as Snakemake deletes those. It is never one of the run's input `files`.
    """
    done = {s.spellings[0] for s in (read_sentences(examples) if examples else ()) if is_whole(s)}

    def candidates() -> Iterator[tuple[Sentence, Sentence]]:
        for line, parse in _parsed([tokens], [parses], dictionary):
            if (letters := parse.spellings[0]) not in done and parse.has("head_probability"):
                done.add(letters)
                yield line, parse

    chosen = heapq.nlargest(REVIEWED, candidates(), key=lambda pair: doubt(pair[1]))
    fill = Filler(read_analyser(morphology), heads == "content")
    records = [
        conllu(stamped(finished(fill(line, parse, line)), with_own_morphology(None, line)))
        for line, parse in chosen
    ]
    text = (f"# labelled_by = {parser}\n" + "".join(records)).split("\n")[:-1] if records else []
    write_lines(review, text)
    for path in _numbered(out / "review.conllu"):
        record = out / "records" / f"{path.name}.sha256"
        before = record.read_text().strip() if record.is_file() and path.exists() else None
        if before == digest(review):
            break
        if not path.exists() or (before == digest(path) and not any(map(path.samefile, files))):
            write_lines(path, text)
            write_lines(record, [digest(review)])
            break
    log.info("%d sentences, in %s", len(chosen), path)


def doubt(parse: Sentence) -> float:
    """Return how much a sentence is worth correcting, for the work that it takes.

    The square root prefers many doubtful words to a few hopeless ones, which teach less.
    """
    certainty = [parse.tokens[word].head_probability or 0 for word in parse.positions]
    return sum(max(1 - value, 0) ** 0.5 for value in certainty) / (len(certainty) + _OVERHEAD)


def _revisions(
    tokens: Sequence[Path], examples: Examples, completed: Completed, entries: Sequence[Entry]
) -> dict[int, Revision]:
    """Only an example with a whole tree, its own or the model's, can be a line. An edit wins."""
    usable = [
        example
        for example in examples.in_order
        if (lesson := lesson_in(example))
        and (is_complete(lesson) or tuple(lesson.tokens) in completed)
        and examples.find(example) is example
    ]
    if not usable:
        return {}
    edited = {entry.letters for entry in entries if entry.is_edited and not entry.is_added}
    lines, spelt = [], set[str]()
    for line in _in_order(tokens, "sentence", "tokens", "multiwords", "comments"):
        spelt.update(spellings := line.spellings)
        is_open = letters_of(spellings[0]) not in edited
        lines.append(Line(spellings[0], line.comment("sent_id") or "", is_open))
    strays = [at for at, example in enumerate(usable) if spelt.isdisjoint(example.spellings)]
    return revisions_of(lines, usable, strays)


def _in_order(paths: Sequence[Path], *columns: str) -> Iterator[Sentence]:
    """The first file has a sample of the text, and any others have the rest in turn."""
    sample, *rest = (read_sentences(path, *columns) for path in paths)
    return heapq.merge(sample, chain(*rest), key=lambda sentence: sentence.number)


def _parsed(
    tokens: Sequence[Path],
    parses: Sequence[Path],
    dictionary: Path | None,
    names: Sequence[str] = (),
) -> Iterator[tuple[Sentence, Sentence]]:
    """Yield each line, with what the dictionary says of its words, and its parse."""
    sampled = {sentence.number for sentence in read_sentences(tokens[0], "sentence")}
    entries = read_stored_dictionary(dictionary)
    for line, parse in zip(_in_order(tokens), _in_order(parses), strict=True):
        name = names[line.number not in sampled] if tokens[1:] else None
        yield looked_up(line.with_comment("parser", name) if name else line, entries), parse


def _drafts(
    drafter: Drafter,
    groups: dict[str, list[Entry]],
    text: Iterator[tuple[str, tuple[Sentence, Sentence]]],
) -> Iterator[Draft]:
    # Only a line that the user has moved has to wait.
    waiting: dict[str, tuple[Sentence, Sentence]] = {}
    for name, entries in groups.items():
        while name and name not in waiting:
            waiting.update([next(text)])
        line, parse = waiting.pop(name, (None, None))
        first = next((entry for entry in entries if not entry.is_edited), None)
        for entry in entries:
            if entry.is_edited:
                yield drafter.redraft(entry, name, line, parse)
            elif entry is first and line and parse:
                yield drafter.draft(name, line, parse)


def _record(draft: Draft) -> str:
    return conllu(draft() if callable(draft) else draft)


def _sampling(drafts: Iterable[Draft], sampled: list[Sentence]) -> Iterator[Draft]:
    """Keep some as they pass. Only a checked one then has nothing that is `filled`."""
    size = 0
    for draft in drafts:
        if callable(draft) and size > SAMPLE_TOKENS:
            yield draft
            continue
        sentence = draft() if callable(draft) else draft
        if not sentence.filled and is_vouched_for(sentence):
            sampled.append(sentence)
        elif (size := size + len(sentence.tokens)) <= SAMPLE_TOKENS:
            sampled.append(sentence._replace(filled=sentence.filled or SYNTAX, constituents=()))
        yield sentence


def _keep_withdrawn(entries: Sequence[Entry], drafter: Drafter, out: Path) -> None:
    """An example that is no longer given may have had its last copy in the corpus."""
    shown = (entry.written for entry in entries if entry.written and not entry.is_edited)
    if gone := [s for s in shown if not drafter.examples.find(s)]:
        path = next(path for path in _numbered(out / "withdrawn.conllu") if not path.exists())
        write_conllu(path, gone)
        log.warning("Examples that are no longer given: %d. %s keeps them.", len(gone), path)


def _remarks(drafter: Drafter, deleted: int, outside: int) -> Iterator[str]:
    absent = [s for s in drafter.examples.all() if id(s) not in drafter.placed and lesson_in(s)]
    if absent:
        yield (
            f"Examples that are learnt from, but are not in the text or in {CORPUS}: "
            f"{len(absent):,} (first: {absent[0].text!r:.60})."
        )
    if outside:
        yield f"Edited sentences whose lines have left the text: {outside:,}. {OUTSIDE} keeps them."
    if deleted:
        yield (
            f"Lines of the text that you deleted from {CORPUS}, and that stay out: {deleted:,}. "
            f"To have them drafted again, delete {LINES}."
        )


def _numbered(first: Path) -> Iterator[Path]:
    yield first
    yield from (first.with_stem(f"{first.stem}-{number}") for number in count(2))
