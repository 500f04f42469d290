"""A person's work in files of trees, apart from whatever a model drafted there."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.settings import MAX_TOKENS, SAMPLE_TOKENS
from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.doc.drafts import (
    HEAD_NOTE,
    LABELLED,
    MORPHOLOGY,
    STAMP,
    SYNTAX,
    TREE,
    is_checked,
    is_unstamped_draft,
    is_untouched,
    stamped,
    work_in,
)
from pipeline_pkg.doc.evidence import GLOSS, MORPHEMES, TRANSLATION
from pipeline_pkg.io.conllu import read_corrected
from pipeline_pkg.io.conllu_writer import finished
from pipeline_pkg.io.text import UTF_8
from pipeline_pkg.store.drafts import StoredDrafts


class Examples(NamedTuple):
    """The work in some files, by each spelling of its sentence and then by any id that it has."""

    by_spelling: dict[str, dict[str, Sentence]]
    in_order: list[Sentence]  # as their files have them
    unchanged: int  # drafts that nobody has changed or checked
    unknown: int  # drafts of which it cannot be told

    def all(self) -> list[Sentence]:
        found = (example for named in self.by_spelling.values() for example in named.values())
        return list({id(example): example for example in found}.values())

    def add(self, examples: Iterable[Sentence]) -> None:
        """Add a file's. Of two for one sentence the later counts, unless their ids differ."""
        added: dict[str, dict[str, Sentence]] = {}
        for example in examples:
            name = example.comment("sent_id") or ""
            for spelling in example.spellings:
                added.setdefault(spelling, {})["" if name.isdecimal() else name] = example
        self.by_spelling.update(added)

    def find(self, sentence: Sentence) -> Sentence | None:
        for named in filter(
            None, map(self.by_spelling.get, sentence.spellings if self.by_spelling else ())
        ):
            return named.get(sentence.comment("sent_id") or "") or list(named.values())[-1]
        return None

    def under(self, edit: Sentence) -> Sentence:
        """Return an edit, with any example's labels where it has none."""
        example = self.find(edit)
        return over(edit, example and lesson_in(example))


def read_examples(files: Sequence[Path], out: Path) -> Examples:
    """Read the work in some files. A sentence with nothing but its words corrects nothing."""
    examples, unchanged, unknown, tokens = Examples({}, [], 0, 0), 0, 0, 0
    for path in files:
        stored, found, is_labelled = StoredDrafts(out, path.parent), [], False
        # What a run wrote is in UTF-8, whatever the text is in.
        is_ours = path.resolve().parent == out.resolve() and path.name.startswith("review")
        for sentence in read_corrected(path, UTF_8 * is_ours):
            is_labelled |= sentence.has(*SYNTAX)
            sentence = with_stamp(sentence, stored) if is_unstamped_draft(sentence) else sentence
            work, is_draft = work_in(sentence), sentence.comment(STAMP) is not None
            if is_unstamped_draft(sentence):
                unknown += 1
            elif work.has(*SYNTAX) or (work.has(*MORPHOLOGY) and not is_draft):
                found.append(work)
                _check_size(work, tokens := tokens + len(work.tokens), path)
            elif is_draft:
                # It teaches nothing, but a change to its notes still reaches the corpus.
                found += [work] * (not is_untouched(sentence))
                unchanged += 1
        if not is_labelled:
            raise InputError(f"{path} has no head, tag or relation to learn from. Check the path.")
        examples.add(found)
        examples.in_order.extend(found)
    return examples._replace(unchanged=unchanged, unknown=unknown)


def with_stamp(sentence: Sentence, stored: StoredDrafts) -> Sentence:
    """Stamp a draft of 368f6e2 from its run's parse, which its probabilities identify."""
    comments = [line for line in sentence.comments if line.startswith(("# sent_id", "# text ="))]
    for parse in stored.parses_of(Sentence.of(sentence.forms, comments=comments)):
        draft = finished(parse)
        pairs = zip(
            map(_probability, draft.tokens), map(_probability, sentence.tokens), strict=True
        )
        if all(before == now for before, now in pairs if before and now) and not is_checked(
            sentence
        ):
            stamp = stamped(draft)
            return sentence.with_comment(LABELLED, stamp.comment(LABELLED)).with_comment(
                STAMP, stamp.comment(STAMP)
            )
    return sentence


def lesson_in(work: Sentence) -> Sentence | None:
    """Return what the parser learns of a sentence, if anything: its labels, and no note."""
    if not (work.has(*SYNTAX) and work.words and len(work.tokens) <= MAX_TOKENS):
        return None
    return Sentence().with_tokens([Token(*token[:7]) for token in work.tokens])


def with_glosses_of(work: Sentence, lesson: Sentence) -> Sentence:
    """Give a lesson the translation and glosses that the parser reads, where its work has any."""
    tokens = [
        token.noting(GLOSS, gloss).noting(MORPHEMES, given.note(MORPHEMES) * bool(gloss))
        for token, given, gloss in zip(lesson.tokens, work.tokens, work.glosses, strict=True)
    ]
    translation = work.comment(TRANSLATION)
    found = lesson._replace(tokens=tokens)
    return found.with_comment(TRANSLATION, translation) if translation else found


def over(work: Sentence, other: Sentence | None) -> Sentence:
    """Fill a sentence's empty cells from another with the same words. Two trees are not mixed."""
    if not other or other.forms != work.forms:
        return work
    kept = TREE if work.has(*TREE) else ()
    tokens = [
        Token._make(
            a if a is not None or name in kept else b
            for name, a, b in zip(Token._fields, *pair, strict=True)
        )
        for pair in zip(work.tokens, other.tokens, strict=True)
    ]
    return work._replace(tokens=tokens, multiwords=work.multiwords or other.multiwords)


def _probability(token: Token) -> str:
    return (token.misc or "").partition(f"{HEAD_NOTE}=")[2].partition("|")[0]


def _check_size(example: Sentence, total: int, path: Path) -> None:
    if len(example.tokens) > MAX_TOKENS:
        problem = f"the sentence has over {MAX_TOKENS} tokens. Split it, or leave it out."
        raise InputError.at(path, example.line, problem)
    if total > SAMPLE_TOKENS:
        raise InputError(
            f"With {path}, the examples have over {SAMPLE_TOKENS:,} tokens. Give fewer."
        )
