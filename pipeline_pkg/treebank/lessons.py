"""What a run will learn as gold. It decides which jobs there are, so it is gathered first."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.doc.drafts import MORPHOLOGY
from pipeline_pkg.io.conllu_writer import finished
from pipeline_pkg.io.parallel import with_usual_names
from pipeline_pkg.store.sentences import write_sentences
from pipeline_pkg.tokenise.learning import is_as_ruled
from pipeline_pkg.tokenise.words import Tokeniser
from pipeline_pkg.treebank.examples import lesson_in, read_examples, with_glosses_of
from pipeline_pkg.treebank.master import Master


class Tally(NamedTuple):
    """How many sentences were taken, and how many drafts were passed over."""

    trees: int = 0
    parts: int = 0  # with only some of their labels
    unchanged: int = 0
    unknown: int = 0
    divided: int = 0  # otherwise than by the tokeniser's rules
    analysed: int = 0  # with lemmas, features, own tags, subtypes or glosses

    @property
    def taken(self) -> int:
        return self.trees + self.parts

    def describe(self) -> list[str]:
        lines = []
        if self.taken:
            lines.append(
                f"This run is supervised: it took {self.taken:,} of your sentences as examples "
                f"({self.trees:,} whole and {self.parts:,} in part)."
            )
        elif any(self[:-1]):
            lines.append("This run took 0 sentences as examples.")
        if self.divided:
            lines.append(f"Examples that teach another division of words: {self.divided:,}.")
        if self.analysed:
            lines.append(f"Sentences of yours that teach morphology or glosses: {self.analysed:,}.")
        if self.unchanged:
            lines.append(
                f"Drafts passed over, as nobody has changed their labels: {self.unchanged:,}. "
                "If one is right as it is, mark it `# checked = yes`."
            )
        if self.unknown:
            lines.append(
                f"Drafts passed over, as they have no stamp to tell changes by: {self.unknown:,}. "
                "Mark those that you have corrected `# checked = yes`."
            )
        return lines


def gather(
    files: Sequence[Path],
    out: Path,
    has_master: bool,
    lessons: Path,
    rules: Tokeniser | None = None,
) -> None:
    """Write the labels that people gave, in an order that no file has a say in, and their tally.

    With `rules`, their words are written too, for a division to be learnt from.
    """
    examples = read_examples(files, out)
    master = Master(out) if has_master else None
    edits = list(map(examples.under, master.edits() if master else ()))
    edited = {spelling for work in edits if lesson_in(work) for spelling in work.spellings}
    given = [work for work in examples.all() if edited.isdisjoint(work.spellings)]
    found = {
        ascii(lesson.tokens): with_glosses_of(with_usual_names(work), lesson)
        for work in [*given, *edits]
        if (lesson := lesson_in(work))
    }
    write_sentences(lessons, map(found.__getitem__, sorted(found)))
    trees = sum(map(is_whole, found.values()))
    entries = master.entries if master else []
    unknown = sum(
        bool(e.is_edited and e.written and e.written.tokens and not e.work) for e in entries
    )
    divided = _write_words([*given, *edits], rules, words_beside(lessons)) if rules else 0
    analysed = _write_analyses([*given, *edits], analyses_beside(lessons))
    passed_over = examples.unchanged, examples.unknown + unknown
    tally = Tally(trees, len(found) - trees, *passed_over, divided, analysed)
    write_lines(lessons.with_suffix(".json"), [json.dumps(tally)])


def words_beside(lessons: Path) -> Path:
    return lessons.with_stem(f"{lessons.stem}-words")


def analyses_beside(lessons: Path) -> Path:
    return lessons.with_stem(f"{lessons.stem}-analyses")


def _write_analyses(works: Sequence[Sentence], path: Path) -> int:
    """Return how many have any morphology. Beside those, a whole tree shows what words lack."""
    found, analysed = dict[tuple[str, ...], Sentence](), 0
    for work in map(with_usual_names, works):
        has_any = work.has(*MORPHOLOGY) or any(work.glosses) or ":" in "".join(work.relations)
        if work.words and (has_any or is_whole(work)):
            lesson = with_glosses_of(
                work, Sentence().with_tokens([Token(*t[:7]) for t in work.tokens])
            )
            found[tuple(work.forms)], analysed = lesson, analysed + has_any
    write_sentences(path, map(found.__getitem__, sorted(found) if analysed else ()))
    return analysed


def _write_words(works: Sequence[Sentence], rules: Tokeniser, path: Path) -> int:
    """Return how many differ from the rules. Of the others, only a whole tree vouches for them."""
    found, divided = dict[str, Sentence](), 0
    for work in filter(lesson_in, works):
        spelt = finished(work)
        words = Sentence(multiwords=[Token(t.form, id=t.id) for t in spelt.multiwords])
        text = "".join(t.form + " " * (t.note("SpaceAfter") != "No") for t in spelt.surface)
        words = words.with_tokens(list(map(Token, spelt.forms))).with_comment("text", text.strip())
        differs = not is_as_ruled(words, rules)
        divided += differs and words.text not in found
        found |= {words.text: words} if differs or is_whole(work) else {}
    write_sentences(path, map(found.__getitem__, sorted(found)))
    return divided


def tally_of(lessons: Path) -> Tally:
    return Tally(*json.loads(lessons.with_suffix(".json").read_bytes()))


def is_whole(lesson: Sentence) -> bool:
    return all(token.head is not None for token in lesson.tokens)
