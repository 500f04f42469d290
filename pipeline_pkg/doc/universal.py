"""The labels of Universal Dependencies, and its convention for heads."""

from collections.abc import Sequence

from pipeline_pkg.doc.tree import ROOT

# Networks number their outputs by these lists, so neither may change.
TAGS = """NOUN PROPN VERB AUX ADJ ADV ADP DET PRON NUM CCONJ SCONJ PART PUNCT INTJ SYM X""".split()
RELATIONS = """root nsubj obj iobj csubj ccomp xcomp obl vocative expl dislocated advcl advmod
discourse aux cop mark nmod appos nummod acl amod det clf case conj cc fixed flat compound list
parataxis orphan goeswith reparandum punct dep""".split()
CONVENTIONS = ("content", "function")
PUNCTUATION = "PUNCT"
NOMINALS = {"NOUN", "PROPN", "PRON", "NUM"}


def universal(relation: str) -> str:
    """Drop a language's own subtype, as in nmod:poss."""
    return relation.partition(":")[0]


def raise_adpositions(
    heads: Sequence[int], tags: Sequence[str], relations: Sequence[str]
) -> tuple[list[int], list[str]]:
    """Turn content heads into function heads, and return those with their relations.

    A word's outermost adposition takes its place, its relation and whatever lies beyond. The arc
    between the two is still `case`.
    """
    raised, renamed = list(heads), list(relations)
    outermost: dict[int, int] = {}
    for word, head in enumerate(heads):
        is_adposition = (tags[word], relations[word]) == ("ADP", "case") and head != ROOT
        if is_adposition and abs(word - head) > abs(outermost.get(head, head) - head):
            outermost[head] = word
    for word, adposition in sorted(outermost.items()):
        for other, head in enumerate(raised):
            if head == word and (other - adposition) * (word - adposition) < 0:
                raised[other] = adposition
        raised[adposition], raised[word] = raised[word], adposition
        renamed[adposition], renamed[word] = renamed[word], "case"
    return raised, renamed
