"""`groundgram mg`: parse with, sample from, train, extract and compare Minimalist Grammars."""

import json
import logging
import sys
from argparse import Namespace
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from pipeline_pkg.api.minimalist import Derivation, Grammar, Parsed, load, on_line
from pipeline_pkg.base.errors import InputError
from pipeline_pkg.cli.mg_sentences import lines_in, sentences_in
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.words import printable
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.io.writers import record


def main(arguments: Namespace) -> int:
    warnings, log = logging.StreamHandler(), logging.getLogger("pipeline_pkg")
    warnings.setFormatter(logging.Formatter("groundgram: warning: %(message)s"))
    warnings.setLevel(logging.WARNING)
    log.addHandler(warnings)
    try:
        _ACTIONS[arguments.action](arguments)
    finally:
        log.removeHandler(warnings)
    return 0


def _parse(arguments: Namespace) -> None:
    if arguments.count and arguments.best:
        raise InputError("--count prints no derivation. For both, use --best with --format jsonl.")
    grammar = load(arguments.lexicon)
    for line, words, _ in lines_in(arguments.file):
        with on_line(arguments.file, line):
            parsed = grammar.parse(words, best=arguments.best or 1)
            if arguments.count:
                print(parsed.count)
            else:
                _print_parses(arguments.format, line, parsed, is_list=(arguments.best or 1) > 1)
        if parsed.unknown_words or not (arguments.count or parsed.derivations):
            names = printable(", ".join(parsed.unknown_words))
            cause = f" The lexicon lacks: {names}" if names else ""
            print(f"groundgram: warning: line {line} has no derivation.{cause}", file=sys.stderr)
        sys.stdout.flush()


def _print_parses(form: str, line: int, parsed: Parsed, is_list: bool) -> None:
    if form == "jsonl":
        fields = {
            "words": parsed.words,
            "unknown_words": parsed.unknown_words,
            "count": parsed.count,
            "probability": parsed.probability,
            "log_probability": parsed.log_probability if parsed.count else None,
            "derivations": list(map(_record, parsed.derivations)),
        }
        print(json.dumps(fields, ensure_ascii=False))
        return
    for rank, derivation in enumerate(parsed.derivations, 1):
        _print(form, f"{line}-{rank}" if is_list else str(line), derivation)
    if form != "conllu" and (is_list or not parsed.derivations):
        print()


def _sample(arguments: Namespace) -> None:
    drawn = load(arguments.lexicon)._samples(arguments.seed)
    for number, derivation in enumerate(islice(drawn, arguments.number), 1):
        _print(arguments.format, str(number), derivation)


def _train(arguments: Namespace) -> None:
    grammar, path = load(arguments.lexicon), arguments.file
    sentences = sentences_in(path, arguments.gold)
    grammar = grammar._trained(path, sentences, arguments.iterations, arguments.alpha)
    for iteration, bound in enumerate(grammar.bounds):
        print(f"iteration {iteration}: bound {bound:.6f}", file=sys.stderr)
    _write(arguments.out, grammar)


def _lexicon(arguments: Namespace) -> None:
    from pipeline_pkg.minimalist.treebank import learn, trees_of

    trees = trees_of(read_treebank(arguments.file))
    _write(arguments.out, Grammar(learn(trees, arguments.hypothesis, arguments.alpha)[0]))


def _compare(arguments: Namespace) -> None:
    from pipeline_pkg.cli.mg_compare import compare

    compare(arguments)


def _write(path: Path | None, grammar: Grammar) -> None:
    if path is None:
        print(grammar)
    else:
        grammar.save(path)


def _print(form: str, name: str, derivation: Derivation) -> None:
    if form == "conllu":
        sentence = Sentence.of(derivation.words, filled=["head"]).with_comment("sent_id", name)
        heads = [head - 1 for head in derivation.heads]
        print(record(form, sentence.with_columns(head=heads)), end="", flush=True)
    else:
        print(_FORMATS[form](derivation), flush=True)


def _record(derivation: Derivation) -> dict[str, object]:
    return {
        "probability": derivation.probability,
        "log_probability": derivation.log_probability,
        "derivation": derivation.brackets(),
        "derived": derivation.brackets(derived=True),
        "heads": derivation.heads,
    }


_ACTIONS = {
    "parse": _parse,
    "sample": _sample,
    "train": _train,
    "lexicon": _lexicon,
    "compare": _compare,
}
_FORMATS: dict[str, Callable[[Derivation], str]] = {
    "text": lambda found: " ".join(found.words),
    "derivation": lambda found: found.brackets(),
    "derived": lambda found: found.brackets(derived=True),
    "svg": lambda found: found.svg(),
    "derived-svg": lambda found: found.svg(derived=True),
    "jsonl": lambda found: json.dumps({"words": found.words} | _record(found), ensure_ascii=False),
}
