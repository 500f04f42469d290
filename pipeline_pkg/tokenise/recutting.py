"""What becomes of words' glosses and other cells when their sentence is cut into other words."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

from pipeline_pkg.doc import Token
from pipeline_pkg.doc.evidence import GLOSS, MORPHEMES
from pipeline_pkg.doc.glosses import pieces_of


def recut(tokens: Sequence[Token], forms: Sequence[str]) -> list[Token]:
    """Return a token for each form, with the cells of those that it comes from."""
    matcher, found = SequenceMatcher(None, [t.form for t in tokens], forms, autojunk=False), []
    for _, start, end, first, last in matcher.get_opcodes():
        for old, new in _groups(tokens[start:end], forms[first:last]):
            if len(old) == len(new) == 1:
                found.append(old[0]._replace(form=new[0]))
            elif len(old) == 1 and new:
                found += _split(old[0], new)
            else:
                found += [_joined(old, new[0])] if len(new) == 1 else map(Token, new)
    return found


def _groups(
    tokens: Sequence[Token], forms: Sequence[str]
) -> Iterator[tuple[Sequence[Token], Sequence[str]]]:
    """Pair the runs that have the same letters. Words that are only respelt pair up in turn."""
    sides = [["".join(form.split()) for form in row] for row in ([t.form for t in tokens], forms)]
    if "".join(sides[0]) == "".join(sides[1]):
        old, new = (
            {end: at for at, end in enumerate(accumulate(map(len, row), initial=0))}
            for row in sides
        )
        for start, end in pairwise(sorted(old.keys() & new.keys())):
            yield tokens[old[start] : old[end]], forms[new[start] : new[end]]
    elif len(tokens) == len(forms):
        yield from (([token], [form]) for token, form in zip(tokens, forms, strict=True))
    else:
        yield tokens, forms


def _split(token: Token, forms: Sequence[str]) -> list[Token]:
    """The longest part is the host. Another takes a morpheme at the edge, if it spells that."""
    host, found = max(range(len(forms)), key=lambda at: len(forms[at])), list(map(Token, forms))
    morphemes, glosses = (pieces_of(token.note(name)) for name in (MORPHEMES, GLOSS))
    edges = [(at, 0) for at in range(host)] + [(at, -1) for at in range(len(forms) - 1, host, -1)]
    for at, edge in edges:
        is_spelt = morphemes[1:] and _bare(morphemes[edge]).lower() == _bare(forms[at]).lower()
        is_clitic = not morphemes and glosses[1:] and glosses[edge or 1].startswith("=")
        if (is_spelt and len(morphemes) == len(glosses)) or is_clitic:
            found[at] = found[at].noting(MORPHEMES, _bare(morphemes.pop(edge)) if morphemes else "")
            found[at] = found[at].noting(GLOSS, _bare(glosses.pop(edge)))
            token = token.noting(MORPHEMES, "".join(morphemes).lstrip("-=~"))
            token = token.noting(GLOSS, "".join(glosses).lstrip("-=~"))
    found[host] = token._replace(form=forms[host])
    return found


def _joined(tokens: Sequence[Token], form: str) -> Token:
    found = Token(form)
    for name in (MORPHEMES, GLOSS):
        found = found.noting(name, "-".join(filter(None, (token.note(name) for token in tokens))))
    return found


def _bare(piece: str) -> str:
    return piece.strip("-=~")
