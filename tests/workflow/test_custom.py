import pandas as pd
import pytest
from PIL import Image

from pipeline_pkg.parser.transfer import TransferParser
from pipeline_pkg.text.demo.corpus import split_lines
from tests.parser.treebank import as_conllu, demo_trees
from tests.reading import captions_in
from tests.running import SMALL_RUN, jobs_in, run_command


@pytest.mark.slow
def test_a_file_of_captions_and_frames_is_enough(tmp_path, write, command):
    lines = split_lines("dev")
    write("my captions.csv", "\r\n".join(lines["captions"]).replace("\t", ";"))
    write("frames.tsv", "\n".join(lines["frames"]))
    options = ["--captions", "my captions.csv", "--frames", "frames.tsv", "--language", "EN"]
    result = run_command("run", *options, *SMALL_RUN[2:], "--out", "out", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    made = tmp_path / "out/artifacts"
    train, dev = (pd.read_parquet(made / f"tokens/{split}.parquet") for split in ("train", "dev"))
    assert (len(train), len(dev)) == (180, 20) and not set(train.image_id) & set(dev.image_id)
    assert len(pd.read_parquet(made / "ratings.parquet")) > 10
    page = (tmp_path / "out/report/index.html").read_text()
    assert all(text in page for text in ["nothing is scored", "Figure 3", "Figure 5", "Symbols"])
    model = tmp_path / "out/models/groundgram/1"
    _, output, _ = command("parse", "--model", model, "--tokenized", write("a.txt", "a red kite"))
    assert output.count("(") == 5


def test_image_ids_alone_give_concreteness(tmp_path, write):
    rows = [
        f"{image},{first} {noun} {last}"
        for image, noun in enumerate(["Hund", "Frau"] * 20)
        for first, last in [("ein", "hier"), ("da", "dort"), ("so", "nun")]
    ]
    options = ["--captions", write("a.csv", "\n".join(["image,caption", *rows]))]
    result = run_command("run", *options, "--out", tmp_path, "--", "artifacts/ratings.parquet")
    assert result.returncode == 0, result.stderr
    ratings = pd.read_parquet(tmp_path / "artifacts/ratings.parquet")
    assert set(ratings.nlargest(2, "concreteness").word) == {"hund", "frau"}


def test_transfer_reads_captions_with_the_grounding_of_their_ids(tmp_path, write, encoder):
    rows = split_lines("dev")["captions"]
    options = [
        *("--captions", write("a.tsv", "\n".join(rows))),
        *("--dev-deps", write("gold.conllu", as_conllu(demo_trees("test")[:60]))),
        *("--experiments", "transfer,statistics", "--heads", "function"),
        *("--set", "recipes.statistics={extends: transfer, transfer: {encoder: false}}"),
    ]
    result = run_command("run", *options, "--out", tmp_path, "--", "scores.parquet")
    assert result.returncode == 0, result.stderr
    reader = TransferParser.load(tmp_path / "models/statistics/1/reader")
    assert reader.adaptation.weights["captions"] > 0.5 and "ratings/word" in reader.tables
    scores = pd.read_parquet(tmp_path / "scores.parquet").set_index("experiment")
    assert scores.das["transfer"] > 65 > 45 > scores.das["next_word"]
    parses = pd.read_parquet(tmp_path / "parses/transfer/1/dev.mbr.priors-on.parquet")
    assert len(parses) == 60 and {"DET", "NOUN"} < set(parses.tags.explode())


def test_photographs_are_encoded_in_shards_once_for_all_splits(tmp_path, write):
    for number in range(5):
        Image.new("RGB", (4, 4)).save(tmp_path / f"{{{number}}}.jpg")
    options = [
        "--captions",
        write("a.txt", "A cat"),
        "--images",
        tmp_path,
        "--out",
        tmp_path / "out",
    ]
    result = run_command("run", *options, "--set", "vision.shard_size=1", "--", "--dry-run")
    jobs = jobs_in(result.stdout + result.stderr)
    assert (jobs["embed"], jobs["prompts"], jobs["label"]) == (5, 1, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Name a file with --captions"),
        (["--captions", "absent.csv"], "absent.csv does not exist. Correct --captions"),
        (["--captions", __file__, "--ratings-scale", "3,3.0"], "two different numbers"),
        (["--captions", __file__, "--set", "concreteness=estimated"], "give --images"),
    ],
)
def test_a_missing_piece_is_named(command, tmp_path, options, message):
    status, _, errors = command("run", "--preset", "custom", "--out", tmp_path, *options)
    assert status == 1 and message in errors


def test_scrambling_a_training_treebank_changes_no_token(write):
    rows = "1\tDogs\t_\t{}\t_\t_\t{}\tdep\n2\tbark\t_\t{}\t_\t_\t{}\tdep\n"
    files = [
        write("a.conllu", rows.format("N", 2, "V", 0)),
        write("b.conllu", rows.format("V", 0, "N", 1)),
    ]
    assert captions_in(files[0]) == captions_in(files[1])
