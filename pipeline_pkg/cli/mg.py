"""`groundgram mg`: parse with, sample from, train and extract Minimalist Grammars."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from pipeline_pkg.artifacts.files import write_lines
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.parse import Parse
from pipeline_pkg.core.sentence import Utterance
from pipeline_pkg.core.words import escape
from pipeline_pkg.formats.lexicon import lexicon_lines, read_lexicon, words_of
from pipeline_pkg.formats.text import read_lines
from pipeline_pkg.formats.trees.conll import read_conll
from pipeline_pkg.formats.trees.conllu import conllu
from pipeline_pkg.formats.trees.drawing import Node, draw
from pipeline_pkg.minimalist.chart import Parser
from pipeline_pkg.minimalist.derivation import Derivation, derive
from pipeline_pkg.minimalist.forest import Forest
from pipeline_pkg.minimalist.sampling import samples

# A line's number, its words, and any gold heads
_Sentences = Iterable[tuple[int, list[str], Sequence[int] | None]]


def main(arguments: Namespace) -> int:
    # A tree is several nodes deep for each word.
    sys.setrecursionlimit(10_000)
    {"parse": _parse, "sample": _sample, "train": _train, "lexicon": _lexicon}[arguments.action](
        arguments
    )
    return 0


def _parse(arguments: Namespace) -> None:
    lexicon = read_lexicon(arguments.lexicon)
    weights = lexicon.log_probabilities().tolist()
    for line, forest in _forests(Parser(lexicon), arguments.file, _plain(arguments.file)):
        if arguments.count:
            print(forest.count(), flush=True)
        elif forest:
            try:
                _print(arguments.format, line, forest.best(lexicon.items, weights))
            except InputError as error:
                raise InputError.at(arguments.file, line, str(error)) from None
        else:
            print(f"groundgram: warning: line {line} has no derivation.", file=sys.stderr)
            print(end="" if arguments.format == "conllu" else "\n", flush=True)


def _sample(arguments: Namespace) -> None:
    drawn = samples(read_lexicon(arguments.lexicon), arguments.seed)
    for number, derivation in enumerate(islice(drawn, arguments.number), 1):
        _print(arguments.format, number, derivation)


def _train(arguments: Namespace) -> None:
    from pipeline_pkg.minimalist.bayes import fit

    lexicon, path = read_lexicon(arguments.lexicon), arguments.file
    sentences: _Sentences = (sentence for sentence in _plain(path) if sentence[1])
    if arguments.gold:
        sentences = (
            (line, [getattr(t, arguments.gold[:-1]) for t in tokens], [t.head for t in tokens])
            for line, tokens in read_conll(path)
        )
    forests = dict(_forests(Parser(lexicon), path, sentences))
    failed = [str(line) for line, forest in forests.items() if not forest]
    if len(failed) == len(forests):
        raise InputError(f"The lexicon derives no sentence of {path}. Try them with `mg parse`.")
    if failed:
        print(
            f"groundgram: warning: {len(failed)} of {len(forests)} sentences have no derivation, "
            f"and are skipped (first on lines {', '.join(failed[:10])}).",
            file=sys.stderr,
        )
    posteriors = fit(lexicon, list(filter(None, forests.values())), arguments.alpha)
    for iteration, posterior in enumerate(islice(posteriors, arguments.iterations + 1)):
        print(f"iteration {iteration}: bound {posterior.bound:.6f}", file=sys.stderr)
    _write(arguments.out, lexicon_lines(posterior.lexicon))


def _lexicon(arguments: Namespace) -> None:
    from pipeline_pkg.minimalist.treebank import Tree, learn

    columns = (zip(*tokens, strict=True) for _, tokens in read_conll(arguments.file))
    trees = [Tree._make(map(list, sentence)) for sentence in columns]
    _write(arguments.out, lexicon_lines(learn(trees, arguments.hypothesis, arguments.alpha)[0]))


def _write(path: Path | None, lines: Iterable[str]) -> None:
    if path is None:
        print(*lines, sep="\n")
        return
    try:
        write_lines(path, lines)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another --out.") from error


def _plain(path: Path) -> _Sentences:
    return ((number, words_of(line), None) for number, line in enumerate(read_lines(path), 1))


def _forests(parser: Parser, path: Path, sentences: _Sentences) -> Iterator[tuple[int, Forest]]:
    for line, words, heads in sentences:
        try:
            yield line, parser.parse(words, heads)
        except InputError as error:
            raise InputError.at(path, line, str(error)) from None


def _brackets(node: Node) -> str:
    if node.children:
        return f"({node.label} {' '.join(map(_brackets, node.children))})"
    word, colons, features = escape(node.label).rpartition(" :: ")
    return f"({features.replace(' ', ',')} {word})" if colons else features


def _print(form: str, number: int, derivation: Derivation) -> None:
    if form == "conllu":
        words, heads, _ = derive(derivation)
        print(conllu(Utterance(number, words), Parse([], heads)), end="", flush=True)
    else:
        print(_FORMATS[form](derivation), flush=True)


_FORMATS: dict[str, Callable[[Derivation], str]] = {
    "text": lambda derivation: " ".join(derive(derivation).words),
    "derivation": lambda derivation: _brackets(derivation.tree()),
    "derived": lambda derivation: _brackets(derive(derivation).tree),
    "svg": lambda derivation: draw(derivation.tree()),
    "derived-svg": lambda derivation: draw(derive(derivation).tree),
}
