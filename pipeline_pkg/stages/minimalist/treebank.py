"""Read a split of the treebank for the Minimalist Grammar experiments. Punctuation stays."""

import logging
from pathlib import Path

from pipeline_pkg.artifacts.parses import write_gold_sentences
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.formats.trees.conll import read_conll
from pipeline_pkg.formats.trees.gold import restrict
from pipeline_pkg.minimalist.chart import MAX_WORDS

log = logging.getLogger(__name__)


def run(conllu: Path, trees: Path) -> None:
    """Leave out sentences with multiword tokens, which gives the poster's counts on ParTUT."""
    sentences, total = list(read_conll(conllu, multiword=False)), sum(1 for _ in read_conll(conllu))
    if not sentences:
        raise InputError(f"{conllu} has no sentence without multiword tokens. Check the path.")
    for line, tokens in sentences:
        if len(tokens) > MAX_WORDS:
            raise InputError.at(conllu, line, f"the sentence is over {MAX_WORDS} words. Remove it.")
    write_gold_sentences(trees, (restrict(tokens, range(len(tokens))) for _, tokens in sentences))
    log.log(
        logging.WARNING if len(sentences) < total else logging.INFO,
        "%d of the %d sentences in %s have multiword tokens, and are left out.",
        *(total - len(sentences), total, conllu),
    )
