"""What every parser owes its callers."""

import pytest
import torch
from torch.testing import assert_close

from pipeline_pkg.base.settings import Parsing
from pipeline_pkg.grammar import ensemble
from pipeline_pkg.grammar.kinds import ENSEMBLE, LIGHT, MODULES
from pipeline_pkg.grammar.stages import train
from pipeline_pkg.grammar.storage import load_parser, save_parser
from pipeline_pkg.parser.decoding import posteriors_of
from pipeline_pkg.parser.transfer import TransferParser
from tests.brute_force import all_trees
from tests.learning import light_model, small, train_on
from tests.making import rated

RECIPES = ["groundgram", "combined_non_root", "next_word", "ensemble", "random"]
RECIPES += ["dmv", "vgnsl", "kojima", "cpcfg", "vcpcfg", "guided", "as_released", "unsupervised"]
TEXTS = ["a red kite unseen in", "the girl holds a drum", "in in in in in"]
BATCH = [rated(text.split(), [0.3, 0.7, 0.9, 0, 0.5]) for text in TEXTS]
MIXED = [rated(s.words[:n], s.concreteness[:n]) for s in BATCH for n in (5, 0, 2, 1, 3)]


NEURAL = ["transfer", "light"]


@pytest.fixture(scope="module", params=RECIPES + NEURAL)
def parser(request, demo_run, tmp_path_factory):
    """The parser as training leaves it, and if it is a grammar never yet stored."""
    name, folder = request.param, tmp_path_factory.mktemp(request.param)
    if name == "ensemble":
        members = [load_parser(demo_run / f"models/{name}/1") for name in RECIPES[:2]]
        return ensemble.GrammarEnsemble(members, Parsing("joint", True))
    if name in NEURAL:
        light = light_model(demo_run, folder)
        return TransferParser.load((light if name == "light" else folder) / "reader")
    kept = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(train, "save_parser", lambda folder, parser: kept.append(parser))
        changes = ["model.grammar=true"] * (name == "guided") + ["training.max_sentences=40"]
        train_on(demo_run, folder, small(name.replace("guided", "transfer"), *changes))
    return kept[0].eval()


def decoders_of(parser):
    return ["mbr", "joint"] + ["viterbi"] * (not isinstance(parser, ensemble.GrammarEnsemble))


def marginals(parser, sentences, priors=True):
    if isinstance(parser, TransferParser):
        return posteriors_of(parser.score(sentences))
    return parser.marginals(sentences, priors)


def trees(parses):
    return [([node[:3] for node in parse.constituents], parse.heads) for parse in parses]


def test_every_kind_is_under_contract():
    names = {*RECIPES, *NEURAL} - {"guided"}
    assert {small(name).model.kind for name in names} | {ENSEMBLE} == {*MODULES, LIGHT}


@pytest.mark.parametrize("priors", [True, False])
def test_marginals_are_those_of_a_distribution_over_trees(parser, priors):
    root, span, arc = marginals(parser, BATCH, priors)
    assert all(((part > -1e-5) & (part < 1 + 1e-4)).all() for part in (root, span, arc))
    assert not span.tril().any() and not arc.diagonal(0, 1, 2).any()
    if isinstance(parser, TransferParser):
        # It chooses each word's head apart from the others.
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
        for found in parser.annotate(MIXED, decoder, True):
            n, nodes = len(found.words), {node[:2] for node in found.constituents}
            spans = {(a, b) for a, b in nodes if b - a > 1}
            assert nodes - spans == {(word, word + 1) for word in range(n)}
            candidates = all_trees(0, n - 1) if n else []
            fits = [(t.spans() == spans, t.heads() == found.heads) for t in candidates]
            # Only mbr may take its brackets and its heads from two different trees.
            assert all(map(any, zip(*fits, strict=True)))
            assert decoder == "mbr" or not n or (True, True) in fits


def test_a_sentence_gets_the_same_result_alone_and_in_a_batch(parser):
    together = marginals(parser, BATCH)
    for index, sentence in enumerate(BATCH):
        alone = parser.posteriors(sentence, True)
        # The neural parser's scores are rounded to half precision.
        close = {"atol": 2e-3, "rtol": 0} if "tokens" in parser.limit else {}
        assert_close([part[0] for part in alone], [part[index] for part in together], **close)
    # A repeated word makes ties, which rounding may break either way.
    sentences = MIXED[:10]
    for decoder in decoders_of(parser):
        alone = [parser.annotate([sentence], decoder, True)[0] for sentence in sentences]
        assert trees(alone) == trees(parser.annotate(sentences, decoder, True))


def test_saving_and_loading_changes_nothing(parser, tmp_path):
    if isinstance(parser, TransferParser):
        parser.save(tmp_path / "model")
        loaded = TransferParser.load(tmp_path / "model")
    else:
        save_parser(tmp_path / "model", parser)
        loaded = load_parser(tmp_path / "model")
        assert loaded.experiment == parser.experiment
    assert_close(marginals(loaded, BATCH), marginals(parser, BATCH), atol=0, rtol=0)
    for decoder in decoders_of(parser):
        assert loaded.annotate(MIXED, decoder, True) == parser.annotate(MIXED, decoder, True)
