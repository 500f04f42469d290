"""A text's translations and glosses: how many it has, their links, and the word list they give."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from pipeline_pkg.doc import fold, is_punctuation
from pipeline_pkg.doc.evidence import TRANSLATION
from pipeline_pkg.io.drawing_interlinear import interlinear_svg
from pipeline_pkg.report.page import Figure, Part
from pipeline_pkg.report.study import Study
from pipeline_pkg.report.tables import Cell, Table
from pipeline_pkg.store.evidence import LINKS
from pipeline_pkg.store.sentences import read_sentences

_PICTURES, _PICTURE_TOKENS = 3, range(4, 13)
# A pair is listed with this much weight of links, and this share of its word's occurrences.
_LEAST_WEIGHT, _LEAST_SHARE, _LISTED = 1.2, 0.2, 2000


def coverage(study: Study) -> Iterator[str]:
    """Count the sentences with each kind of evidence, and the translations that are unread."""
    if "links" not in study.files:
        return
    counts: Counter[str] = Counter()
    rows = LINKS.rows(study.files["links"], "translation")
    for sentence, row in zip(read_sentences(study.files["tokens/train"]), rows, strict=True):
        has_translation = bool(sentence.comment(TRANSLATION))
        counts.update(all=1, translated=has_translation, glossed=any(sentence.glosses))
        counts.update(unread=has_translation and not row["translation"])
    if counts["translated"] or counts["glossed"]:
        total, translated, glossed = (counts[key] for key in ("all", "translated", "glossed"))
        yield (
            f"Of {total:,} sentences, {translated:,} are translated and {total - translated:,} "
            f"untranslated; {glossed:,} are glossed and {total - glossed:,} unglossed."
        )
    if counts["unread"]:
        yield (
            f"Translations that the parser did not read: {counts['unread']:,}. It reads none "
            "without the encoder, none that has no word, and none in a run of sentences that they "
            "do not match."
        )


def translations(study: Study) -> Iterator[Part]:
    parses = next((path for name, path in study.files.items() if name.startswith("text/")), None)
    if not (parses and "links" in study.files):
        return
    yield from coverage(study)
    weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    counts, pictures = Counter[str](), list[str]()
    rows = LINKS.rows(study.files["links"], "glosses", "translation", "links")
    for parse, row in zip(read_sentences(parses), rows, strict=True):
        words, links = row["translation"] or [], [tuple(link.values()) for link in row["links"]]
        counts.update(map(fold, parse.forms) if words else ())
        for token, word, weight in links:
            weights[fold(parse.forms[token])][fold(words[word])] += weight
        is_shown = (words or row["glosses"]) and len(parse.tokens) in _PICTURE_TOKENS
        if is_shown and len(pictures) < _PICTURES:
            pictures.append(interlinear_svg(parse, row["glosses"], words, links))
    for markup in pictures:
        yield Figure("A model-labelled tree, tags and links. A darker link is surer.", [markup])
    pairs: list[list[Cell]] = [
        [word, other, counts[word], 100 * weight / counts[word]]
        for word, _ in counts.most_common()
        for other, weight in sorted(weights[word].items(), key=lambda item: -item[1])
        if weight >= max(_LEAST_WEIGHT, _LEAST_SHARE * counts[word]) and not is_punctuation(word)
    ]
    if pairs:
        caption = (
            "The bilingual word list that the links give, commonest first. It is model-labelled."
        )
        header = ["Word", "Translation", "Occurrences", "Linked (%)"]
        yield Table("word_list", caption, header, pairs[:_LISTED], 0, is_folded=len(pairs) > 40)
