"""A grammar's usage as a listing for people, or as a PCFG for NLTK."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from heapq import nlargest
from typing import TypeVar

from pipeline_pkg.doc.usage import START, Rule, Usage
from pipeline_pkg.doc.words import printable

Key = TypeVar("Key")

_WORDS, _PHRASES = 8, 4
_LEGEND = "A * marks the child that has the head word."


def listing(usage: Usage, number: int) -> Iterator[str]:
    """List the `number` rules that are used most, and then each symbol."""
    yield f"{_LEGEND} P is a rule's share of its parent's uses."
    yield f"\n{'Count':>9}      P  Rule"
    sentences = sum(usage.roots.values())
    rows = {(f"{START} -> {a}", n / sentences): n for a, n in usage.roots.items()}
    totals = _totals(usage.rules)
    rows |= {(_written(rule), n / totals[rule.parent]): n for rule, n in usage.rules.items()}
    for (text, share), count in _top(rows, number):
        yield f"{count:>9,.1f}  {share:.3f}  {text}"
    used = sorted((s for s in usage.words if usage.uses(s) >= 0.5), key=usage.uses, reverse=True)
    for symbol in filter(totals.__contains__, used):
        yield f"\n{symbol}, used {usage.uses(symbol):,.0f} times"
        yield f"    heads: {_words(usage, symbol)}"
        if phrases := _top(usage.phrases.get(symbol, {}), _PHRASES):
            yield printable(f"    phrases: {'; '.join(text for text, _ in phrases)}")
    yield f"\n{'Count':>9}  Preterminal and words"
    for symbol in (symbol for symbol in used if symbol not in totals):
        yield f"{usage.uses(symbol):>9,.0f}  {symbol:<4} {_words(usage, symbol)}"


def word_listing(word: str, shares: Mapping[Rule, float], number: int) -> Iterator[str]:
    """List a word's rules. `shares` has each one's share of the phrases that it heads."""
    yield f"{_LEGEND} P is a rule's probability, given its parent and the word."
    yield "\nShare      P  Rule"
    totals = _totals(shares)
    for rule, share in _top(shares, number):
        text = f"{rule.parent}[{word}] -> {' '.join(rule.children('*'))}"
        yield printable(f"{share:.3f}  {share / totals[rule.parent]:.3f}  {text}")


def pcfg(usage: Usage) -> Iterator[str]:
    """Sum the head words out. A rule stays only if both its children can end in words."""
    ending = {symbol for symbol in usage.words if symbol.startswith("T")}
    while more := {r.parent for r in usage.rules if {*r.children()} <= ending} - ending:
        ending |= more
    table: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    table[START] = {symbol: count for symbol, count in usage.roots.items() if symbol in ending}
    for rule, count in usage.rules.items():
        if {*rule.children()} <= ending:
            table[rule.parent][" ".join(rule.children())] += count
    for symbol in (symbol for symbol in usage.words if symbol.startswith("T")):
        for word, count in usage.words[symbol].items():
            table[symbol][_terminal(word)] += count
    for parent, expansions in table.items():
        total = sum(expansions.values())
        for children, count in _top(expansions, len(expansions)):
            # NLTK reads no exponent.
            yield f"{parent} -> {children} [{count / total:.10f}]"


def _terminal(word: str) -> str:
    """NLTK has no escapes, so a word with both kinds of quote gets a curly apostrophe."""
    word = printable(word.replace("'", "\u2019") if '"' in word else word)
    return f'"{word}"' if "'" in word else f"'{word}'"


def _words(usage: Usage, symbol: str) -> str:
    shares = ((w, n / usage.uses(symbol)) for w, n in _top(usage.words[symbol], _WORDS))
    return printable(", ".join(f"{word} {share:.1%}" for word, share in shares if share >= 0.0005))


def _written(rule: Rule) -> str:
    return f"{rule.parent} -> {' '.join(rule.children('*'))}"


def _totals(rules: Mapping[Rule, float]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for rule, count in rules.items():
        totals[rule.parent] += count
    return totals


def _top(counts: Mapping[Key, float], number: int) -> list[tuple[Key, float]]:
    return nlargest(number, counts.items(), key=lambda item: item[1])
