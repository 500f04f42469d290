"""Made-up glosses for a translated source, since few sources have real ones."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from pipeline_pkg.alignment.dice import count_dice
from pipeline_pkg.doc import PUNCTUATION, TAGS, Sentence, Token
from pipeline_pkg.doc.glosses import LABELS

_BY_FEATURE = {row.features: row.label for row in reversed(LABELS) if row.features}
_BY_WORD = {row.word: row.label for row in reversed(LABELS) if row.word}
_GRAMMATICAL = {"ADP": "LOC", "AUX": "AUX", "DET": "DEM", "PART": "PTCL", "SCONJ": "COMP"}
# A real gloss is no gold tag: this share of lemmas get a word of any tag.
_MISLEADING = 0.2


def made_up_glosses(sentences: Sequence[Sentence], random: Random) -> list[list[str]]:
    """Gloss each lemma with a word of the translations, and its features with labels."""
    translated = [list(_tagged(sentence)) for sentence in sentences]
    keys = ([_key(token) for token in sentence.tokens] for sentence in sentences)
    dice = count_dice(zip(keys, translated, strict=True))
    words, best = defaultdict(list), defaultdict(list)
    for entry in (entry for entries in translated for entry in entries):
        tag, _, word = entry.partition(" ")
        words[tag].append(word)
    for (key, entry), score in dice.items():
        best[key].append((score, *entry.partition(" ")[::2]))
    lexicon = {}
    for key, found in best.items():
        tag, is_loose = key.partition(" ")[0], random.random() < _MISLEADING
        fitting = [entry for entry in found if (entry[1] == tag or is_loose) and entry[2].isalpha()]
        lexicon[key] = max(fitting)[2] if fitting else random.choice(words[tag] or ["thing"])
    # Each linguist leaves some categories out, and has labels for more or fewer function words.
    names = sorted({feature.partition("=")[0] for feature in _BY_FEATURE})
    shown = {name for name in names if random.random() < 0.75}
    labelled = {tag for tag in [*_GRAMMATICAL, "PRON"] if random.random() < 0.6}

    def gloss(token: Token) -> str:
        word = lexicon.get(_key(token), token.form)
        features = [f for f in (token.feats or "").split("|") if f.partition("=")[0] in shown]
        labels = [_BY_FEATURE[feature] for feature in features if feature in _BY_FEATURE]
        if token.upos in labelled and (labels or word in _BY_WORD):
            return ".".join(labels or [_BY_WORD[word]])
        if token.upos == "NOUN":
            labels = [label for label in labels if label not in ("SG", "NOM", "M", "F", "N", "3")]
        return "" if token.upos == PUNCTUATION else "-".join([word, *labels])

    return [list(map(gloss, sentence.tokens)) for sentence in sentences]


def as_affix(gloss: str, tag: str) -> str:
    """Return the label of a function word that has been glued to its head."""
    word = gloss.partition("-")[0]
    return gloss if gloss.isupper() else _BY_WORD.get(word, _GRAMMATICAL.get(tag, "PTCL"))


def _key(token: Token) -> str:
    return f"{token.upos} {(token.lemma or token.form).lower()}"


def _tagged(sentence: Sentence) -> list[str]:
    if not (translation := sentence.evidence and sentence.evidence.translation):
        return []
    tags = [TAGS[tag] for tag in translation.labels[:, : len(TAGS)].argmax(1)]
    pairs = zip(tags, translation.words, strict=True)
    return [f"{tag} {word if tag == 'PROPN' else word.lower()}" for tag, word in pairs]
