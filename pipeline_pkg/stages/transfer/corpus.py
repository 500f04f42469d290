"""Write the whole text, parsed and in order, as CoNLL-U."""

import heapq
import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from pipeline_pkg.artifacts.examples import load_examples
from pipeline_pkg.artifacts.files import atomic
from pipeline_pkg.artifacts.parses import parsed_text
from pipeline_pkg.artifacts.text import places_of_sample
from pipeline_pkg.core.example import by_letters, letters
from pipeline_pkg.core.parse import Parse
from pipeline_pkg.core.sentence import Utterance
from pipeline_pkg.formats.trees.conllu import conllu, corrected

log = logging.getLogger(__name__)

_Parsed = Iterable[tuple[Utterance, Parse]]


def run(
    tokens: Path,
    parses: Path,
    corpus: Path,
    parser: str,
    rest: Sequence[Path] = (),
    rest_parses: Sequence[Path] = (),
    names: Sequence[str] = (),
    examples: Path | None = None,
) -> None:
    """`parser` says what made the labels. A large text has `rest`, and two models' `names`."""
    parsed: _Parsed = parsed_text(tokens, parses, places_of_sample(rest))
    if rest:
        others = chain.from_iterable(map(parsed_text, rest, rest_parses))
        parsed = heapq.merge(*map(_signed, [parsed, others], names), key=lambda own: own[0].number)
    given = load_examples(examples)
    lookup, placed, identifiers = by_letters(given), set(), set[str]()
    with atomic(corpus) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        print(f"# labelled_by = {parser}", file=file)
        for sentence, parse in parsed:
            if example := lookup and lookup.get(letters(sentence.tokens)):
                placed.add(letters(example.tokens))
                file.write(corrected(sentence, example, identifiers))
            else:
                file.write(conllu(sentence, parse))
    if absent := [own for own in given if letters(own.tokens) not in placed]:
        log.warning(
            "%d examples are not sentences of the text (first: %.60r). They are learnt from, but "
            "are not in %s.",
            *(len(absent), " ".join(absent[0].tokens), corpus.name),
        )
    log.info("Wrote %s", corpus)


def _signed(parsed: _Parsed, name: str) -> Iterator[tuple[Utterance, Parse]]:
    return ((own._replace(comments=[f"# parser = {name}"]), parse) for own, parse in parsed)
