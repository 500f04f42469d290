"""Translations and glosses that stand beside a text: in its comments, or in files of their own."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.evidence import GLOSS, TRANSLATION
from pipeline_pkg.doc.sentence import split_comment
from pipeline_pkg.io.interlinear import Interlinear, with_glosses
from pipeline_pkg.io.records import Request
from pipeline_pkg.io.text import read_lines

# The languages that small ones are usually translated into, by their codes and names
CONTACT_LANGUAGES = """en eng english fr fra fre french es spa spanish pt por portuguese ru rus
russian de deu ger german id ind indonesian zh zho cmn chinese ar ara arabic it ita italian nl nld
dutch ja jpn japanese tr tur turkish fi fin finnish hi hin hindi sv swe swedish""".split()
_NAMES = [
    f"(?:free_)?translation(?:s|_text)?|translated_text|ft|{'|'.join(CONTACT_LANGUAGES[1:3])}",
    *(
        rf"(?:text|translation|trans)[-_\[ ]{code}\]?|{code}_(?:text|translation)"
        for code in CONTACT_LANGUAGES
    ),
    r"translation[-_\[][a-z]{2,3}\]?|text[-_\[][a-z]{2}\]?",
    "|".join(name for name in CONTACT_LANGUAGES if len(name) > 3),
]
# The first that matches is the best.
_TRANSLATION_KEY = re.compile("|".join(f"({name})" for name in _NAMES), re.IGNORECASE)


def with_usual_names(sentence: Sentence) -> Sentence:
    """Copy `# text_en` and its kin to `# translation`, and MGloss to Gloss, if need be."""
    if sentence.comments and not sentence.comment(TRANSLATION):
        found = [
            (match.lastindex, value)
            for key, value in map(split_comment, sentence.comments)
            if value
            and key not in ("text", "sent_id")
            and (match := _TRANSLATION_KEY.fullmatch(key))
        ]
        sentence = sentence.with_comment(TRANSLATION, min(found)[1]) if found else sentence
    if not any("MGloss=" in (token.misc or "") for token in sentence.tokens):
        return sentence
    tokens = [t.noting(GLOSS, t.note(GLOSS) or t.note("MGloss")) for t in sentence.tokens]
    return sentence._replace(tokens=tokens)


def with_parallel_files(sentences: Iterable[Sentence], request: Request) -> Iterator[Sentence]:
    """Give each sentence its line of the translations and of the glosses."""
    found = list(sentences)
    if request.translations:
        for at, _, line in _paired(found, request.path, request.translations):
            found[at] = found[at].with_comment(TRANSLATION, line)
    if request.glosses:
        maker = Interlinear(request)
        for at, number, line in _paired(found, request.path, request.glosses):
            try:
                found[at] = _glossed(found[at], line.split(), maker)
            except InputError as error:
                raise InputError.at(request.glosses, number, str(error)) from error
    return iter(found)


def with_parallel_items(
    sentences: Iterable[Sentence],
    translations: Iterable[str | None] | None,
    glosses: Iterable[str | Sequence[str | None] | None] | None,
) -> Iterable[Sentence]:
    """Give each sentence its item of a program's lists."""
    if translations is None and glosses is None:
        return sentences
    found, maker = list(sentences), Interlinear(Request(Path()))
    for name, given in [("translations", translations), ("glosses", glosses)]:
        items = (
            [None] * len(found)
            if given is None
            else [given]
            if isinstance(given, str)
            else list(given)
        )
        if len(items) != len(found):
            raise InputError(
                f"There are {len(items):,} {name} for {len(found):,} sentences. Give an item for "
                "each, with None where there is none."
            )
        for at, item in ((at, item) for at, item in enumerate(items) if item and found[at].text):
            words = (
                item.split()
                if isinstance(item, str)
                else [" ".join((w or "_").split()) for w in item]
            )
            is_gloss = name == "glosses"
            found[at] = (
                _glossed(found[at], words, maker)
                if is_gloss
                else found[at].with_comment(TRANSLATION, " ".join(words))
            )
    return found


def _glossed(sentence: Sentence, glosses: list[str], maker: Interlinear) -> Sentence:
    """Give a gloss to each token, or to each chunk of a text that has no tokens yet."""
    chunks = sentence.forms or sentence.text.split()
    if (words := with_glosses(chunks, glosses)) is None:
        raise InputError(
            f"there are {len(glosses)} glosses for the {len(chunks)} words of "
            f"{sentence.text!r:.60}. Give one for each word, with _ for a word that has none."
        )
    if not sentence.tokens:
        tokens = list(maker.sentences("", words)[0].tokens)
        return sentence.with_tokens(tokens)._replace(is_divisible=True)
    pairs = zip(sentence.tokens, words, strict=True)
    tokens = [token.noting(GLOSS, w.gloss) if w.gloss.strip("_") else token for token, w in pairs]
    return sentence._replace(tokens=tokens)


def _paired(sentences: list[Sentence], text: Path, path: Path) -> list[tuple[int, int, str]]:
    """Return each line that has text: its sentence's index, its own number, and itself."""
    lines = [" ".join(line.split()) for line in read_lines(path)]
    given = [(number, line) for number, line in enumerate(lines, 1) if line]
    spoken = [at for at, sentence in enumerate(sentences) if sentence.text]
    count, last = spoken[-1] + 1 if spoken else 0, given[-1][0] if given else 0
    # An empty line may stand for a missing translation, or only part the paragraphs.
    if last <= count <= len(lines) and all(sentences[number - 1].text for number, _ in given):
        return [(number - 1, number, line) for number, line in given]
    if len(given) == len(spoken):
        return [(at, *pair) for at, pair in zip(spoken, given, strict=True)]
    raise InputError(
        f"{path} has {len(given):,} lines with text, but {text} has {len(spoken):,} sentences. "
        "Give a line for each, in the same order, and leave it empty where there is none."
    )
