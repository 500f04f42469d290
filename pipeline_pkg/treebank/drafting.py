"""One sentence of the treebank, from its line of the text, a person's work and a parse."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field

from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.doc.conforming import conformed
from pipeline_pkg.doc.drafts import CORRECTED, MORPHOLOGY, TREE, is_complete, stamp_of, stamped
from pipeline_pkg.doc.sentence import split_comment
from pipeline_pkg.io.conllu_writer import finished
from pipeline_pkg.io.reading import Identifiers
from pipeline_pkg.morphology.analyser import Analyser
from pipeline_pkg.treebank.examples import Examples, lesson_in, over
from pipeline_pkg.treebank.master import Entry, letters_of

# Each partial example as the parser has completed it, by what was given of it
Completed = Mapping[tuple[Token, ...], Sentence]
# A sentence, or what makes one that holds nobody's tree, in any process
Draft = Sentence | Callable[[], Sentence]


def filled(sentence: Sentence, guess: Sentence) -> Sentence:
    """Fill a sentence's empty cells from a model's parse of it. What it was given stands."""
    columns, empty = {}, [None] * len(sentence.tokens)
    for name in (*guess.filled, "head_probability"):
        decides, guesses = sentence.column(name.removesuffix("_probability")), guess.column(name)
        if decides and decides == empty and len(guesses) == len(empty):
            columns[name] = guesses
        elif None in decides:
            rows = zip(decides, sentence.column(name), guesses, strict=True)
            columns[name] = [guessed if given is None else own for given, own, guessed in rows]
    found = sentence.with_columns(**columns) if columns else sentence
    names = [name for name in guess.filled if name in columns]
    return found._replace(
        filled=names, constituents=() if sentence.has(*TREE) else guess.constituents
    )


@dataclass(frozen=True)
class Filler:
    """What makes a draft of a sentence and a parse: it fits the two, and adds the morphology."""

    analyser: Analyser = field(default_factory=Analyser)
    is_strict: bool = False  # whether the tree is held to the guidelines

    def __call__(self, sentence: Sentence, guess: Sentence, line: Sentence | None) -> Sentence:
        found = filled(sentence, guess)
        if self.is_strict and sentence.has("upos", "feats", *TREE):
            found = conformed(found, sentence.tokens, may_cross=True)
        # Where a line has features, a word without any is meant so.
        return self.analyser.annotate(found, sentence.tokens, bool(line and line.has("feats")))


@dataclass
class Drafter:
    """The writer of one file's sentences."""

    examples: Examples
    completed: Completed
    repeated: Collection[str]  # the lines that the text has more than once, by their letters
    documents: Collection[str]  # its newdoc comments
    fill: Filler
    identify: Identifiers = field(default_factory=Identifiers)
    # The examples that have found a line
    placed: set[int] = field(default_factory=set)

    def draft(self, name: str, line: Sentence, parse: Sentence) -> Draft:
        """Return a line as the model parses it, or as an example has it."""
        if example := self.examples.find(line):
            self.placed.add(id(example))
            joined = self._joined(name, line, example)
            if found := self._complete(joined, example, line, parse):
                return self._stamped(self.identify(found, _id_of(line)), example, name, line)
        named = self.identify(line, _id_of(line))

        def plain() -> Sentence:
            return self._stamped(self.fill(named, parse, line), None, name, line)

        return plain() if line.has("head") else plain

    def redraft(
        self, entry: Entry, name: str, line: Sentence | None, parse: Sentence | None
    ) -> Sentence:
        """Return an edited sentence, with new guesses in the cells that are still the model's.

        If there are none yet, as for an edit that was saved during the run, it stays as it is.
        """
        written, work = entry.written or Sentence(), entry.work
        self.placed.add(id(self.examples.find(written)))
        taught = work and self.examples.under(work)
        cells = line and Sentence([Token(*token[:5]) for token in line.tokens])
        found = (
            work
            and taught
            and self._complete(over(taught, cells), taught, line, None if entry.is_added else parse)
        )
        if not found:
            return self.identify(written, name) if written.tokens else written
        if line and not entry.is_added:
            found = self._with_place_of(line, found, stamp_of(written).get("id"))
        # A text that was left as it was follows any change to the words.
        stated = found.comment("text") or ""
        is_stale = letters_of(stated) == entry.letters != letters_of(found.spellings[0])
        notes = {"added": "yes"} if entry.is_added else {}
        found = self.identify(found, _id_of(line))
        return self._stamped(found, work, name, line, is_stale or not stated, True, **notes)

    def _complete(
        self, sentence: Sentence, work: Sentence, line: Sentence | None, parse: Sentence | None
    ) -> Sentence | None:
        if is_complete(sentence):
            return sentence
        lesson = lesson_in(work)
        guess = lesson and self.completed.get(tuple(lesson.tokens))
        if parse and len(parse.tokens) == len(work.tokens) and not work.has(*TREE):
            # The parse was made without the person's tags, and serves only if it agrees with them.
            pairs = zip(work.tokens, parse.tokens, strict=True)
            guess = parse if all(a.upos in (None, b.upos) for a, b in pairs) else guess or parse
        return guess and self.fill(sentence, guess, line)

    def _joined(self, name: str, line: Sentence, example: Sentence) -> Sentence:
        """Lay an example over a line. One that is of another like it gives only its labels."""
        given, listed = line.comment("sent_id") or "", example.comment("sent_id") or ""
        if name.partition(".")[0] in self.repeated and given != listed:
            if line.forms == example.forms:
                return over(line, lesson_in(example))
            example = example._replace(comments=[f"# text = {example.text}"])
        # Its enhanced graph would be the only one in the file.
        found = over(example, line).with_columns(deps=[None] * len(example.tokens))
        theirs = {split_comment(comment)[0]: comment for comment in example.comments}
        keys = [split_comment(comment)[0] for comment in line.comments]
        comments = [
            theirs.get(key, comment) for key, comment in zip(keys, line.comments, strict=True)
        ]
        comments += _outside(example.comments, {*keys, "newdoc", "newdoc id"})
        found = found._replace(comments=comments, empty_nodes=())
        is_named = given.isdecimal() and listed and not listed.isdecimal()
        return found if is_named else found.with_comment("sent_id", given)

    def _with_place_of(self, line: Sentence, sentence: Sentence, drafted: str | None) -> Sentence:
        """An id or a document's start moves with the text, unless the user has changed it."""
        name = sentence.comment("sent_id") or "0"
        if _short(name) == drafted or (drafted is None and name.isdecimal()):
            sentence = sentence.with_comment("sent_id", line.comment("sent_id"))
        comments = [c for c in sentence.comments if c not in self.documents or c in line.comments]
        is_open = any("newdoc" in comment for comment in comments)
        starts = [c for c in line.comments if c in self.documents and not is_open]
        return sentence._replace(comments=[*starts, *comments])

    def _stamped(
        self,
        sentence: Sentence,
        work: Sentence | None,
        name: str,
        line: Sentence | None,
        respace: bool = True,
        is_edited: bool = False,
        **notes: str,
    ) -> Sentence:
        sentence = finished(sentence, respace)
        sentence = (
            sentence.with_comment(CORRECTED, "yes") if work and work.has("head") else sentence
        )
        return stamped(
            sentence,
            with_own_morphology(work, line),
            is_edited,
            line=name,
            id=_short(_id_of(line)),
            **notes,
        )


def with_own_morphology(work: Sentence | None, line: Sentence | None) -> Sentence | None:
    """A line's lemmas, own tags and features are a person's, in a column that the model adds to."""
    if not (line and line.has(*MORPHOLOGY)):
        return work
    own = Sentence([Token(*token[:5])._replace(upos=None) for token in line.tokens])
    return over(work, own) if work else own


def _outside(comments: Iterable[str], keys: Collection[str]) -> list[str]:
    return [comment for comment in comments if split_comment(comment)[0] not in keys]


def _id_of(line: Sentence | None) -> str:
    return (line and line.comment("sent_id")) or "0"


def _short(name: str) -> str:
    return letters_of(name)[:4]
