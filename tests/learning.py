"""Small models of any recipe, trained on the demo's artifacts."""

from collections import Counter
from dataclasses import asdict
from math import log
from statistics import fmean

from pipeline_pkg.config.loading import assigned, layered, load_preset
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.grammar.priors.catalogue import tables_for
from pipeline_pkg.grammar.stages.pauses import learn_pauses
from pipeline_pkg.grammar.stages.train import train
from pipeline_pkg.grounding.stages.images import other_vectors
from pipeline_pkg.parser.stages.adaptation import adapt_to_text, score_split
from pipeline_pkg.parser.stages.counting import count_text
from pipeline_pkg.parser.stages.teaching import train_light
from pipeline_pkg.store.networks import BUNDLED
from tests.running import corpus_of

_SMALL = {
    "model": "nonterminals=4 preterminals=6 dimensions=16 encoder_dimensions=8",
    "training": "max_sentences=320 dev_sentences=40",
}


def small(name, *changes):
    """Return a recipe's settings at a test's size, with further changes as `--set` takes them."""
    values = layered(load_preset("demo"), {"defaults": {"model": {"latent_dimensions": 4}}})
    sizes = (f"{section}.{key}" for section, keys in _SMALL.items() for key in keys.split())
    return Plan(layered(values, *map(assigned, [*sizes, *changes]))).systems[name].settings


def train_on(run, out, settings, seed=1, **more):
    """Write `model`, `metrics` and `checkpoints` under `out`, and return it."""
    built = run / "artifacts"
    if settings.model.images:
        more["images"] = out / "images.parquet"
        other_vectors(more["images"], situations=built / "situations/train.parquet")
    if settings.model.grammar:
        more |= {k: built / k / "16d-6.parquet" for k in ("embeddings", "preterminals")}
    corpus = corpus_of(run, "train")
    if "reader" in tables_for(settings.priors):
        corpus, more["reader"] = with_scores(run, out)
    if "statistics" in tables_for(settings.priors):
        more["statistics"] = built / "statistics/rated.parquet"
    if "pauses" in tables_for(settings.priors):
        more["pauses"] = out / "pauses.parquet"
        learn_pauses(corpus[0], more["pauses"], "auto", True)
    train(
        **{"name": out.name, "experiment": asdict(settings), "seed": seed, "code": "en"},
        **{k: built / f"{k}.parquet" for k in ("vocabulary", "language", "ratings", "dice")},
        **{k: out / k for k in ("model", "metrics", "checkpoints", "unfinished")},
        corpus=corpus,
        **more,
    )
    return out


def light_model(run, out):
    """Return its folder."""
    corpus, reader = with_scores(run, out)
    train_light("light", asdict(small("light")), 1, "en", corpus, reader, out / "model")
    return out / "model"


def with_scores(run, out):
    corpus, reader = [*corpus_of(run, "dev"), out / "cues"], out / "reader"
    count_text(corpus[0], out / "counts")
    adapt_to_text(corpus[:1], out / "counts", BUNDLED, reader, "content", 1)
    score_split(corpus[0], reader, corpus[-1])
    return corpus, reader


def best_without_syntax(sentences):
    """Return the most log likelihood for each word that a model blind to context can have."""
    counts = Counter(word.lower() for sentence in sentences for word in sentence.words)
    return fmean(log(counts[word] / counts.total()) for word in counts.elements())
