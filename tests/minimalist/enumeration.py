"""Every derivation up to a size, built on strings. It shares no code with the parser."""

from functools import cache
from itertools import product


def derivations(lexicon, size):
    """Return (words, item numbers) for each derivation of a sentence from at most `size` items."""

    def keep(words, features, movers, used):
        firsts = [mover[1][0] for mover in movers]
        if len(set(firsts)) < len(firsts):
            return []
        if features[0][0] != "+":
            return [(words, features, movers, used)]
        for index, (moved, (first, *rest)) in enumerate(movers):
            if first == "-" + features[0][1:]:
                others = movers[:index] + movers[index + 1 :]
                if rest:
                    return keep(words, features[1:], (*others, (moved, tuple(rest))), used)
                return keep(moved + words, features[1:], others, used)
        return []

    @cache
    def expressions(count):
        if count == 1:
            items = enumerate(lexicon.items)
            return [(tuple(item.word.split()), item.features, (), (i,)) for i, item in items]
        found = []
        for split in range(1, count):
            for head, other in product(expressions(split), expressions(count - split)):
                words, (feature, *rest), movers, used = head
                if "=" not in feature or feature.strip("=") != other[1][0]:
                    continue
                movers += other[2]
                if other[1][1:]:
                    movers += ((other[0], other[1][1:]),)
                else:
                    words = words + other[0] if feature[0] == "=" else other[0] + words
                found += keep(words, tuple(rest), movers, used + other[3])
        return found

    return [
        (words, used)
        for count in range(1, size + 1)
        for words, features, movers, used in expressions(count)
        if features == (lexicon.start,) and not movers
    ]
