import hashlib
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest
import yaml

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.config.inputs import MADE_FILES
from pipeline_pkg.config.loading import load_preset
from pipeline_pkg.io.grounding.ratings import read_ratings
from pipeline_pkg.store.grounding import SITUATIONS
from pipeline_pkg.text import download
from tests.running import run_command


@pytest.fixture
def upstream(tmp_path):
    """A server on this machine, and a function that publishes a file on it and returns its pin."""
    folder = tmp_path / "served" / "abc"
    folder.mkdir(parents=True)
    server = HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder.parent)
    )
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

    def publish(name, text):
        (folder / name).write_text(text)
        blob = hashlib.sha1(f"blob {len(text)}\0{text}".encode()).hexdigest()
        return {"commit": "abc", "path": name, "blob": blob}

    yield f"http://127.0.0.1:{server.server_port}", publish
    server.shutdown()
    server.server_close()


def test_blob_ids_are_gits(write):
    assert download.blob_id(write("a", "hello\n")) == "ce013625030ba8dba906f756967f9e9ca394464a"


def test_every_input_is_pinned():
    assert load_preset("mscoco")["download"]["files"].keys() == MADE_FILES.keys()


@pytest.mark.slow
def test_the_mscoco_preset_downloads_when_it_has_no_data(upstream, write, tmp_path):
    url, publish = upstream
    ids = publish("ids", "7\n7\n8\n")
    files = {
        "train_captions": [ids, publish("captions", 'A "big" dog .\nA dog\nA cat\n')],
        "train_frames": [ids, publish("frames", "run_agent_dog\trun_place_park\t\n" * 2 + "\n")],
    }
    config = write("pins.yaml", yaml.safe_dump({"download": {"url": url, "files": files}}))
    target, out = "artifacts/situations/train.parquet", tmp_path / "out"
    result = run_command(
        "run", "--preset", "mscoco", "--config", config, "--out", out, "--", target
    )
    assert result.returncode == 0, result.stderr
    (frame,) = SITUATIONS.rows(out / target)
    assert (frame["image_id"], [role["noun"] for role in frame["roles"]]) == ("7", ["dog", "park"])


@pytest.mark.parametrize("header", ["", "Word\tBigram\tConc.M\n"])
def test_downloaded_norms(upstream, tmp_path, header):
    url, publish = upstream
    pins = [publish("norms", header + "dog\t0\t4.5\n")]
    download.download("ratings", url, pins, tmp_path / "cache", tmp_path / "ratings.tsv")
    assert read_ratings(tmp_path / "ratings.tsv") == {"dog": 0.9}


@pytest.mark.parametrize(
    ("change", "message"), [({"blob": "0" * 40}, "not the pinned"), ({"path": "gone"}, "404")]
)
def test_a_bad_download_is_not_kept(upstream, tmp_path, change, message):
    url, publish = upstream
    with pytest.raises(InputError, match=message):
        download.fetch(url, tmp_path / "cache", **publish("trees", "(X a)") | change)
    assert not list((tmp_path / "cache").iterdir())
