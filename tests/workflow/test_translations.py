"""A text with translations, glosses and a dictionary, as a user meets it."""

import re
import shutil
from random import Random

import pandas as pd
import pytest
import spacy
from spacy.tokens import Doc

import groundgram
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.drafts import HEAD_NOTE
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.parser.stages.alignment import align_translations
from pipeline_pkg.store.evidence import LINKS
from pipeline_pkg.store.networks import BUNDLED
from pipeline_pkg.store.sentences import read_sentences, write_sentences
from pipeline_pkg.studies.small_languages import accuracy
from tests.parser.small_language import GLOSSES, GOLD, LINES, TRANSLATIONS, spell
from tests.parser.treebank import adapted
from tests.privacy import check_private
from tests.running import jobs_in, run_command

# The run has these sentences. The last is untranslated, and only the first 20 are glossed.
SEEN = 70
MARKED = '=HYPERLINK("x") <b>bold</b>'


@pytest.fixture(scope="module")
def run(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("translations")
    files = {
        "text.txt": LINES[:SEEN],
        "english.txt": [f"{TRANSLATIONS[0]} {MARKED}", *TRANSLATIONS[1 : SEEN - 1], ""],
        "glosses.txt": [" ".join(row) * (at < 20) for at, row in enumerate(GLOSSES[:SEEN])],
        "words.tsv": ["word\ttag\tlemma", f"{GOLD[0].forms[0]}\tinterj\tlemma"],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n")
    options = ["--text", "text.txt", "--translations", "english.txt", "--glosses", "glosses.txt"]
    options += ["--dictionary", "words.tsv", "--out", "out", "--cores", "1"]
    result = run_command("run", *options, cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder / "out", result.stdout + result.stderr


@pytest.fixture(scope="module")
def model(run):
    return groundgram.load(run[0] / "models/transfer/1")


def las(parses, gold=GOLD[SEEN:]):
    found = [
        Sentence.of(parsed.tokens).with_columns(
            head=[head - 1 for head in parsed.heads], deprel=parsed.relations
        )
        for parsed in parses
    ]
    return accuracy(gold, found)["las"]


def test_all_that_was_given_reaches_the_corpus_and_every_word_has_a_chance(run):
    corpus = list(read_treebank(run[0] / "corpus.conllu"))
    assert [s.comment("translation") for s in corpus[1:]] == [*TRANSLATIONS[1 : SEEN - 1], None]
    assert [s.glosses for s in corpus[:20]] == GLOSSES[:20] and not any(corpus[20].glosses)
    listed = [t for s in corpus for t in s.tokens if t.form == GOLD[0].forms[0]]
    assert {(token.upos, token.lemma) for token in listed} == {("INTJ", "lemma")}
    assert all(0 <= float(token.note(HEAD_NOTE)) <= 1 for s in corpus for token in s.tokens)


def test_the_summary_counts_the_evidence_and_gives_a_range(run):
    assert "69 are translated and 1 untranslated; 20 are glossed and 50 unglossed" in run[1]
    assert re.search(r"Expect \d+ to \d+% of the heads", run[1]) and "do not match" not in run[1]


def test_the_report_has_the_word_list_and_keeps_a_translation_as_text(run):
    page = (run[0] / "report/index.html").read_text()
    assert "A darker link is surer" in page and "<b>" not in page
    pairs = pd.read_csv(run[0] / "report/tables/word_list.csv")
    right = pairs.Word == pairs.Translation.map(spell)
    assert right.sum() > 20 and right.mean() > 0.8


def test_each_kind_of_evidence_helps_a_new_sentence_and_a_bare_one_gains_too(model, encoder):
    text = [sentence.forms for sentence in GOLD]
    alone = adapted(text[:SEEN], 3, encoder=encoder)
    words = accuracy(GOLD[SEEN:], alone.annotate(list(map(Sentence.of, text[SEEN:])), "mbr", True))
    bare = las(model.parse(LINES[SEEN:]))
    assert words["las"] + 5 < bare
    floor = max(words["las"] + 25, 65)
    assert las(model.parse(LINES[SEEN:], translations=TRANSLATIONS[SEEN:])) > max(floor, bare)
    assert las(model.parse(LINES[SEEN:], glosses=GLOSSES[SEEN:])) > floor
    # The model knows the equivalent of nearly every word above, and of none of these.
    unmet = [" ".join(map(spell, line.split())) for line in LINES[SEEN:]]
    assert las(model.parse(unmet, glosses=GLOSSES[SEEN:])) > las(model.parse(unmet)) + 15


def test_the_command_python_and_spacy_read_evidence_alike(run, model, command, write):
    new, folder = slice(SEEN, None), run[0] / "models/transfer/1"
    parses = model.parse(LINES[new], translations=TRANSLATIONS[new], glosses=GLOSSES[new])
    expected = [parsed.relations for parsed in parses]
    assert expected != [parsed.relations for parsed in model.parse(LINES[new])]
    options = ["--translations", write("b", "\n".join(TRANSLATIONS[new]))]
    options += ["--glosses", write("c", "\n".join(map(" ".join, GLOSSES[new])))]
    text = write("a", "\n".join(LINES[new]))
    _, output, _ = command("parse", text, "--model", folder, "--format", "conllu", *options)
    assert [s.relations for s in read_treebank(write("d.conllu", output))] == expected
    nlp = spacy.blank("xx")
    docs = [Doc(nlp.vocab, words=line.split()) for line in LINES[new]]
    for doc, translation, glosses in zip(docs, TRANSLATIONS[new], GLOSSES[new], strict=True):
        doc._.translation = translation
        for token, gloss in zip(doc, glosses, strict=True):
            token._.gloss = gloss
    nlp.add_pipe("groundgram", config={"model": str(folder)})
    assert [[token.dep_.lower() for token in doc] for doc in nlp.pipe(docs)] == expected


def test_the_model_holds_no_phrase_of_the_text_or_of_its_translations(run):
    for lines in (LINES, TRANSLATIONS):
        check_private(run[0] / "models/transfer/1", " ".join(lines[:SEEN]).lower().split())


def test_a_new_dictionary_is_aligned_and_parsed_with_but_encodes_nothing(run, write):
    words = write("words.csv", f"word,pos\n{GOLD[0].forms[0]},n\n")
    result = run_command("run", "--out", run[0], "--dictionary", words, "--", "-n")
    jobs = jobs_in(result.stdout + result.stderr)
    assert {"dictionary", "align_translations", "parse", "corpus"} <= jobs.keys()
    assert "encode" not in jobs


@pytest.mark.parametrize(
    "others", [TRANSLATIONS[1 : SEEN + 1], Random(0).sample(TRANSLATIONS, SEEN)]
)
def test_translations_of_other_sentences_are_not_read(run, encoder, tmp_path, caplog, others):
    built = shutil.copytree(run[0] / "artifacts", tmp_path / "artifacts")
    pairs = zip(read_sentences(built / "tokens/train.parquet"), others, strict=True)
    write_sentences(tmp_path / "slipped", (s.with_comment("translation", t) for s, t in pairs))
    align_translations(
        *(tmp_path / "slipped", built / "corpus_statistics.parquet", BUNDLED),
        *(tmp_path / "links", tmp_path / "aligner"),
        encodings=[built / "encodings/train/0-of-1.parquet"],
        encoder="FacebookAI/xlm-roberta-base",
    )
    assert "The translations do not match their sentences: 70 of 70" in caplog.text
    assert not any(row["translation"] for row in LINKS.rows(tmp_path / "links"))


def test_a_model_that_cannot_read_translations_says_so():
    with pytest.raises(groundgram.InputError, match="translations"):
        groundgram.load().parse(["A dog runs."], translations=["Un chien court."])
