"""The checked sentences as a repository of Universal Dependencies, by its release checklist."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pipeline_pkg import __version__
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.drafts import CHECKED, work_in
from pipeline_pkg.doc.evidence import GLOSS, GLOSSED_BY, MORPHEMES, TAG_CHOICE
from pipeline_pkg.doc.sentence import split_comment
from pipeline_pkg.io.conllu_writer import conllu, finished
from pipeline_pkg.io.reading import Identifiers

SPLITS = ("test", "dev", "train")
README, MISSING = "README.md", "TO DO"
# In words. A treebank under twice this is all test data.
_TEST_WORDS, _LARGE = 10_000, 110_000
_COLUMNS = {
    "Lemmas": "lemma",
    "UPOS": "upos",
    "XPOS": "xpos",
    "Features": "feats",
    "Relations": "deprel",
}
_TEXT = """\
# Summary

UD {language} {treebank} has {sentences:,} sentences of {language}, with {words:,} words.

# Introduction

| File | Sentences | Words |
|---|---|---|
{files}

## What was model-labelled

The annotation was made with groundgram {version}. Any sentence may have been drafted first, in
every column that it has, by {parser}.

A person has given, corrected or checked the tree of each sentence here. That does not show that
they read its lemmas, features and own tags, so those may still be as the model drafted them. Left
out are {drafts:,} sentences that nobody has checked, and {glosses:,} model-labelled glosses.

# Acknowledgments

{missing}: thank the speakers, and cite the source of the texts.

# Changelog

* {missing}: the date and the version of UD
  * Initial release in Universal Dependencies.

<pre>
=== Machine-readable metadata (DO NOT REMOVE!) ================================
{metadata}
===============================================================================
</pre>
"""
_CONTRIBUTING = """\
# Contributing

Please do not make pull requests against master. They have to go to the dev branch.
"""


class Metadata(NamedTuple):
    code: str  # of ISO 639
    language: str
    treebank: str
    licence: str = ""
    genre: str = ""
    contributors: str = ""
    contact: str = ""

    @property
    def folder(self) -> str:
        return f"UD_{self.language.replace(' ', '_')}-{self.treebank}"

    def file(self, split: str) -> str:
        return f"{self.folder}/{self.code}_{self.treebank.lower()}-ud-{split}.conllu"


def repository(
    checked: Sequence[Sentence],
    drafts: int,
    parser: str,
    about: Metadata,
    before: Mapping[str, str],
) -> dict[str, str]:
    """Return each file's text. `before` has the split of each sentence that is already released."""
    identify, glosses = Identifiers(), sum(t.has_drafted_gloss for s in checked for t in s.tokens)
    sentences = [identify(_released(sentence), at) for at, sentence in enumerate(checked, 1)]
    parts = {about.file(name): part for name, part in split(sentences, before).items() if part}
    metadata = {
        "Data available since": "",
        "License": about.licence,
        "Includes text": "yes",
        "Parallel": "no",
        "Genre": about.genre,
        **{
            name: "automatic with corrections"
            if any(s.has(column) for s in sentences)
            else "not available"
            for name, column in _COLUMNS.items()
        },
        "Contributors": about.contributors,
        "Contributing": "elsewhere",
        "Contact": about.contact,
    }
    readme = _TEXT.format(
        language=about.language,
        treebank=about.treebank,
        sentences=len(sentences),
        words=_words(sentences),
        files="\n".join(
            f"| {name.rpartition('/')[2]} | {len(p):,} | {_words(p):,} |"
            for name, p in parts.items()
        ),
        version=__version__,
        parser=parser,
        drafts=drafts,
        glosses=glosses,
        missing=MISSING,
        metadata="\n".join(
            f"{key}: {' '.join(value.split()) or MISSING}" for key, value in metadata.items()
        ),
    )
    licence = f"The treebank is licensed under {about.licence or MISSING}.\n"
    others = {README: readme, "LICENSE.txt": licence, "CONTRIBUTING.md": _CONTRIBUTING}
    return {name: "".join(map(conllu, part)) for name, part in parts.items()} | {
        f"{about.folder}/{name}": text for name, text in others.items()
    }


def split(sentences: Sequence[Sentence], before: Mapping[str, str]) -> dict[str, list[Sentence]]:
    """Fill test and then dev in the text's order. No sentence moves, or is in two splits."""
    total = _words(sentences)
    test = total if total < 2 * _TEST_WORDS else max(_TEST_WORDS, total // 10)
    room = {"test": test, "dev": test if total > _LARGE else (total - test) // 10, "train": total}
    places, found = dict(before), {name: list[Sentence]() for name in SPLITS}
    known = [next(filter(None, map(before.get, keys_of(s))), None) for s in sentences]
    for sentence, name in zip(sentences, known, strict=True):
        room[name or "train"] -= len(sentence.tokens) * bool(name)
    for sentence, name in zip(sentences, known, strict=True):
        if not name:
            free = next((name for name in SPLITS if room[name] > 0), "train")
            name = places.setdefault(keys_of(sentence)[0], free)
            room[name] -= len(sentence.tokens)
        found[name].append(sentence)
    return found


def keys_of(sentence: Sentence) -> list[str]:
    """A sentence is known by its letters or, once respelt, by an id that is not just its place."""
    name = sentence.comment("sent_id") or "0"
    return [sentence.spellings[0], *[f"# {name}"] * (not name.isdecimal())]


def _released(sentence: Sentence) -> Sentence:
    sentence, tokens = work_in(sentence), []
    for token in sentence.tokens:
        drafted = (GLOSS, MORPHEMES, GLOSSED_BY) * token.has_drafted_gloss
        for name in (TAG_CHOICE, *drafted):
            token = token.noting(name)
        tokens.append(token)
    comments = [line for line in sentence.comments if split_comment(line.lower())[0] != CHECKED]
    return finished(sentence._replace(tokens=tokens, comments=comments))


def _words(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.tokens) for sentence in sentences)
