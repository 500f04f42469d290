"""The command's arguments."""

import io
import os
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from pipeline_pkg import __version__
from pipeline_pkg.base.errors import INTERRUPTED, InputError
from pipeline_pkg.base.startup import after_imports, exit_at_once, set_up_process
from pipeline_pkg.base.threads import available_cores
from pipeline_pkg.base.user_code import allowing, blaming
from pipeline_pkg.io.text import UTF_8, decoding_as
from pipeline_pkg.store.model import BUNDLED


def main(argv: list[str] | None = None) -> int:
    owns_process = argv is None
    if argv is None:
        set_up_process()
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, _stop)
        argv = sys.argv[1:]
    passed_on: list[str] = []
    if argv[:1] == ["run"] and "--" in argv:
        argv, passed_on = argv[: argv.index("--")], argv[argv.index("--") + 1 :]
    arguments = _parser().parse_args(argv)
    arguments.snakemake_arguments = passed_on
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        code = [Path(file).expanduser() for file in vars(arguments).get("code") or ()]
        encoding = vars(arguments).get("encoding") or UTF_8
        with decoding_as(encoding), allowing(code), blaming(code):
            command = import_module(f"pipeline_pkg.cli.{arguments.command}")
            if owns_process:
                after_imports()
            status = command.main(arguments)
        sys.stdout.flush()
        if owns_process and not (status or code):
            exit_at_once()
        return status
    except InputError as error:
        print(f"groundgram: error: {error}", file=sys.stderr)
        return 1
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        place = error.filename or "the output"
        print(
            f"groundgram: error: Cannot use {place}: {error.strerror}. Check the disk.",
            file=sys.stderr,
        )
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _stop(*_: object) -> None:
    """End at once: within a library's import, a KeyboardInterrupt may become any error."""
    os.write(sys.stderr.fileno(), b"groundgram: interrupted.\n")
    os._exit(INTERRUPTED)


def _cores(text: str) -> int:
    return available_cores() if text == "all" else _positive(text)


def _limit(text: str) -> int | str:
    return text if text == "all" else _positive(text)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a number from 1 up, and found {text!r}")
    return int(text)


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"expected a number from 0 up, and found {text!r}")
    return int(text)


def _concentration(text: str) -> float:
    with suppress(ValueError):
        if 1e-3 <= float(text) <= 1e6:
            return float(text)
    raise ArgumentTypeError(f"expected a number from 0.001 to a million, and found {text!r}")


def _add_encoding(*commands: ArgumentParser) -> None:
    for command in commands:
        text = "of files without a byte-order mark, such as cp1252; default: utf-8"
        command.add_argument("--encoding", metavar="NAME", help=text)


def _add_input_format(*commands: ArgumentParser) -> None:
    names = sorted(path.stem for path in BUNDLED.parent.glob("io/formats/[!_]*.py"))
    for command in commands:
        command.add_argument(
            "--input-format", choices=names, help="default: as the suffix says, or text"
        )
        text = "as in text=tx,translation=ft, where a file's own names do not tell"
        command.add_argument("--tiers", metavar="ROLE=NAME,...", help=text)


def _add_minimalist(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    parse = actions.add_parser("parse", help="give each line's best derivation, or count them")
    sample = actions.add_parser("sample", help="generate sentences")
    train = actions.add_parser("train", help="learn the weights by variational Bayes")
    lexicon = actions.add_parser("lexicon", help="read a lexicon off a CoNLL-U treebank")
    compare = actions.add_parser("compare", help="compare two lexicons' fit and compactness")
    text = "a file, or one that is bundled: inversion, movement, questions or recursive"
    compare.add_argument("lexicons", metavar="LEXICON", type=Path, nargs=2, help=text)
    for action in (parse, sample, train):
        action.add_argument("--lexicon", metavar="FILE", type=Path, required=True, help=text)
    for action in (parse, train, lexicon, compare):
        action.add_argument("file", metavar="FILE", type=Path, nargs="?", default="-")
    _add_encoding(parse, sample, train, lexicon, compare)
    formats = ["text", "derivation", "derived", "conllu", "svg", "derived-svg", "jsonl"]
    parse.add_argument("--format", choices=formats[1:], default="derivation")
    parse.add_argument("--count", action="store_true", help="print the number of derivations")
    parse.add_argument("--best", metavar="N", type=_positive, help="give the N likeliest")
    sample.add_argument("--format", choices=formats, default="text")
    sample.add_argument("-n", "--number", metavar="N", type=_positive, default=10)
    sample.add_argument("--seed", type=int, default=1)
    for action in (train, compare):
        action.add_argument("--iterations", metavar="N", type=_positive, default=10)
    text = "FILE is CoNLL-U: parse this column, and keep to its dependencies (supervised)"
    train.add_argument("--gold", choices=["words", "tags"], help=text)
    text = "the files are CoNLL-U: parse this column. Their heads are not read."
    compare.add_argument("--column", choices=["words", "tags"], help=text)
    text = "the sentences that compactness is measured on; default: FILE"
    compare.add_argument("--test", metavar="FILE", type=Path, help=text)
    compare.add_argument("--json", action="store_true", help="print one JSON object")
    lexicon.add_argument("--hypothesis", choices=["np", "dp"], default="np")
    for action in (train, lexicon, compare):
        action.add_argument("--alpha", type=_concentration, default=1.0, help="the Dirichlet prior")
    for action in (train, lexicon):
        action.add_argument("--out", metavar="FILE", type=Path, help="default: standard output")


def _add_hardware(command: ArgumentParser) -> None:
    command.add_argument("--device", default="cpu", help="cpu (default), cuda, cuda:N or auto")
    command.add_argument("--threads", metavar="N", type=_cores, default="all")


def _add_model_commands(commands: Any) -> None:
    parse = commands.add_parser("parse", help="parse text, a sentence a line, or CoNLL-U")
    score = commands.add_parser("score", help="give each sentence's probability under a grammar")
    grammar = commands.add_parser("grammar", help="list a grammar's rules and symbols")
    sample = commands.add_parser("sample", help="generate sentences from a grammar")
    for command in (parse, score, grammar, sample):
        text = "OUT/models/EXPERIMENT/SEED; default: the bundled one, for English captions"
        command.add_argument("--model", metavar="DIR", type=Path, default=BUNDLED, help=text)
        text = "the Python file that defines a prior or the kind of the model, which is then run"
        command.add_argument("--code", metavar="FILE", action="append", help=text)
    for command in (parse, score):
        text = "the file is running text, and its paragraphs are kept"
        command.add_argument("--split-sentences", action="store_true", help=text)
        text = "default: standard input"
        command.add_argument("file", metavar="FILE", type=Path, nargs="?", default="-", help=text)
        _add_hardware(command)
    for command in (parse, score, grammar):
        text = "split at white space, without spaCy"
        command.add_argument("--tokenized", action="store_true", help=text)

    text = "also give each word's surprisal in bits, which takes far longer"
    score.add_argument("--surprisal", action="store_true", help=text)
    _add_encoding(parse, score, grammar)
    _add_input_format(parse, score, grammar)

    add, trees = parse.add_argument, ["brackets", "conllu", "jsonl", "svg", "tree"]
    add(
        "--format",
        choices=trees,
        help="default: brackets, or conllu for CoNLL-U and interlinear text",
    )
    add("--translations", metavar="FILE", type=Path, help="a line for each sentence")
    add("--glosses", metavar="FILE", type=Path, help="likewise, with a gloss for each word")
    add("--frames", metavar="FILE", type=Path, help="a line of verb_role_noun items a sentence")
    add("--decoder", choices=["viterbi", "mbr", "joint"], help="default: the model's")
    add("--encoder", metavar="FOLDER", help="a copy of the model's encoder, or none")
    add("--priors", action=BooleanOptionalAction, help="default: the model's")

    add = grammar.add_argument
    add(
        "file", metavar="FILE", type=Path, nargs="?", help="count in this text, not the model's own"
    )
    add("--word", help="list the rules that this word heads")
    add("--format", choices=["text", "nltk"], default="text")
    add("-n", "--number", metavar="N", type=_limit, default=20, help="of rules; default: 20")
    add("--threads", metavar="N", type=_cores, default="all")

    add = sample.add_argument
    add("--format", choices=["text", *trees], default="text", help="all but text give the trees")
    add("-n", "--number", metavar="N", type=_positive, default=10, help="default: 10")
    add("--seed", type=_seed, default=1, help="default: 1")


def _add_scored_files(command: ArgumentParser, **predicted: Any) -> None:
    add = command.add_argument
    add("--gold-trees", metavar="FILE", type=Path, help="Penn brackets; the leaves are scored")
    add("--trees", type=Path, help="predicted brackets", **predicted)
    add("--gold-deps", metavar="FILE", type=Path, help="CoNLL-X or CoNLL-U")
    add("--deps", type=Path, help="predicted dependencies", **predicted)
    add("--heads", choices=["content", "function"], help="function raises the gold's adpositions")


def _add_export(command: ArgumentParser) -> None:
    add, formats = command.add_argument, ["ud", "flextext", "eaf"]
    add("--out", metavar="DIR", type=Path, required=True, help="the folder of a run on a text")
    add("--to", metavar="DIR", type=Path, help="default: OUT/export")
    add("--format", choices=formats, nargs="+", default=formats, help="default: all three")
    add(
        "--language",
        metavar="CODE",
        help="of ISO 639, or FLEx's writing system; default: the run's",
    )
    add("--gloss-language", metavar="CODE", default="en", help="for FLEx; default: en")
    add = command.add_argument_group("for UD").add_argument
    add("--name", default="", help="the language and the treebank, as in Chukchi-Stories")
    add("--licence", "--license", default="", help="such as 'CC BY-SA 4.0'")
    add("--genre", default="", help="such as 'spoken fiction'")
    add("--contributors", metavar="NAMES", default="", help="as in 'Surname, Name; Surname, Name'")
    add("--contact", metavar="ADDRESS", default="")


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="groundgram", description="Learn a parser from text or captions.")
    parser.add_argument("--version", action="version", version=f"groundgram {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    run = commands.add_parser(
        "run",
        help="run the pipeline, from text or captions to scored parsers",
        epilog="A folder goes on with its saved settings, under any flags. "
        "Arguments after -- go to Snakemake, as in: -- --dry-run",
    )
    add = run.add_argument
    add(
        "--preset",
        help="demo (default), text, custom, mscoco, mscoco-paper, minimalist, minimalist-text, "
        "cues, languages, ablation, learning, partut or english",
    )
    add("--data", metavar="DIR", help="the folder of input files")
    add("--out", metavar="DIR", type=Path, required=True, help="where the results go")
    add("--experiments", metavar="A,B", help="names of experiments, or all")
    add("--seeds", metavar="1,2", help="a model is trained for each")
    add("--cores", metavar="N", type=_cores, help="for all jobs together; default: all")
    add("--profile", metavar="NAME", default="local", help="local (default), slurm or a folder")
    add("--config", metavar="FILE", type=Path, action="append", default=[], help="YAML overrides")
    add("--set", metavar="KEY=VALUE", action="append", default=[], help="as in training.epochs=2")
    add("--sweep", metavar="KEY=A,B", action="append", help="an experiment for each value of a key")
    text = "your own Python, whose priors and models a recipe names as FILE:NAME"
    add("--code", metavar="FILE", action="append", help=text)
    add("--scores", metavar="FILE", help="another system's scores of spans or arcs, as a prior")
    add(
        "--fresh",
        action="store_true",
        help="forget the inputs and settings that the folder has saved",
    )
    add("--verbose", action="store_true", help="show Snakemake's own output")
    add = run.add_argument_group("text in any language (--text implies --preset text)").add_argument
    add(
        "--text",
        metavar="FILE",
        nargs="+",
        action="extend",
        help="a sentence a line, a table, a treebank, or a file of FLEx, ELAN or Toolbox",
    )
    text = "for each file of the text, one with a line for each sentence"
    add("--translations", metavar="FILE", nargs="*", action="extend", help=text)
    add("--glosses", metavar="FILE", nargs="*", action="extend", help="likewise, a gloss a word")
    add("--dictionary", metavar="FILE", help="words with any of tag, lemma and gloss; or LIFT")
    add("--tag-map", metavar="FILE", help="a table from your own parts of speech to UD's")
    text = "corrected trees in CoNLL-U, with _ for what is open; that is supervised"
    add("--examples", metavar="FILE", nargs="*", action="extend", help=text)
    add("--split-sentences", action=BooleanOptionalAction, help="the file is running text")
    add("--tokenized", action=BooleanOptionalAction, help="split at white space alone")
    add("--letters", metavar="MARKS", help="marks that the language spells with, such as '!|:'")
    add("--encoder", metavar="FOLDER", help="a copy of FacebookAI/xlm-roberta-base, or none")
    add("--heads", choices=["content", "function"], help="default: content, for --text")
    text = "also learn a Minimalist Grammar of the text, as OUT/lexicon.mg"
    add("--minimalist", action=BooleanOptionalAction, help=text)
    add = run.add_argument_group(
        "your own corpus (--captions implies --preset custom)"
    ).add_argument
    add("--captions", metavar="FILE", help="JSON, CSV, TSV, Flickr tokens, Parquet or plain text")
    add("--images", metavar="DIR", help="photographs, which get model-labelled")
    add("--inventory", metavar="PATH", help="the verbs, roles and nouns to label them with")
    add("--features", metavar="FILE", help="image features, as a .npy matrix")
    add("--frames", metavar="FILE", help="precomputed frames")
    add("--ratings", metavar="FILE", help="concreteness norms; default: estimated from the images")
    add("--ratings-scale", metavar="LOW,HIGH", help="their most abstract and most concrete scores")
    add("--language", metavar="CODE", help="a spaCy language code; default: en, or none for --text")
    for split in ("dev", "test"):
        add(f"--{split}-captions", metavar="FILE")
        add(f"--{split}-trees", metavar="FILE", help="gold Penn brackets")
        add(f"--{split}-deps", metavar="FILE", help="gold CoNLL-X or CoNLL-U")

    label = commands.add_parser("label", help="label photographs with a verb and its roles")
    add = label.add_argument
    add("folder", metavar="DIR", type=Path)
    add("--format", choices=["jsonl", "tsv"], default="jsonl", help="tsv is what --frames reads")
    add("--inventory", metavar="PATH", type=Path, help="a YAML file, or imSitu's JSON or tables")
    add("--model", metavar="NAME[@REVISION]", help="default: google/siglip-base-patch16-224")
    add("--device", default="auto", help="cpu, cuda, cuda:N or auto (default)")
    add("--threads", metavar="N", type=_cores, default="all")

    _add_model_commands(commands)
    _add_export(commands.add_parser("export", help="write the treebank for UD, FLEx and ELAN"))

    evaluate = commands.add_parser("evaluate", help="score any parser's output against gold")
    compare = commands.add_parser("compare", help="test whether two systems' parses differ")
    _add_scored_files(evaluate, metavar="FILE")
    _add_scored_files(compare, metavar=("A", "B"), nargs=2)
    for command, default in ((run, None), (evaluate, "su"), (compare, "su")):
        command.add_argument(
            "--protocol", choices=["su", "shi", "kim", "ud"], default=default, help="default: su"
        )
        command.add_argument(
            "--max-words", metavar="N", type=_limit, help="the longest to score, or all"
        )

    commands.add_parser("stages", help="list the stages, and how to rerun one")
    add = commands.add_parser("show", help="print an artifact or a model readably").add_argument
    add("file", metavar="FILE", type=Path)
    add("-n", "--rows", metavar="N", type=_limit, default=20, help="default: 20")
    add("--all", action="store_true", help="every row")

    bench = commands.add_parser("bench", help="measure training and parsing speed")
    bench.add_argument("--seconds", type=float, default=10, help="for each measurement")

    _add_minimalist(
        commands.add_parser("mg", help="parse with, sample and train Minimalist Grammars")
    )

    _add_hardware(bench)
    _add_encoding(run, label, evaluate, compare)
    _add_input_format(run)
    for command in (evaluate, compare, bench):
        command.add_argument("--json", action="store_true", help="print one JSON object")
    return parser
