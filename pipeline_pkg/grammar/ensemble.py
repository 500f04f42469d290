"""The mean posteriors of several parsers."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Self

import torch
from torch import nn

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.settings import Parsing
from pipeline_pkg.base.validation import validate
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.doc.tree import Tree
from pipeline_pkg.grammar.base import ChartParser
from pipeline_pkg.grammar.guided import GuidedParser
from pipeline_pkg.grammar.kinds import ENSEMBLE
from pipeline_pkg.grammar.storage import load_parser, save_parser


class GrammarEnsemble(GuidedParser):
    def __init__(self, members: Sequence[ChartParser], parsing: Parsing) -> None:
        first = members[0]
        super().__init__(replace(first.experiment, parsing=parsing), first.vocabulary, first.seed)
        self.members: Any = nn.ModuleList(members)
        self.files, self.language = first.files, first.language
        self.guide, self.limit = getattr(first, "guide", None), first.limit

    @classmethod
    def load(cls, folder: Path, settings: dict[str, Any]) -> Self:
        members = [load_parser(folder / f"members/{index}") for index in range(settings["size"])]
        return cls(members, validate(Parsing, settings["parsing"], error=ValueError))

    def save(self, folder: Path) -> dict[str, Any]:
        for index, member in enumerate(self.members):
            save_parser(folder / f"members/{index}", member)
        parsing = asdict(self.experiment.parsing)
        return {"kind": ENSEMBLE, "seed": self.seed, "size": len(self.members), "parsing": parsing}

    def chart_bytes(self, length: int) -> int:
        return self.members[0].chart_bytes(length)

    def marginals(self, sentences: Sequence[Sentence], priors: bool) -> Posteriors:
        each = [member.marginals(sentences, priors) for member in self.members]
        return Posteriors._make(torch.stack(parts).mean(0) for parts in zip(*each, strict=True))

    def best_derivations(self, sentences: Sequence[Sentence], priors: bool) -> list[Tree]:
        raise InputError("An ensemble has no single best derivation. Decode with joint or mbr.")
