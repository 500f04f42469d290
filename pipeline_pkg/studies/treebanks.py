"""Runs of the preset `text` on the words of a treebank, as a user would make them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from random import Random

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.settings import HERE
from pipeline_pkg.config.loading import Values, merge
from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.doc.evidence import GLOSS, TRANSLATION
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.io.conllu_writer import conllu
from pipeline_pkg.io.treebanks import PHRASES, Treebank
from pipeline_pkg.parser.pretrain.morphology import cipher
from pipeline_pkg.studies.runs import Run, Scorer

# The longest sentences that are scored
MAX_WORDS = 40
# What a small language's run is given. `shuffled` has each translation beside another sentence.
GIVEN = {
    "glosses": (TRANSLATION, GLOSS),
    "translations": (TRANSLATION,),
    "words": (),
    "examples": (TRANSLATION, GLOSS),
    "shuffled": (TRANSLATION,),
}
EXAMPLES = 50
_EXAMPLES, _NOTES = "examples.conllu", "artifacts/corpus.txt"


def large_language(name: str, treebank: Treebank, condition: str, changes: Values) -> Run:
    """The first file is scored. `unseen` leaves it out of the text, and `enciphered` permutes the
    letters. `examples` gives the first trees of the last file. Any other condition is plain.
    """
    paths, files = list(map(str, treebank.files)), {}
    if condition == "enciphered":
        files = {f"{at}.conllu": partial(_enciphered, treebank, at) for at in range(len(paths))}
        paths = [f"{HERE}/{file}" for file in files]
    protocol, gold = ("kim", "trees") if treebank.role == PHRASES else ("ud", "dependencies")
    config = {
        "preset": "text",
        "data": {"text": paths[condition == "unseen" :], "test": {gold: paths[0]}},
        "evaluation": {"protocol": protocol, "max_words": MAX_WORDS},
    }
    run = Run(name, condition, merge(config, changes), files=files)
    return _taught(run, treebank.files[-1], EXAMPLES) if condition == "examples" else run


def small_language(
    name: str, treebank: Treebank, condition: str, changes: Values, scored: str = "test"
) -> Run:
    """The text is the words of dev and test, with what `GIVEN` says."""
    gold, notes = splits_of(name, treebank), f"{HERE}/{_NOTES}"
    if scored not in gold:
        raise InputError("A small language is scored on dev or test. Correct treebanks.scored.")
    run = _on_words(name, condition, gold, condition, changes)
    if condition == "translations" and not any(any(s.glosses) for s in _text(gold)):
        run, notes = Run(name, condition, None), f"{HERE}/../glosses/{_NOTES}"
    labels = {"corpus": name, "condition": condition, "scored": scored}
    scorer = Scorer("studies.small_languages:score", gold | {"notes": notes}, labels)
    run = run._replace(scorer=scorer)
    return _taught(run, Path(gold["dev"]), EXAMPLES) if condition == "examples" else run


def whole_job(name: str, treebank: Treebank, is_raw: bool, trees: int) -> Run:
    """The text is the raw lines of dev and test, or their words with translations and glosses."""
    gold, condition = splits_of(name, treebank), f"{'raw' if is_raw else 'glossed'}-{trees}"
    run = _on_words(name, condition, gold, "glosses", {})
    if is_raw:
        config = {"preset": "text", "data": {"text": [f"{HERE}/text.txt"]}}
        run = run._replace(config=config, files={"text.txt": lambda: (s.text for s in _text(gold))})
    inputs = gold | {"notes": f"{HERE}/{_NOTES}"}
    inputs |= {"estimate": f"{HERE}/artifacts/estimate.parquet"} if trees == 100 else {}
    run = run._replace(scorer=Scorer("studies.whole_job:score", inputs))
    return _taught(run, Path(gold["dev"]), trees) if trees else run


def master_copy(notes: Path) -> Path:
    """That is no rule's output, so its notes stand for it. They change when it does."""
    return notes.parents[1] / "corpus.conllu"


def splits_of(name: str, treebank: Treebank) -> dict[str, str]:
    splits = {path.name.partition(".")[0].rpartition("-")[2]: path for path in treebank.files}
    if not {"dev", "test"} <= splits.keys():
        raise InputError(f"{name} lacks a dev or a test file. Add it, or leave the language out.")
    return {split: str(splits[split]) for split in ("dev", "test")}


def blanked(gold: Sequence[Sentence], condition: str) -> list[Sentence]:
    kept = GIVEN[condition]
    translations = [
        sentence.comment(TRANSLATION) if TRANSLATION in kept else None for sentence in gold
    ]
    if condition == "shuffled":
        Random(0).shuffle(translations)
    found = []
    for sentence, translation in zip(gold, translations, strict=True):
        pairs = zip(sentence.forms, sentence.glosses, strict=True)
        tokens = [Token(form).noting(GLOSS, gloss * (GLOSS in kept)) for form, gloss in pairs]
        bare = Sentence(tokens, multiwords=[Token(t.form, id=t.id) for t in sentence.multiwords])
        found.append(bare.with_comment(TRANSLATION, translation) if translation else bare)
    return found


def _on_words(name: str, condition: str, gold: dict[str, str], given: str, changes: Values) -> Run:
    config = merge({"preset": "text", "data": {"text": [f"{HERE}/text.conllu"]}}, changes)
    return Run(
        name, condition, config, files={"text.conllu": lambda: _lines(blanked(_text(gold), given))}
    )


def _taught(run: Run, trees: Path, count: int) -> Run:
    return run._replace(
        config=merge(run.config or {}, {"data": {"examples": [f"{HERE}/{_EXAMPLES}"]}}),
        files={**run.files, _EXAMPLES: lambda: _lines(_read(trees)[:count])},
    )


def _enciphered(treebank: Treebank, index: int) -> Iterator[str]:
    forms = (form for path in treebank.files for s in _read(path) for form in s.forms)
    spell, sentences = cipher(forms, Random(0)), _read(treebank.files[index])
    return _lines(Sentence(s.tokens).with_columns(form=map(spell, s.forms)) for s in sentences)


def _text(gold: dict[str, str]) -> list[Sentence]:
    return [sentence for path in gold.values() for sentence in _read(Path(path))]


@cache
def _read(path: Path) -> list[Sentence]:
    return list(read_treebank(path))


def _lines(sentences: Iterable[Sentence]) -> Iterator[str]:
    return (conllu(sentence)[:-1] for sentence in sentences)
