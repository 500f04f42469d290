import csv
import gzip
import io
import json

import numpy as np
import pandas as pd
import pytest

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import restricted
from pipeline_pkg.io.gold import read_gold
from pipeline_pkg.io.grounding.features import read_features
from pipeline_pkg.io.grounding.photographs import image_key
from pipeline_pkg.io.grounding.ratings import read_ratings
from pipeline_pkg.text.splits import hold_out
from tests.reading import captions_in

TEXTS = ['A "stop" sign, in red; tall.', "NA", "A café", "12", "Two dogs", '"Go" on a wall']
ROWS = [(f"{number // 2:012d}.jpg", text) for number, text in enumerate(TEXTS)]


def table(header, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([header, *ROWS])
    return file.getvalue()


def karpathy(splits=("train", "restval", "train")):
    images = [
        {
            "filename": ROWS[2 * i][0],
            "split": split,
            "sentences": [{"raw": t} for t in TEXTS[2 * i :][:2]],
        }
        for i, split in enumerate(splits)
    ]
    return json.dumps({"images": images})


FILES = {
    "coco.json": json.dumps(
        {
            "images": [{"id": i, "file_name": f"{i:012d}.jpg"} for i in range(3)],
            "annotations": [
                {"id": 9 + i, "image_id": i // 2, "caption": text} for i, text in enumerate(TEXTS)
            ],
        }
    ),
    "karpathy.JSON": "\ufeff" + karpathy(),
    "list.json": json.dumps([{"Image": image, "Text": text} for image, text in ROWS]),
    "lines.jsonl": "\n\n".join(json.dumps({"image_id": i, "caption": t}) for i, t in ROWS),
    "lists.jsonl": "\n".join(
        json.dumps({"file_name": ROWS[i][0], "captions": TEXTS[i : i + 2]}) for i in (0, 2, 4)
    ),
    "Flickr8k.token.txt": "".join(f"{i}#{n % 2}\t{t}\r\n" for n, (i, t) in enumerate(ROWS)),
    "results.token": "".join(f"{i}#{n % 2}\t{t}\n\n" for n, (i, t) in enumerate(ROWS)),
    "captions.txt": table(["image", "caption"]),
    "captions.tsv": table(["image_id", "caption"], "\t"),
    "sheet.csv": "\ufeffCaption;\r\n;\r\n" + table(["IMAGE ID", "CAPTION"], ";") + ";\r\n",
}


def format_of(path):
    """Their suffixes name none."""
    return {"Flickr8k.token.txt": "keyed", "captions.txt": "table"}.get(
        path.name.removesuffix(".gz")
    )


def keyed(path, **options):
    return [
        (image_key(image), text) for image, text in captions_in(path, format_of(path), **options)
    ]


EXPECTED = [(str(number // 2), text) for number, text in enumerate(TEXTS)]


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_same_captions(write, name):
    assert keyed(write(name, FILES[name])) == EXPECTED
    assert keyed(write(f"{name}.gz", gzip.compress(FILES[name].encode()))) == EXPECTED


def test_parquet_workbooks_and_plain_text(tmp_path, write):
    frame = pd.DataFrame(ROWS, columns=["image_id", "caption"])
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    assert keyed(tmp_path / "a.parquet") == keyed(tmp_path / "a.xlsx") == EXPECTED
    assert keyed(write("a.txt", "\n\n".join([*TEXTS, "Text"]))) == [
        ("", t) for t in [*TEXTS, "Text"]
    ]


def test_columns_can_be_named(write):
    path = write("a.csv", table(["Foto", "Satz"]))
    assert keyed(path, columns={"image_id": "foto", "caption": "satz"}) == EXPECTED
    with pytest.raises(InputError, match=r"data\.columns\.caption"):
        keyed(write("b.csv", "Foto,Satz,Quelle\na.jpg,Ein Hund,web\nb.jpg,Ein Huhn,web"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '{"images": [\n{]}', "line 2: this is not valid JSON"),
        ("a.json", '{"info": 1}', "not COCO annotations"),
        ("a.json", '{"annotations": [{"image_id": 1, "bbox": []}]}', "record 1: there is no field"),
        ("a.jsonl", '{"caption": "a"}\n{"caption": null}', "line 2: the row has no caption"),
        ("a.jsonl", '{"caption": "\\ud83d"}', "half of an escaped character"),
        ("a.token", "a.jpg#0\tA cat\nA dog", "line 2: expected an image's name"),
        ("a.token", "a.jpg#0\tA cat\tnote", "line 1: the row has more than"),
        ("a.tsv", "x\tA cat\ny\tA dog\n", "has no header"),
        ("a.txt", "x\tA cat\ny\tA dog\n", "looks like a table"),
        ("a.parquet", "caption", "as Parquet"),
    ],
    ids=range(10),
)
def test_a_bad_corpus_names_its_cause(write, name, content, message):
    with pytest.raises(InputError, match=message):
        keyed(write(name, content))


def divided(path, share=0.3):
    parts = {split: path.with_name(f"{split}.parquet") for split in ("train", "dev", "test")}
    reading = {"format": format_of(path), "has_captions": True, "names": {"split": "split"}}
    hold_out(path, reading, share, **parts)
    return [list(pd.read_parquet(part).caption) for part in parts.values()]


def test_whole_images_are_held_out_alike_in_every_format(write):
    first, *others = [divided(write(name, content)) for name, content in FILES.items()]
    assert first[1] in [TEXTS[:2], TEXTS[2:4], TEXTS[4:]]
    assert sorted(first[0] + first[1]) == sorted(TEXTS)
    assert all(other == first for other in others)


def test_a_file_with_its_own_split_keeps_it(write):
    path = write("a.json", karpathy(["test", "restval", "val"]))
    assert divided(path) == [TEXTS[2:4], TEXTS[4:], TEXTS[:2]]
    assert keyed(path, columns={"split": "split"}, split="dev") == EXPECTED[4:]


def test_one_image_cannot_be_divided(write):
    with pytest.raises(InputError, match="too few images"):
        divided(write("a.csv", "image,caption\n1,A cat\n1,A pet\n"))


@pytest.mark.parametrize(
    "text",
    ["word,score\ndog,7\nidea,1\n", "dog\t7\nidea\t1\n", "Normen\nWort;Wert\ndog;7,0\n;\nidea;1\n"],
)
def test_ratings_on_a_stated_scale(write, text):
    path = write("ratings.csv", text)
    assert read_ratings(path, [1, 7]) == pytest.approx({"dog": 1, "idea": 0.2})
    assert read_ratings(path, [7, 1]) == pytest.approx({"dog": 0.2, "idea": 1})
    with pytest.raises(InputError, match="state its scale"):
        read_ratings(path)


def test_treebank_trees_lose_function_tags_and_on_request_punctuation(write):
    path = write("a.mrg", "( (S (NP-SBJ-1 (NN Rain))\n (VP=2 (VBZ falls) (NP (-NONE- *))) (. .)))")
    [sentence] = map(restricted, read_gold(path, None, punctuation=False))
    assert sentence.words == ["Rain", "falls"]
    assert [node.label for node in sentence.constituents] == ["", "S", "NP", "NN", "VP", "VBZ"]
    assert read_gold(path, None)[0].words[-1] == "."


def test_features_have_a_row_for_each_image_or_each_caption(tmp_path):
    path, ids = tmp_path / "a.npy", ["b", "b", "a"]
    for rows in ([[1], [2]], [[1], [1], [2]]):
        np.save(path, rows)
        assert {i: v.tolist() for i, v in read_features(path, ids).items()} == {"b": [1], "a": [2]}
    np.save(path, [[1]])
    with pytest.raises(InputError, match="1 rows, for 3 captions of 2 images"):
        read_features(path, ids)
    np.save(path, np.array([[{}], [{}]], object))
    with pytest.raises(InputError, match="not a matrix of numbers"):
        read_features(path, ids)
