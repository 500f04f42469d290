"""Every study behind the docs' tables: its runs on a data folder, and what they cost."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pipeline_pkg.base.settings import HERE
from pipeline_pkg.config.loading import Values, merge
from pipeline_pkg.io.treebanks import BENCHMARK, PHRASES, TARGET, Treebank, list_treebanks
from pipeline_pkg.store.model import BUNDLED
from pipeline_pkg.studies.runs import Run, Scorer
from pipeline_pkg.studies.treebanks import large_language, small_language, splits_of, whole_job

TREES = [0, 10, 25, 50, 100]
# Whether it has raw lines, and how many trees
UDPIPE = [(True, 100), (False, 100), (False, 200)]
IMAGE_MATCHING = ["vgnsl", "kojima"]
_GLOSSED = {
    **{name: f"field/{name}/test.conllu.gz" for name in ("bej_autogramm", "ckt_hse")},
    **{name: f"field/{name}/test.conllu.gz" for name in ("gya_autogramm", "pay_chibergis")},
    "ruc_rdt": "field/ruc_rdt/test.conllu.gz",
    "apalai": "interlinear/apalai.flextext",
    "lezgi": "interlinear/lezgi.txt",
    "yawarana": "interlinear/yawarana/examples.csv",
}
_STATISTICS = {"statistics": {"extends": "transfer", "transfer": {"encoder": False}}}
_UNRATED = {
    f"{name}_unrated": {"extends": name, "model": {"ratings": False}}
    for name in ("transfer", "statistics")
}
_NO_PAUSE = dict.fromkeys(["closing", "opening", "cohesion", "chunk", "content", "leading"])
_UNSUPERVISED = {
    "unsupervised": {"also_without_priors": True},
    "cues": {"extends": "unsupervised", "model": {"grammar": False}, "also_without_priors": False},
    "marks": {"extends": "cues", "priors": _NO_PAUSE},
}


class Study(NamedTuple):
    minutes: int  # of one core of an AMD EPYC with bfloat16
    runs: Callable[[Path], Iterable[Run]]


def _small(data: Path) -> Iterator[Run]:
    for name, treebank in _having(TARGET, data / "field"):
        for condition in ("glosses", "translations", "words", "examples"):
            yield small_language(name, treebank, condition, {})


def _whole_job(data: Path) -> Iterator[Run]:
    for name, treebank in _having(TARGET, data / "field"):
        yield from (whole_job(name, treebank, True, trees) for trees in TREES)
        yield whole_job(name, treebank, False, TREES[-1])


def _udpipe(data: Path) -> Iterator[Run]:
    for name, treebank in _having(TARGET, data / "field"):
        for is_raw, trees in UDPIPE:
            settings = {"is_raw": is_raw, "trees": trees}
            scorer = Scorer("studies.whole_job:run_udpipe", splits_of(name, treebank), settings)
            yield Run(name, f"udpipe-{'raw' if is_raw else 'words'}-{trees}", None, scorer)


def _peers(data: Path) -> Iterator[Run]:
    for name, treebank in _having(TARGET, data / "treebanks"):
        files = {"test": str(treebank.files[0]), "train": str(treebank.files[-1])}
        yield Run(name, "peers", None, Scorer("studies.peers:score", files))


def _glosses(data: Path) -> Iterator[Run]:
    for name, file in _GLOSSED.items():
        named = {"format": "sigmorphon"} if file.endswith(".txt") else {}
        scorer = Scorer("studies.glosses:score", {"text": str(data / file)}, named)
        yield Run(name, "held-out-glosses", None, scorer)


def _large(role: str, condition: str, experiments: str, data: Path) -> Iterator[Run]:
    changes = {"experiments": experiments, "recipes": _STATISTICS}
    changes |= {"corpus": {"encoded_tokens": None}}
    for name, treebank in _having(role, data / ("phrases" if role == PHRASES else "treebanks")):
        yield large_language(name, treebank, condition, changes)


def _unsupervised(data: Path) -> Iterator[Run]:
    for name, treebank in _having(PHRASES, data / "phrases"):
        for condition, experiments, seeds, changes in [
            ("whole", "unsupervised", [1, 2, 3], {"recipes": _UNSUPERVISED}),
            ("parts", "cues,marks", [1], {"recipes": _UNSUPERVISED}),
            ("unpunctuated", "unsupervised", [1, 2, 3], {}),
        ]:
            reading = {"punctuation": condition != "unpunctuated"}
            config = {"experiments": experiments, "seeds": seeds, "cues": reading}
            yield large_language(name, treebank, condition, _alike(config | changes))


def _having(role: str, folder: Path) -> Iterator[tuple[str, Treebank]]:
    """Each has its test file first, and its training file last."""
    found = list_treebanks(folder, ".trees" if role == PHRASES else ".conllu")
    for name, treebank in found.items():
        if role in (treebank.role, PHRASES):
            files = sorted(treebank.files, key=lambda path: not path.name.startswith("test"))
            yield name, treebank._replace(files=files, role=role)


def _mscoco(condition: str, experiments: str, seeds: int = 1, **changes: Any) -> Run:
    config = {"preset": "mscoco", "experiments": experiments, "seeds": [*range(1, seeds + 1)]}
    return Run("mscoco", condition, _alike(config | {"splits": ["test"]} | changes))


def _alike(config: Values) -> Values:
    """One thread trains the same weights on any machine of a kind."""
    return merge(config, {"defaults": {"training": {"threads": 1}}})


def _table_2(data: Path) -> Iterator[Run]:
    names = "lpcfg_small coupling_small lpcfg_medium coupling combined_root combined_non_root"
    others = ["dmv", *IMAGE_MATCHING, "vcpcfg", "random", "best_binary"]
    yield _mscoco("one-seed", ",".join(names.split() + others))
    run = {"seed": 1, "split": "test", "decoder": "viterbi", "priors": True}
    settings = {
        "runs": [run | {"experiment": name} for name in IMAGE_MATCHING],
        "predicts": dict.fromkeys(IMAGE_MATCHING, "constituents"),
        "protocol": {"name": "shi"},
    }
    folder = f"{HERE}/../one-seed"
    parses = [f"{folder}/parses/{name}/1/test.viterbi.priors-on.parquet" for name in IMAGE_MATCHING]
    inputs: dict[str, Any] = {"parses": parses, "test": f"{folder}/artifacts/gold/test.parquet"}
    yield Run("mscoco", "shi", None, Scorer("evaluate.stages:evaluate", inputs, settings))


def _bundled(data: Path) -> Iterator[Run]:
    gold = {"trees": "mscoco/test_trees.txt", "dependencies": "mscoco/test_deps.conllx"}
    inputs = {key: str(data / file) for key, file in gold.items()} | {"model": str(BUNDLED)}
    yield Run("mscoco", "bundled", None, Scorer("studies.bundled:score", inputs))


def _caption_languages(data: Path) -> Iterator[Run]:
    recipes = _STATISTICS | _UNRATED
    names = ",".join(["transfer", *recipes])
    yield _mscoco("transfer", names, recipes=recipes)
    for code in ("de", "fr"):
        folder = f"{{folder}}/captions/multi30k_{code}"
        files: Values = {"train": {"captions": f"{folder}/train.tsv.gz"}}
        files |= {s: {"dependencies": f"{folder}/{s}.conllu.gz"} for s in ("dev", "test")}
        config: Values = {"preset": "custom", "language": code, "experiments": names}
        config |= {
            "concreteness": "siblings",
            "data": files,
            "splits": ["test"],
            "recipes": recipes,
        }
        yield Run(f"multi30k_{code}", "transfer", config)


def _ablation(data: Path) -> Iterator[Run]:
    yield Run("mscoco", "ablation", _alike({"preset": "ablation"}))
    for source in ("estimated", "siblings"):
        yield _mscoco(source, "groundgram", concreteness=source, splits=["dev"])


def _labels(data: Path) -> Iterator[Run]:
    photos, made = "{folder}/photos", f"{HERE}/artifacts"
    inputs = {"labels": f"{made}/labels/train.parquet", "language": f"{made}/language.parquet"}
    inputs |= {"captions": str(data / "photos/captions.json")}
    inputs |= {"frames": str(data / "photos/vlp_frames.tsv")}
    for name, inventory in {"everyday": None, "imsitu": "{folder}/imsitu"}.items():
        files = {"images": photos, "train": {"captions": f"{photos}/captions.json"}}
        config = {"preset": "custom", "data": files, "vision": {"inventory": inventory}}
        yield Run("photos", name, config, Scorer("studies.labels:score", inputs))


def _minimalist(condition: str, preset: str, experiments: list[int]) -> Run:
    config = {"preset": preset, "minimalist": {"experiments": experiments}}
    return Run("minimalist", condition, config, scores="minimalist.parquet")


def _of(minutes: int, run: Run) -> Study:
    return Study(minutes, lambda data: [run])


STUDIES = {
    "small_languages": Study(17, _small),
    "whole_job": Study(38, _whole_job),
    "udpipe": Study(52, _udpipe),
    "glosses": Study(1, _glosses),
    "large_languages": Study(6, partial(_large, TARGET, "plain", "transfer,statistics")),
    "large_examples": Study(7, partial(_large, TARGET, "examples", "transfer")),
    "peers": Study(3, _peers),
    "light": Study(8, partial(_large, TARGET, "unseen", "transfer,light")),
    "other_languages": Study(6, partial(_large, BENCHMARK, "plain", "transfer")),
    "phrases": Study(9, partial(_large, PHRASES, "phrases", "transfer")),
    "unsupervised": Study(33, _unsupervised),
    "unsupervised_heads": Study(5, partial(_large, TARGET, "plain", "unsupervised,dmv")),
    "groundgram": _of(13, _mscoco("groundgram", "groundgram", 5, splits=["dev", "test"])),
    "grounded": _of(12, _mscoco("grounded", "grounded", 3)),
    "bundled": Study(1, _bundled),
    "caption_languages": Study(12, _caption_languages),
    "three_seeds": _of(27, _mscoco("three-seeds", "lpcfg_large,concrete_large,cpcfg", 3)),
    "one_seed": Study(19, _table_2),
    "as_released": _of(40, _mscoco("as-released", "as_released", 5)),
    "aids": _of(8, Run("mscoco", "aids", _alike({"preset": "learning"}))),
    "ablation": Study(22, _ablation),
    "partut": _of(3, Run("partut", "groundgram", _alike({"preset": "partut", "splits": ["test"]}))),
    "labels": Study(6, _labels),
    "mg_generated": _of(1, _minimalist("generated", "minimalist", [1, 2])),
    "mg_treebank": _of(8, _minimalist("treebank", "minimalist-text", [3, 4])),
}
