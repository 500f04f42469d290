"""What every parser owes its callers."""

import pytest
import torch
from torch.testing import assert_close

from pipeline_pkg.core.sentence import Sentence
from pipeline_pkg.core.settings import Parsing
from pipeline_pkg.models import ensemble
from pipeline_pkg.models.kinds import ENSEMBLE, MODULES
from pipeline_pkg.models.storage import load_parser, save_parser
from pipeline_pkg.stages.training import train
from tests.brute_force import all_trees
from tests.learning import light_model, small, train_on

RECIPES = ["groundgram", "combined_non_root", "next_word", "ensemble", "random"]
RECIPES += ["dmv", "vgnsl", "kojima", "cpcfg", "vcpcfg", "transfer", "light"]
TEXTS = ["a red kite unseen in", "the girl holds a drum", "in in in in in"]
BATCH = [Sentence(text.split(), [0.3, 0.7, 0.9, 0, 0.5]) for text in TEXTS]
MIXED = [Sentence(s.words[:n], s.concreteness[:n]) for s in BATCH for n in (5, 0, 2, 1, 3)]


@pytest.fixture(scope="module", params=RECIPES)
def parser(request, demo_run, tmp_path_factory):
    """The parser as training leaves it, never yet stored."""
    if request.param == "ensemble":
        members = [load_parser(demo_run / f"models/{name}/1") for name in RECIPES[:2]]
        return ensemble.Model(members, Parsing("joint", True))
    if request.param == "light":
        return light_model(demo_run, tmp_path_factory.mktemp("light"))
    kept = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(train, "save_parser", lambda folder, parser: kept.append(parser))
        settings = small(request.param, "training.max_sentences=40")
        train_on(demo_run, tmp_path_factory.mktemp(request.param), settings)
    return kept[0].eval()


def decoders_of(parser):
    return ["mbr", "joint"] + ["viterbi"] * (not isinstance(parser, ensemble.Model))


def trees(parses):
    return [([node[:3] for node in parse.constituents], parse.heads) for parse in parses]


def test_every_kind_is_under_contract():
    assert {small(name).model.kind for name in RECIPES} | {ENSEMBLE} == MODULES.keys()


@pytest.mark.parametrize("priors", [True, False])
def test_marginals_are_those_of_a_distribution_over_trees(parser, priors):
    root, span, arc = parser.marginals(BATCH, priors)
    assert all(((part > -1e-5) & (part < 1 + 1e-4)).all() for part in (root, span, arc))
    assert not span.tril().any() and not arc.diagonal(0, 1, 2).any()
    if parser.is_past_the_grammar(BATCH[0]):
        # The cues choose each word's head apart from the others.
        assert_close(root + arc.sum(1), torch.ones(3, 5), atol=2e-3, rtol=0)
        return
    if parser.experiment.model.predicts != "constituents":
        assert_close(root.sum(1), torch.ones(3))
        assert_close(root + arc.sum(1), torch.ones(3, 5))
    if parser.experiment.model.predicts != "dependencies":
        assert_close(span[:, 0, -1], torch.ones(3))
        assert_close(span.sum((1, 2)), torch.full((3,), 4.0))


def test_every_decoder_gives_a_whole_tree(parser):
    for decoder in decoders_of(parser):
        for sentence, found in zip(MIXED, parser.parse(MIXED, decoder), strict=True):
            n, spans = len(sentence.words), {(a, b) for a, b in found.spans() if b - a > 1}
            assert found.spans() - spans == {(word, word + 1) for word in range(n)}
            candidates = all_trees(0, n - 1) if n else []
            fits = [(t.spans() == spans, t.heads() == found.heads) for t in candidates]
            # Only mbr may take its brackets and its heads from two different trees.
            assert all(map(any, zip(*fits, strict=True)))
            assert decoder == "mbr" or not n or (True, True) in fits


def test_a_sentence_gets_the_same_result_alone_and_in_a_batch(parser):
    together = parser.marginals(BATCH, True)
    for index, sentence in enumerate(BATCH):
        alone = parser.marginals([sentence], True)
        # The learnt cues are rounded to half precision.
        close = {"atol": 2e-3, "rtol": 0} if parser.has_cues else {}
        assert_close([part[0] for part in alone], [part[index] for part in together], **close)
    # A repeated word makes ties, which rounding may break either way.
    sentences = MIXED[:10]
    for decoder in decoders_of(parser):
        alone = [parser.parse([sentence], decoder)[0] for sentence in sentences]
        assert trees(alone) == trees(parser.parse(sentences, decoder))


def test_saving_and_loading_changes_nothing(parser, tmp_path):
    save_parser(tmp_path / "model", parser)
    loaded = load_parser(tmp_path / "model")
    assert loaded.experiment == parser.experiment
    assert_close(loaded.marginals(BATCH, True), parser.marginals(BATCH, True), atol=0, rtol=0)
    for decoder in decoders_of(parser):
        assert loaded.parse(MIXED, decoder) == parser.parse(MIXED, decoder)
