"""Gold trees and gold dependencies, brought onto the same tokens."""

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.source import Source
from pipeline_pkg.doc import Sentence, is_punctuation
from pipeline_pkg.io.brackets import read_trees
from pipeline_pkg.io.conllu import read_treebank

_LEFT_OVER = 0.001


def read_gold(
    trees: Source | None,
    dependencies: Source | None,
    punctuation: bool = True,
    raised: bool = False,
) -> list[Sentence]:
    """Read either file or both. The words are the trees' leaves, or else all but punctuation.

    `punctuation` says whether it counts among those leaves, and `raised` asks for function heads.
    """
    bracketed = list(read_trees(trees)) if trees else []
    sentences = list(read_treebank(dependencies)) if dependencies else []
    if not bracketed and not sentences:
        raise InputError(f"{trees or dependencies} has no sentences. Check the path.")
    leaves = [word for tree in bracketed for word in tree.words]
    # Trees that have lost their punctuation already, as MSCOCO's have, keep what is left.
    if not punctuation and sum(map(is_punctuation, leaves)) > _LEFT_OVER * len(leaves) and trees:
        bracketed = (
            list(read_trees(trees, punctuation=False))
            if dependencies
            else [tree.with_tokens(tree.tokens) for tree in bracketed]
        )
    sentences = [s.with_function_heads() for s in sentences] if raised else sentences
    if not (trees and dependencies):
        return sentences or bracketed
    if len(bracketed) != len(sentences):
        raise InputError(
            f"{trees} has {len(bracketed)} sentences, but {dependencies} has {len(sentences)}. "
            "Give both the same sentences, in the same order."
        )
    gold = []
    for tree, sentence in zip(bracketed, sentences, strict=True):
        places = sentence._replace(words=tree.words).positions
        if len(places) != len(tree.words):
            raise InputError.at(
                dependencies,
                sentence.line,
                f"the sentence lacks the word {tree.words[len(places)]!r} of its tree ({trees}, "
                f"line {tree.line}). Give both files the same sentences, tokenised alike.",
            )
        nodes = [
            n._replace(start=places[n.start], end=places[n.end - 1] + 1) for n in tree.constituents
        ]
        gold.append(sentence._replace(words=tree.words, constituents=nodes))
    return gold
