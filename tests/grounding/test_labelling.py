import json
import shutil
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.config.loading import load_preset
from pipeline_pkg.grounding.stages.encoding import embed, embed_inventory
from pipeline_pkg.grounding.stages.frames import find_situations
from pipeline_pkg.grounding.stages.images import label, match_photographs
from pipeline_pkg.grounding.vision.encoder import Encoder
from pipeline_pkg.grounding.vision.labeller import prompts_of
from pipeline_pkg.io.grounding import photographs
from pipeline_pkg.io.grounding.frames import read_frames
from pipeline_pkg.io.grounding.inventory import DEFAULT_INVENTORY, read_inventory
from pipeline_pkg.store.grounding import read_situations
from pipeline_pkg.store.sentences import SENTENCES

COLOURS = {"burning": 0, "fire": 0, "growing": 1, "leaf": 1, "raining": 2, "sea": 2}
INVENTORY = """
nouns: {thing: [fire, leaf, sea, no]}
verbs:
  burning: {roles: {agent: thing, place: [fire, sea]}}
  growing: {scenes: [a plant growing], roles: {agent: thing}}
  raining: {roles: {place: thing}}
"""


@pytest.fixture
def encoded(monkeypatch, tmp_path):
    """Put a model that sees only colour in the encoder's place, and list the prompts it gets."""
    seen = []

    def start(self, name, device):
        self.name, self.batch_size = name, 2

    def texts(self, texts):
        seen.extend(texts)
        words = [text.rstrip(".").split()[-1] for text in texts]
        return np.eye(4, dtype=np.float32)[[COLOURS.get(word, 3) for word in words]]

    def mean_colours(self, images):
        return np.float32([[*np.mean(image, (0, 1)) / 255, 0] for image in images])

    for name, method in {"__init__": start, "texts": texts, "images": mean_colours}.items():
        monkeypatch.setattr(Encoder, name, method)
    monkeypatch.setattr(Encoder, "rarity", lambda self, text: 1.0)
    monkeypatch.setattr(
        "pipeline_pkg.grounding.vision.prompts.user_cache_path", lambda name: tmp_path / "cache"
    )
    return seen


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "photos/more").mkdir(parents=True)
    for name, colour in {"0001.JPG": "red", "more/b.png": "lime", "=c.webp": "blue"}.items():
        Image.new("RGB", (8, 8), colour).save(tmp_path / "photos" / name)
    for name in ("broken.jpg", "._0001.JPG", "notes.txt"):
        (tmp_path / "photos" / name).write_text("not a picture")
    return tmp_path / "photos"


def test_label_prints_a_line_a_photograph_and_caches_prompts(encoded, folder, command, write):
    options = ["label", folder, "--inventory", write("inventory.yaml", INVENTORY)]
    status, output, errors = command(*options)
    records = [json.loads(line) for line in output.splitlines()]
    assert [(record["image"], record["verb"], record["roles"]) for record in records] == [
        ("0001.JPG", "burning", {"agent": "fire", "place": "sea"}),
        ("=c.webp", "raining", {"place": "sea"}),
        ("more/b.png", "growing", {"agent": "leaf"}),
    ]
    assert status == 0 and errors.count("skipped") == 1 and "broken.jpg" in errors
    assert 0.9 < records[0]["confidence"] <= 1

    frames = read_frames(write("frames.tsv", command(*options, "--format", "tsv")[1]))
    assert frames["./=c.webp"] == ("raining", [("place", "sea")])
    assert len(encoded) == len(set(encoded)) == 7


def test_stages_skip_a_bad_photograph_and_keep_its_caption(encoded, folder, tmp_path, write):
    ids = ["1", "b.png", "broken.jpg", "absent.jpg"]
    captions = write("a.csv", "image,caption\n" + "".join(f"{image},A view\n" for image in ids))
    inventory = [write("inventory.yaml", INVENTORY)]
    shard, found, skipped, texts, labels, tokens, frames = (tmp_path / str(n) for n in range(7))
    embed(folder, "s", 10, "colour", shard, "cpu")
    match_photographs(captions, {"has_captions": True}, [shard], "colour", found, skipped)
    embed_inventory(inventory, "colour", texts, "cpu")
    label(found, inventory, texts, labels)
    SENTENCES.write(tokens, ({"image_id": image} for image in ids))
    given = write("frames.tsv", "image_id\tframe\nB\tsitting_agent_cat\n")
    find_situations(tokens, frames, given, labels)
    assert {image: frame.verb for image, frame in read_situations(frames).items()} == {
        "1": "burning",
        "b.png": "sitting",
    }
    assert list(pd.read_parquet(skipped).image_id) == ids[2:]


@pytest.mark.parametrize(
    ("mode", "colour", "name", "expected"),
    [
        ("L", 100, "a.jpg", (100, 100, 100)),
        ("I;16", 25600, "a.png", (100, 100, 100)),
        ("CMYK", (0, 255, 255, 0), "a.jpg", (255, 0, 0)),
        ("RGBA", (0, 0, 0, 0), "a.png", (255, 255, 255)),
        ("LA", (0, 0), "a.png", (255, 255, 255)),
    ],
)
def test_every_kind_of_picture_becomes_rgb(tmp_path, mode, colour, name, expected):
    Image.new(mode, (8, 8), colour).save(tmp_path / name)
    pixel = photographs.load_photograph(tmp_path / name).getpixel((0, 0))
    assert pixel == pytest.approx(expected, abs=2)


def test_a_turned_camera_is_undone(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (16, 8)).save(tmp_path / "a.jpg", exif=exif)
    assert photographs.load_photograph(tmp_path / "a.jpg").size == (8, 16)


@pytest.mark.parametrize("side", [10_001, 60_000])
def test_a_huge_image_is_refused_from_its_header(write, side):
    with pytest.raises(photographs.UnreadableError, match="100,000,000 pixels"):
        photographs.load_photograph(write("a.png", f"P5 {side} {side} 255\n"))


def test_a_new_photograph_changes_one_shard():
    files = [f"{number}.jpg" for number in range(300)]
    for count in range(100, 300):
        before, after = (photographs.shards_of(files[:n], 16) for n in (count, count + 1))
        assert sum(after.get(name) != shard for name, shard in before.items()) <= 1
        assert max(map(len, after.values())) <= 16
        assert sum(map(len, after.values())) == count + 1


def test_inventories(write, tmp_path):
    write("verbs.tsv", "verb\troles\neating\tagent|food\n")
    write("nouns.tsv", "noun_id\tglosses\nn1\tgirl|lass\nn2\tCake\n")
    write("role_nouns.tsv", "verb\trole\tnoun_ids\neating\tagent\tn1\neating\tfood\tn2\n")
    assert read_inventory(tmp_path) == {"eating": ([], {"agent": ["girl"], "food": ["cake"]})}
    assert 100 < len(prompts_of(read_inventory(DEFAULT_INVENTORY))) < 400
    for text in ("verbs: [eating]", "", "verbs: {eating: {roles: {agent: []}}}"):
        with pytest.raises(InputError, match=r"bad\.yaml"):
            read_inventory(write("bad.yaml", text))


@pytest.mark.skipif(not find_spec("sentencepiece"), reason="the extra `vision` is not installed")
def test_the_real_model_sees_a_kitchen(shared, tmp_path, command, write):
    from huggingface_hub import try_to_load_from_cache

    name, revision = load_preset("demo")["vision"]["model"].split("@")
    if not try_to_load_from_cache(name, "model.safetensors", revision=revision):
        pytest.skip("the model has not been downloaded")
    shutil.copy(shared / "data/photos/000000000802.jpg", tmp_path)
    inventory = write("a.yaml", "verbs: {being: {roles: {place: [beach, kitchen, street]}}}")
    _, output, _ = command("label", tmp_path, "--inventory", inventory)
    assert json.loads(output)["roles"] == {"place": "kitchen"}


def test_imsitus_own_json(write, tmp_path):
    nouns = {f"n{i}": {"gloss": [name, "other"]} for i, name in enumerate(["Girl", "cake", "park"])}
    verbs = {"eating": {"order": ["agent", "food"], "roles": {"food": {}, "agent": {}}}}
    path = write("imsitu_space.json", json.dumps({"nouns": nouns, "verbs": verbs}))
    assert read_inventory(path)["eating"].roles["food"] == ["cake", "girl", "park"]

    nouns |= {f"x{i}": {"gloss": [f"rare {i}"]} for i in range(2000)}
    path.write_text(json.dumps({"nouns": nouns, "verbs": verbs}))
    agents = read_inventory(tmp_path)["eating"].roles["agent"]
    assert "woman" in agents and len(agents) < 100

    frames = [{"agent": "n0", "food": "n1"}, {"agent": "n0", "food": ""}]
    write("train.json", json.dumps({"eating_1.jpg": {"verb": "eating", "frames": frames}}))
    assert read_inventory(path) == {"eating": ([], {"agent": ["girl"], "food": ["cake"]})}
