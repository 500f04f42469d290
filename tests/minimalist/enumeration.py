"""Every derivation up to a size, built on strings. It shares no code with the parser."""

from functools import cache
from itertools import product


def derivations(lexicon, size):
    """Return (words, item numbers) for each derivation of a sentence from at most `size` items.

    A phrase is its words before its head, its head, and its words after, as in Stabler (2001).
    """

    def keep(parts, features, movers, used):
        firsts = [mover[1][0] for mover in movers]
        if len(set(firsts)) < len(firsts):
            return []
        if features[0][0] != "+":
            return [(parts, features, movers, used)]
        for index, (moved, (first, *rest)) in enumerate(movers):
            if first == "-" + features[0][1:]:
                others = movers[:index] + movers[index + 1 :]
                if rest:
                    return keep(parts, features[1:], (*others, (moved, tuple(rest))), used)
                return keep((moved + parts[0], *parts[1:]), features[1:], others, used)
        return []

    @cache
    def expressions(count):
        if count == 1:
            items = enumerate(lexicon.items)
            return [(((), tuple(t.word.split()), ()), t.features, (), (i,)) for i, t in items]
        found = []
        for split in range(1, count):
            for selector, other in product(expressions(split), expressions(count - split)):
                (before, head, after), (feature, *rest), movers, used = selector
                if "=" not in feature or feature.strip("<=>") != other[1][0]:
                    continue
                first, middle, last = other[0]
                if feature[:2] in ("=>", "<="):
                    head, middle = middle + head if feature[0] == "=" else head + middle, ()
                words, movers = first + middle + last, movers + other[2]
                if other[1][1:]:
                    movers += ((words, other[1][1:]),)
                elif feature[-1] == "=":
                    before = words + before
                else:
                    after += words
                found += keep((before, head, after), tuple(rest), movers, used + other[3])
        return found

    return [
        (sum(parts, ()), used)
        for count in range(1, size + 1)
        for parts, features, movers, used in expressions(count)
        if features == (lexicon.start,) and not movers
    ]
