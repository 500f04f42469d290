"""A generated language with a prefix, suffixes and glosses, and sentences of it."""

from itertools import product

from pipeline_pkg.doc import ROOT, Sentence, Token

NOUNS = {
    "pula": "goat",
    "wela": "dog",
    "tomi": "child",
    "kasu": "house",
    "rimo": "river",
    "sabe": "fish",
}
VERBS = {"nemi": "see", "doru": "buy", "hako": "find", "gile": "want"}


def noun(stem, is_plural, is_object):
    morphemes = [stem, *["ni"] * is_plural, *["ta"] * is_object]
    gloss = [NOUNS.get(stem, "thing"), *["PL"] * is_plural, *["ACC"] * is_object]
    features = f"Case={'Acc' if is_object else 'Nom'}|Number={'Plur' if is_plural else 'Sing'}"
    relation = "obj" if is_object else "nsubj:agent"
    token = Token(
        "".join(morphemes), stem, "NOUN", "n.pl" if is_plural else "n", features, 2, relation
    )
    return token.noting("MSeg", "-".join(morphemes)).noting("Gloss", "-".join(gloss))


def verb(stem, is_past):
    token = Token(
        "e" * is_past + stem, stem, "VERB", "v", "Tense=Past" if is_past else None, ROOT, "root"
    )
    token = token.noting("MSeg", "e-" * is_past + stem)
    return token.noting("Gloss", "PST-" * is_past + VERBS.get(stem, "do"))


def clause(*tokens):
    return Sentence().with_tokens(list(tokens))


def clauses():
    nouns, verbs = list(NOUNS), list(VERBS)
    return [
        clause(
            noun(nouns[at], plural, False),
            noun(nouns[at - 1], other, True),
            verb(verbs[at % 4], other),
        )
        for at, plural, other in product(range(5), [False, True], [False, True])
    ]


def as_parsed(sentence, keeps_glosses=False):
    """Leave what a parser gives."""
    tokens = [
        Token(t.form, upos=t.upos, head=t.head, deprel=t.deprel.partition(":")[0])._replace(
            misc=t.misc if keeps_glosses else None
        )
        for t in sentence.tokens
    ]
    return sentence._replace(tokens=tokens)
