"""Captions as people really have them: each kind gives what a clean file gives, or says why not."""

import gzip
import io
import json
import re
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.io.text import decoding_as
from pipeline_pkg.io.vectors import read_vectors
from tests.reading import captions_in, sentences_in

BY_IMAGE = {
    "p1.jpg": ["A hen, asleep", "It's a brown hen"],
    "p2.jpg": ['A "pâté" shop', "2 women shop"],
    "p3.jpg": ["A boat; no sail", "A boat for 1,000 people"],
}
ROWS = [(image, text) for image, texts in BY_IMAGE.items() for text in texts]
FRAME = pd.DataFrame(ROWS, columns=["image_id", "caption"])
CLEAN = FRAME.to_csv(index=False)


def lines(pattern):
    return "".join(pattern.format(i=i, t=t, n=n % 2) + "\n" for n, (i, t) in enumerate(ROWS))


def listed(write_list):
    cells = [(image, write_list(texts)) for image, texts in BY_IMAGE.items()]
    return pd.DataFrame(cells, columns=["image", "captions"]).to_csv(index=False)


def zipped(**members):
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


FILES = {
    "spaced.txt": lines("{i} {t}"),
    "numbered.txt": lines("{i}#zhc#{n} {t}"),
    "colon.txt": lines("{i}: {t}"),
    "comma.txt": lines("{i},{t}"),
    "quoted.csv": FRAME.to_csv(index=False, header=False),
    "bars.csv": lines("{i}| {n}| {t}"),
    "titled.tsv": "My photographs\n\n" + lines("{i}\t{t}\t"),
    "last.tsv": lines("{t}\t{i}"),
    "python.csv": listed(repr),
    "numpy.csv": listed(lambda texts: str(np.array(texts))),
    "json.csv": listed(json.dumps),
    "tuple.csv": listed(lambda texts: repr(tuple(texts))),
    "keyed.json": json.dumps(BY_IMAGE),
    "keyed.txt": json.dumps(BY_IMAGE, indent=1),
    "nested.json": json.dumps({i: {"id": 7, "captions": t} for i, t in BY_IMAGE.items()}),
    "columns.json": FRAME.to_json(),
    "lists.json": json.dumps(FRAME.to_dict("list")),
    "wrapped.json": json.dumps({"data": [{"image": i, "text": t} for i, t in ROWS]}),
    "escaped.tsv": lines("{i}\t{t}").replace('"', "&amp;quot;").replace("'", "&#39;"),
    "little.txt": CLEAN.encode("utf-16"),
    "big.csv.gz": gzip.compress(("\ufeff" + CLEAN).encode("utf-16-be")),
    "packed.zip": zipped(**{"a.csv": CLEAN, "__MACOSX/._a.csv": ""}),
}


@pytest.mark.parametrize("name", FILES)
def test_each_file_reads_as_the_clean_one(write, name):
    path, form = write(name, FILES[name]), None
    if name.endswith(".txt"):
        # That suffix names no format, so the message does.
        with pytest.raises(InputError, match="looks like") as refusal:
            captions_in(path)
        form = re.search(r"--input-format (\w+)", str(refusal.value))[1]
    assert captions_in(path, form) == ROWS


@pytest.mark.parametrize(
    "pattern", ["{}\tA cat", "{},A cat", "{}. A cat", "39189{} A cat", "A cat\thttp://a.org/{}"]
)
def test_numbers_and_addresses_are_ids_too(write, pattern):
    found = captions_in(write("a.txt", "\n".join(map(pattern.format, range(1, 7)))), "keyed")
    assert {text for _, text in found} == {"A cat"} and len(dict(found)) == 6


@pytest.mark.parametrize(
    "texts",
    [
        ["2 dogs", "3 cats", "1 hen", "4 cows", "2 owls"],
        ["1,000 dogs run", "2,500 cats sit"],
        ["See a.jpg for more", "A cat", "A dog"],
        ["Yes, he said", "No, she said"],
        ['("Hello")', "R&D; and &notaword;", "[laughs] so and/or NATO/EU"],
    ],
)
def test_text_that_only_looks_like_those_stays_whole(write, texts):
    assert captions_in(write("a.txt", "\n".join(texts))) == [("", text) for text in texts]


def test_a_list_of_tokens_is_one_caption_and_tags_are_not_words(write):
    assert captions_in(write("a.jsonl", '{"text": ["A", "cat", "sits"]}')) == [("", "A cat sits")]
    [sentence] = sentences_in(write("a.txt", "A/DT 1/2/CD cat/NN ./."), "tagged")
    assert sentence.forms == ["A", "1/2", "cat", "."]


@pytest.mark.parametrize(
    ("name", "content", "bad"),
    [
        ("a.csv", CLEAN, "p9.jpg,"),
        ("a.csv", CLEAN, "p9.jpg,A cat,asleep"),
        ("a.csv", CLEAN, 'p9.jpg,"A cat'),
        ("a.csv", CLEAN, "p9.jpg,\"['A cat', 'A p\""),
        ("a.token", lines("{i}#{n}\t{t}"), "p9.jpg#0"),
        ("a.jsonl", FRAME.to_json(orient="records", lines=True), '{"caption": "A c'),
        ("a.jsonl", FRAME.to_json(orient="records", lines=True), '{"image_id": 9}'),
    ],
    ids=range(7),
)
def test_one_broken_row_gets_one_warning_unless_gold_must_line_up(
    write, caplog, name, content, bad
):
    rows = content.splitlines()
    path = write(name, "\n".join([*rows[:2], bad, *rows[2:]]))
    assert captions_in(path) == ROWS
    [warning] = caplog.messages
    assert "line 3" in warning and "left out" in warning
    with pytest.raises(InputError, match=r"line 3: .* line up"):
        captions_in(path, is_strict=True)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", lines("{i},{t},train"), "more than an image and a caption"),
        ("a.json", '{"p.jpg": "A cat", "p.jpg": "A pet"}', "'p.jpg' is repeated"),
        ("a.txt", "<?xml version='1.0'?>\n<a>A cat</a>", "XML or HTML"),
        ("a.zip", zipped(a="A cat", b="A dog"), "holds 2 files"),
        ("a.zip", "A cat", "not a whole zip"),
        ("a.txt", CLEAN.encode("utf-16")[:-1], "not UTF-16"),
        (
            "a.txt.gz",
            gzip.compress(b"A cat\n" + b"a " * 6_000_000),
            "line 2: it has over 10,000,000",
        ),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_names_its_cause(write, name, content, message):
    with pytest.raises(InputError, match=message):
        captions_in(write(name, content))


def test_an_encoding_is_named_and_a_byte_order_mark_wins_over_it(write, command):
    files = write("a.csv", CLEAN.encode("cp1252")), write("b.csv", CLEAN.encode("utf-8-sig"))
    with decoding_as("CP1252"):
        assert [captions_in(file) for file in files] == [ROWS, ROWS]
    assert "--encoding" in command("parse", files[0])[2]
    assert "pâté" in command("parse", "--encoding", "cp1252", files[0])[1]
    assert "no encoding 'rot13'" in command("parse", "--encoding", "rot13", files[0])[2]


def test_vectors_may_be_packed(write, tmp_path):
    import fasttext

    text = "2 2\ncat 1 0\ndog 0 1\n"
    packed = {
        "a.vec.gz": gzip.compress(text.encode()),
        "a.zip": zipped(**{"a.vec": text, "a.bin": ""}),
    }
    for name, content in packed.items():
        assert read_vectors(write(name, content), {"dog"})["dog"].tolist() == [0, 1]
    corpus, start = str(write("a.txt", "cat dog")), str(write("a.vec", "3 2\n</s> 1 1" + text[3:]))
    options = {"dim": 2, "minCount": 1, "bucket": 0, "maxn": 0, "epoch": 0, "thread": 1}
    model = fasttext.train_unsupervised(corpus, pretrainedVectors=start, verbose=0, **options)
    model.save_model(str(tmp_path / "a.bin"))
    path = write("a.bin.gz", gzip.compress((tmp_path / "a.bin").read_bytes()))
    assert read_vectors(path, {"dog"})["dog"].tolist() == [0, 1]
