"""Gold trees and gold dependencies, brought onto the same words."""

from collections.abc import Sequence

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.parse import ROOT, GoldSentence
from pipeline_pkg.core.punctuation import find_leaves
from pipeline_pkg.core.source import Source
from pipeline_pkg.core.universal import raise_adpositions
from pipeline_pkg.core.words import is_punctuation
from pipeline_pkg.formats.trees.brackets import Bracketing, read_trees
from pipeline_pkg.formats.trees.conll import Dependencies, Token, read_conll, read_texts

_LEFT_OVER = 0.001


def read_gold(
    trees: Source | None,
    dependencies: Source | None,
    punctuation: bool = True,
    raised: bool = False,
) -> list[GoldSentence]:
    """Read either file or both. The words are the trees' leaves, or else all but punctuation.

    `punctuation` says whether it stays in the trees, and `raised` asks for function heads.
    """
    bracketings = _read_trees(trees, punctuation) if trees else []
    sentences = _read_dependencies(dependencies, raised) if dependencies else []
    if not bracketings and not sentences:
        raise InputError(f"{trees or dependencies} has no sentences. Check the path.")
    if dependencies is None:
        return [GoldSentence(tree.words, tree.constituents) for tree in bracketings]
    if trees is None:
        return [
            restrict(
                tokens, [i for i, token in enumerate(tokens) if not is_punctuation(token.word)]
            )
            for _, tokens in sentences
        ]
    if len(bracketings) != len(sentences):
        raise InputError(
            f"{trees} has {len(bracketings)} sentences, but {dependencies} has {len(sentences)}. "
            "Give both the same sentences, in the same order."
        )
    gold = []
    for tree, (line, tokens) in zip(bracketings, sentences, strict=True):
        kept = find_leaves(tree.words, [token.word for token in tokens])
        if len(kept) != len(tree.words):
            raise InputError.at(
                dependencies,
                line,
                f"the sentence lacks the word {tree.words[len(kept)]!r} of its tree ({trees}, line "
                f"{tree.line}). Give both files the same sentences, tokenised alike.",
            )
        gold.append(
            restrict(tokens, kept)._replace(words=tree.words, constituents=tree.constituents)
        )
    return gold


def read_whole_gold(
    trees: Source | None,
    dependencies: Source | None,
    punctuation: bool = True,
    raised: bool = False,
) -> list[GoldSentence]:
    """Read the same sentences as `read_gold`, with every token."""
    if dependencies is None:
        return read_gold(trees, None)
    whole = []
    pairs = zip(
        read_gold(trees, dependencies, punctuation),
        _read_dependencies(dependencies, raised),
        read_texts(dependencies),
        strict=True,
    )
    for sentence, (_, tokens), text in pairs:
        places = find_leaves(sentence.words, [token.word for token in tokens])
        nodes = sentence.constituents and [
            node._replace(start=places[node.start], end=places[node.end - 1] + 1)
            for node in sentence.constituents
        ]
        whole.append(restrict(tokens, range(len(tokens)))._replace(constituents=nodes, text=text))
    return whole


def _read_trees(path: Source, punctuation: bool) -> list[Bracketing]:
    """Trees that have lost their punctuation already, as MSCOCO's have, keep what is left."""
    trees = list(read_trees(path))
    leaves = [word for tree in trees for word in tree.words]
    if punctuation or sum(map(is_punctuation, leaves)) <= _LEFT_OVER * len(leaves):
        return trees
    return list(read_trees(path, punctuation=False))


def _read_dependencies(path: Source, raised: bool) -> list[Dependencies]:
    sentences = list(read_conll(path))
    for _, tokens in sentences if raised else ():
        words, tags, heads, relations = zip(*tokens, strict=True)
        tokens[:] = map(Token, words, tags, *raise_adpositions(heads, tags, relations))
    return sentences


def restrict(tokens: Sequence[Token], kept: Sequence[int]) -> GoldSentence:
    """Keep some tokens. One whose head is dropped goes to its nearest kept ancestor."""
    position = {ROOT: ROOT} | {index: new for new, index in enumerate(kept)}
    heads = []
    for index in kept:
        head = tokens[index].head
        while head not in position:
            head = tokens[head].head
        heads.append(position[head])
    return GoldSentence(
        words=[tokens[index].word for index in kept],
        heads=heads,
        relations=[tokens[index].relation for index in kept],
        tags=[tokens[index].tag for index in kept],
    )
