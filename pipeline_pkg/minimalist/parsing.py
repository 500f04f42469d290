"""From a sentence to its derivations, by the parser that suits the lexicon."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pipeline_pkg.doc.lexicon import Lexicon
from pipeline_pkg.minimalist.chart import Parser, check_length
from pipeline_pkg.minimalist.derivation import Derivation
from pipeline_pkg.minimalist.forest import Forest
from pipeline_pkg.minimalist.spelling import classes_of
from pipeline_pkg.minimalist.tabular import Table, TabularParser, UnsuitedError

# The agenda takes each empty item at each gap.
AGENDA_EMPTY_ITEMS = 100

Derivations = Forest | Table


class SentenceParser:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.weights = lexicon, lexicon.log_probabilities().tolist()
        self._agenda, self._tabular = Parser(lexicon), None
        self._words = {item.word for item in lexicon.items if item.word}
        if sum(not item.word for item in lexicon.items) > AGENDA_EMPTY_ITEMS:
            with suppress(UnsuitedError):
                self._tabular = TabularParser(lexicon)

    def entry(self, word: str) -> str | None:
        """Return what the lexicon lists a word under."""
        others = [word.lower(), *classes_of(word)] if self.lexicon.has_word_classes else []
        return next((spelling for spelling in [word, *others] if spelling in self._words), None)

    def parse(self, words: Sequence[str], heads: Sequence[int] | None = None) -> Derivations:
        check_length(words)
        entries = list(filter(None, map(self.entry, words)))
        if len(entries) < len(words):
            return Forest([])
        if self._tabular and words and not heads:
            return self._tabular.parse(entries)
        return self._agenda.parse(entries, heads)

    def ranked(self, found: Derivations) -> Iterator[tuple[float, Derivation]]:
        return iter(found.ranked(self.lexicon.items, self.weights))
