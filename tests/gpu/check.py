"""`make test-gpu`: compare CUDA with the CPU, train the demo on it, and print the benchmark.

With `--device cpu`, the GPU's chart is compared with the kernel. That is how `make test` runs it.
"""

from argparse import ArgumentParser, Namespace
from copy import deepcopy
from functools import partial
from importlib.util import find_spec
from itertools import cycle, islice

import torch
from torch.testing import assert_close

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.hardware import find_device
from pipeline_pkg.base.room import memory_of
from pipeline_pkg.base.settings import MAX_WORDS, Parsing
from pipeline_pkg.charts.lexicalised import batched
from pipeline_pkg.cli import bench
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.trivial import right_branching
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.grammar import ensemble
from pipeline_pkg.grammar.lpcfg.parser import LexicalisedPCFG
from pipeline_pkg.grammar.training.loop import Trainer
from tests.gpu.demo import batches, captions, experiment, new_parser
from tests.making import parsed

RECIPES = "groundgram combined_non_root distilled cpcfg vcpcfg vgnsl kojima dmv next_word random"
RECIPES += " as_released"
CLOSE = {"atol": 2e-3, "rtol": 2e-3, "check_device": False}
HAS_NEURAL_PARSER = bool(find_spec("sklearn") and find_spec("pydantic"))


def moved(parser, device):
    copy = deepcopy(parser).to(device)
    for part in copy.modules():
        if isinstance(part, LexicalisedPCFG) and device.type == "cpu":
            part.chart = batched
    return copy


def parsers():
    teacher = partial(new_parser(experiment("groundgram")).marginals, priors=True)
    found = {name: new_parser(experiment(name), teacher) for name in RECIPES.split()}
    members = [found["groundgram"], found["combined_non_root"]]
    for member in members:
        member.files, member.language = {}, "en"
    found["ensemble"] = ensemble.GrammarEnsemble(members, Parsing("joint", True))
    if not HAS_NEURAL_PARSER:
        print("transfer: skipped, as the neural parser needs scikit-learn and pydantic")
        return found
    from tests.parser.treebank import adapted

    found["transfer"] = new_parser(experiment("transfer", model={"grammar": True}))
    found["transfer"].guide = adapted([s.words for s in captions()[0][:200]], 0)
    return found


def loss_and_gradients(parser, batch):
    """Nothing is drawn on the device, but cuDNN has gradients only for an LSTM in training."""
    for part in parser.modules():
        part.training = isinstance(part, torch.nn.LSTM)
    torch.manual_seed(0)
    loss = parser.loss(batch, 0.9)[0].mean()
    loss.backward()
    return [loss, *(part.grad for part in parser.eval().parameters() if part.grad is not None)]


def compare(name, parser, device):
    pair, batch, sentences = (parser, moved(parser, device)), batches(4)[0], captions()[0][:30]
    assert_close(*(model.marginals(batch, True) for model in pair), **CLOSE)
    for decoder in ["mbr", "joint"] + ["viterbi"] * (name != "ensemble"):
        # Rounding may break a tie either way.
        scores = Protocol().score(*(model.annotate(sentences, decoder, True) for model in pair))
        found = (scores["corpus_f1"] + scores["das"]) / 2
        assert found > 95, f"With {decoder}, the parses of {name} agree by only {found:.0f}%"
    if parser.learns_by_em:
        assert_close(*(model.update([batch]) for model in pair), **CLOSE)
    elif parser.experiment.model.grammar and name != "ensemble":
        assert_close(*(loss_and_gradients(model, batch) for model in pair), **CLOSE)
    print(f"{name}: the same on both")


def train(device, steps):
    parser = moved(new_parser(experiment("groundgram")), device)
    trainer, rows = Trainer(parser), []
    for step, batch in enumerate(islice(cycle(batches(16)), steps)):
        if device.type == "cuda":
            # The first step sets up the optimiser.
            torch.cuda.set_sync_debug_mode("error" if 0 < step < steps - 1 else "default")
        rows.append(trainer.step(batch, step / steps))
    trainer.read_back()
    sentences, nodes = (part[:200] for part in captions())
    gold = [s._replace(constituents=tree) for s, tree in zip(sentences, nodes, strict=True)]
    trivial = [right_branching(len(sentence.words)) for sentence in sentences]
    found, floor = (
        Protocol(max_words="all").score(gold, list(map(parsed, sentences, parses)))["corpus_f1"]
        for parses in (parser.parse(sentences, priors=False), trivial)
    )
    print(f"The demo: {found:.1f} F1 for the grammar alone, and {floor:.1f} for right-branching")
    assert found > floor


def fit_in_memory(device):
    """Train on the longest sentences, with room for only a few of them."""
    parser = moved(new_parser(experiment("groundgram")), device)
    trainer, batch = Trainer(parser), [Sentence.of(["a"] * MAX_WORDS)] * 16
    torch.cuda.reset_peak_memory_stats()
    trainer.step(batch[:2], 0.5)
    peak, expected = torch.cuda.max_memory_allocated() / 2, parser.chart_bytes(MAX_WORDS)
    assert expected / 2 < peak < 1.5 * expected
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(min(5 * expected / memory_of(device), 1))
    trainer.step(batch, 0.5)
    trainer.read_back()
    torch.cuda.set_per_process_memory_fraction(1.0)
    print(f"A longest sentence takes {peak / 1e9:.2f} GB, and 16 train in room for 5")


def main():
    options = ArgumentParser(description=__doc__)
    options.add_argument("--device", default="cuda", choices=["cuda", "cpu"])
    options.add_argument("--steps", type=int, default=200, help="of training")
    options.add_argument("--seconds", type=float, default=3, help="for each speed; 0 for none")
    arguments = options.parse_args()
    try:
        device = find_device(arguments.device)
    except InputError:
        raise SystemExit("torch finds no GPU that it can use. Try --device cpu.") from None
    # cuDNN would round its products to ten bits.
    with torch.backends.cudnn.flags(True, allow_tf32=False):
        for name, parser in parsers().items():
            compare(name, parser, device)
        if HAS_NEURAL_PARSER:
            from tests.gpu.interlinear import compare_interlinear

            compare_interlinear(device)
    train(device, arguments.steps)
    if device.type == "cuda":
        fit_in_memory(device)
    if arguments.seconds:
        bench.main(Namespace(**vars(arguments), threads=2, json=False))


if __name__ == "__main__":
    main()
