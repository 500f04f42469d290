"""Which episodes a network meets, and how often."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.pretrain.episodes import LEARNT_TOKENS, draw_caption_episode, draw_episode
from pipeline_pkg.parser.pretrain.evidence import MADE_UP, PARTIAL, REORDERED, Version
from pipeline_pkg.parser.pretrain.fieldwork import FIELD_TOKENS, draw_field_episode, with_dictionary
from pipeline_pkg.parser.pretrain.orders import order_of
from pipeline_pkg.parser.pretrain.phrasebook import Phrasebook
from pipeline_pkg.parser.pretrain.trees import Tree
from pipeline_pkg.parser.pretrain.views import PLAIN, View

Draw = Callable[[Random], Dataset]
# The share of tokens that each kind of episode has, once a network learns from evidence
_SHARES = {
    ("large",): 0.25,
    ("small",): 0.17,
    ("translation",): 0.3,
    ("gloss", "translation"): 0.21,
    ("gloss",): 0.07,
}
_GLOSSED_WEIGHTS = {PLAIN: 1, REORDERED: 1, MADE_UP: 0.5, PARTIAL: 0.25}
_DICTIONARY_SHARE = 0.12
# One language in this many is left out for each network, to be calibrated on.
_FOLDS = 7


class _Choice(NamedTuple):
    draw: Draw
    weight: float
    tokens: float  # about how many it gives at a time


def from_words(sources: Mapping[str, list[View]]) -> Draw:
    orders = [order_of(views[0].trees) for views in sources.values()]
    return _one_of([partial(draw_episode, views, orders) for views in sources.values()], sources)


def from_captions(sources: Mapping[str, list[View]]) -> Draw:
    orders = [order_of(views[0].trees) for views in sources.values()]
    books = (Phrasebook(views[0].trees) for views in sources.values())
    return _one_of([partial(draw_caption_episode, book, orders) for book in books], sources)


def from_evidence(
    sources: Mapping[str, list[View]],
    versions: Mapping[str, list[Version]],
    large: Collection[str],
) -> Draw:
    """Draw from all the sources, with each kind of evidence dropped at random."""
    orders = [order_of(views[0].trees) for views in sources.values()]
    choices: dict[tuple[str, ...], list[_Choice]] = {kinds: [] for kinds in _SHARES}
    for (name, views), share in zip(sources.items(), _shares(sources), strict=True):
        trees, encodings = views[0].trees, views[0].encodings
        if name in large:
            draw = partial(draw_episode, views, orders, most=LEARNT_TOKENS // 2)
            choices["large",].append(_Choice(draw, share, LEARNT_TOKENS // 2))
        else:
            draw = partial(draw_episode, views, orders, most=FIELD_TOKENS, sizes=(1000, 20_000))
            choices["small",].append(_sized(draw, share, trees[:800]))
        for version in versions.get(name, []):
            view, trees, found = version
            has = {
                "gloss": any(e.glossed for e in found),
                "translation": any(e.translation for e in found),
            }
            for kinds in (kinds for kinds in _SHARES if all(map(has.get, kinds))):
                weight = _GLOSSED_WEIGHTS[view] if "gloss" in kinds else view == PLAIN
                vectors = encodings if len(encodings) else None
                draw = partial(draw_field_episode, version, kinds, vectors, orders)
                choices[kinds].append(_sized(draw, share * weight, trees))
    draws, weights = [], []
    for kinds, listed in choices.items():
        total = sum(choice.weight for choice in listed)
        draws += [choice.draw for choice in listed]
        weights += [_SHARES[kinds] * choice.weight / total / choice.tokens for choice in listed]

    def draw_any(random: Random) -> Dataset:
        dataset = random.choices(draws, weights)[0](random)
        if random.random() < _DICTIONARY_SHARE:
            dataset.sentences = with_dictionary(dataset.sentences, random)
        return dataset

    return draw_any


def left_out(number: int, small: Sequence[str], large: Collection[str]) -> list[str]:
    """Return the small sources that the networks of one number never see, in whole languages."""
    languages = sorted(set(map(_language, small)) - set(map(_language, large)))
    fold = languages[number % _FOLDS :: _FOLDS]
    return [name for name in small if _language(name) in fold]


def _language(name: str) -> str:
    return name.partition("_")[0]


def _shares(names: Collection[str]) -> list[float]:
    """Sources are named LANGUAGE_TREEBANK, and those of a language share its weight in part."""
    languages = list(map(_language, names))
    return [languages.count(language) ** -0.5 for language in languages]


def _one_of(draws: Sequence[Draw], names: Collection[str]) -> Draw:
    weights = _shares(names)
    return lambda random: random.choices(draws, weights)[0](random)


def _sized(draw: Draw, share: float, trees: Sequence[Tree]) -> _Choice:
    """A source of few sentences counts for less, or the network would learn them by heart."""
    return _Choice(draw, share * len(trees) ** 0.7, min(FIELD_TOKENS, sum(map(len, trees))))
