"""Small models of any recipe, trained on the demo's artifacts."""

from collections import Counter
from dataclasses import asdict
from math import log
from statistics import fmean

from pipeline_pkg.artifacts.networks import BUNDLED
from pipeline_pkg.config.loading import load_preset, merge, override
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.models.storage import load_parser
from pipeline_pkg.priors.catalogue import tables_for
from pipeline_pkg.stages.images import features
from pipeline_pkg.stages.light import distil
from pipeline_pkg.stages.training import train
from pipeline_pkg.stages.transfer import adapt, count, cues
from tests.running import corpus_of

_SMALL = {
    "model": "nonterminals=4 preterminals=6 dimensions=16 encoder_dimensions=8",
    "training": "max_sentences=320 dev_sentences=40",
}


def small(name, *changes):
    """Return a recipe's settings at a test's size, with further changes as `--set` takes them."""
    values = merge(load_preset("demo"), {"model": {"latent_dimensions": 4}})
    sizes = (f"{section}.{key}" for section, keys in _SMALL.items() for key in keys.split())
    for change in [*sizes, *changes]:
        values = override(values, change)
    return Plan(values).systems[name].settings


def train_on(run, out, settings, seed=1, **more):
    """Write `model`, `metrics` and `checkpoints` under `out`, and return it."""
    built = run / "artifacts"
    if settings.model.images:
        more["images"] = out / "images.parquet"
        features.run(more["images"], situations=built / "situations/train.parquet")
    if settings.model.grammar:
        more |= {k: built / k / "16d-6.parquet" for k in ("embeddings", "preterminals")}
    corpus = corpus_of(run, "train")
    if "reader" in tables_for(settings.priors):
        corpus, more["reader"] = _with_cues(run, out)
    if "statistics" in tables_for(settings.priors):
        more["statistics"] = built / "statistics/rated.parquet"
    train.run(
        **{"name": out.name, "experiment": asdict(settings), "seed": seed, "code": "en"},
        **{k: built / f"{k}.parquet" for k in ("vocabulary", "language", "ratings", "dice")},
        **{k: out / k for k in ("model", "metrics", "checkpoints")},
        corpus=corpus,
        **more,
    )
    return out


def light_model(run, out):
    corpus, reader = _with_cues(run, out)
    settings, vocabulary = asdict(small("light")), run / "artifacts/vocabulary.parquet"
    distil.run("light", settings, 1, "en", corpus, vocabulary, reader, out / "model")
    return load_parser(out / "model")


def _with_cues(run, out):
    corpus, reader = [*corpus_of(run, "dev"), out / "cues"], out / "reader"
    count.run(corpus[0], out / "counts")
    adapt.run(corpus[0], out / "counts", BUNDLED, reader, None, "content", 1)
    cues.run(corpus[0], reader, corpus[-1])
    return corpus, reader


def best_without_syntax(sentences):
    """Return the most log likelihood for each word that a model blind to context can have."""
    counts = Counter(word.lower() for sentence in sentences for word in sentence.words)
    return fmean(log(counts[word] / counts.total()) for word in counts.elements())
