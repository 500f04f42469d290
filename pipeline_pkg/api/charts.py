"""The charts as distributions over trees, on a user's own tensors of log scores."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.settings import MAX_TOKENS, MAX_WORDS
from pipeline_pkg.charts import dmv, pcfg
from pipeline_pkg.charts.forest import FORBIDDEN, Derivation, Forest
from pipeline_pkg.charts.lexicalised import batched, native
from pipeline_pkg.charts.lexicalised.forest import LexicalisedForest
from pipeline_pkg.charts.lexicalised.scores import Grammar, Potentials
from pipeline_pkg.charts.lexicalised.viterbi import best_derivations

Lengths = Tensor | Sequence[int] | None
Tables = dict[str, Tensor]
# The axes that run over a sentence's words
_WORDS = ("word", "head", "first", "last")


class Marginals(NamedTuple):
    """Each part's probability, with zeros past a sentence's end. A chart may lack a kind."""

    root: Tensor | None = None  # [batch, word], or [batch, head, A]
    arc: Tensor | None = None  # [batch, head, word]
    span: Tensor | None = None  # [batch, first, last, A], or with the head in place of A


class Trees(ABC):
    """For each sentence of a batch, its trees in proportion to the exponent of their scores.

    A tree's score is the sum of its parts'. A part that scores -inf is forbidden.
    """

    # Each table's axes. One that the user leaves out is all zeros.
    _AXES: ClassVar[dict[str, str]]
    _LENGTHS: ClassVar[tuple[int, int]]
    # Those that may lack the batch's axis
    _SHARED: ClassVar[Sequence[str]] = ()
    # The tables whose gradients are the marginals
    _PARTS: ClassVar[Sequence[str]] = ("root", "arc")

    def __init__(self, lengths: Lengths, sizes: dict[str, int], **given: Tensor | None) -> None:
        tables = {name: table for name, table in given.items() if table is not None}
        for name, table in tables.items():
            _measure(name, table, self._axes(name, table), sizes)
        self._like, (least, most) = next(iter(tables.values())), self._LENGTHS
        n, batch = sizes["word"], sizes["batch"]
        self.lengths: list[int] = torch.as_tensor(
            [n] * batch if lengths is None else lengths
        ).tolist()
        if np.shape(self.lengths) != (batch,) or not batch:
            raise InputError(f"There are {batch} sentences. Give at least one, and a length each.")
        if not all(type(k) is int and least <= k <= min(n, most) for k in self.lengths):
            raise InputError(f"Each length must be a whole number from {least} to {min(n, most)}.")
        self._sizes, self._n = sizes | dict.fromkeys(_WORDS, n), n
        self._tables = {name: self._cleaned(name, table) for name, table in tables.items()}

    @cached_property
    def log_partition(self) -> Tensor:
        """[batch]. Its gradients are the expected counts of the parts."""
        total = self._total(self._tables, twice=False).to(self._like.dtype)
        return total.masked_fill(total < FORBIDDEN / 2, -torch.inf)

    @cached_property
    def marginals(self) -> Marginals:
        """Differentiable, by a slower chart, if any score asks for gradients."""
        return Marginals(**self._counts(self._filled(*self._PARTS), self._PARTS)[1])

    @cached_property
    def entropy(self) -> Tensor:
        """[batch], in nats. Differentiable as the marginals are."""
        tables = {name: self._for_each(name, table) for name, table in self._tables.items()}
        total, counts = self._counts(tables, list(tables))
        return (total - self._expected_score(tables, counts)).clamp(min=0).to(self._like.dtype)

    @cached_property
    def best(self) -> list[Derivation]:
        """Each sentence's best tree. One that has none gets the score -inf."""
        found = self._best()
        return [t if t.score > FORBIDDEN / 2 else Derivation(-np.inf, None, None) for t in found]

    def top(self, k: int) -> list[list[Derivation]]:
        """Return each sentence's k best trees in order, or all if it has fewer."""
        return [list(islice(forest.best_first(), k)) for forest in self._forests(best=True)]

    def sample(self, count: int = 1, seed: int | None = None) -> list[list[Derivation]]:
        """Draw some trees for each sentence. Without a seed, torch's generator gives one."""
        random = np.random.default_rng(int(torch.randint(2**62, ())) if seed is None else seed)
        return [list(islice(f.samples(random), count)) for f in self._forests(best=False)]

    @abstractmethod
    def _total(self, tables: Tables, twice: bool) -> Tensor:
        """Return the log partition, once or `twice` differentiable."""

    @abstractmethod
    def _forests(self, best: bool) -> Iterator[Forest]: ...

    def _best(self) -> list[Derivation]:
        return [forest.best() for forest in self._forests(best=True)]

    def _expected_score(self, tables: Tables, counts: Tables) -> Tensor:
        products = ((counts[name] * table).flatten(1).sum(1) for name, table in tables.items())
        return torch.stack(list(products)).sum(0)

    def _counts(self, tables: Tables, names: Sequence[str]) -> tuple[Tensor, Tables]:
        twice = torch.is_grad_enabled() and any(t.requires_grad for t in tables.values())
        with torch.inference_mode(False), torch.enable_grad():
            tables = {name: (t if twice else t.detach()).clone() for name, t in tables.items()}
            leaves = [tables[name].requires_grad_() for name in names]
            total = self._total(tables, twice)
            counts = torch.autograd.grad(
                total[total > FORBIDDEN / 2].sum(),
                leaves,
                create_graph=twice,
                materialize_grads=True,
            )
        return total if twice else total.detach(), dict(zip(names, counts, strict=True))

    def _axes(self, name: str, table: Tensor) -> list[str]:
        return self._AXES[name].split()[self._is_shared(name, table) :]

    def _is_shared(self, name: str, table: Tensor) -> bool:
        return name in self._SHARED and np.ndim(table) < len(self._AXES[name].split())

    def _cleaned(self, name: str, table: Tensor) -> Tensor:
        """Whatever stands past a sentence's end becomes 0."""
        axes, device = self._axes(name, table), table.device
        is_past = torch.arange(self._n) >= torch.tensor(self.lengths)[:, None]
        for axis in (at for at, size in enumerate(axes) if size in _WORDS and is_past.any()):
            shape = [size if at in (0, axis) else 1 for at, size in enumerate(table.shape)]
            table = table.masked_fill(is_past.view(shape).to(device), 0)
        if not table.detach().amax() < torch.inf:
            raise InputError(f"{name} has a score that is NaN or +inf. Forbid a part with -inf.")
        return table.clamp(min=FORBIDDEN)

    def _filled(self, *names: str) -> Tables:
        shapes = {name: [self._sizes[axis] for axis in self._AXES[name].split()] for name in names}
        return {name: self._like.new_zeros(shape) for name, shape in shapes.items()} | self._tables

    def _for_each(self, name: str, table: Tensor) -> Tensor:
        is_shared = self._is_shared(name, table)
        return table.expand(len(self.lengths), *table.shape) if is_shared else table


def _measure(name: str, table: Tensor, axes: list[str], sizes: dict[str, int]) -> None:
    """Check a table against the sizes that are known, and note the others."""
    if not isinstance(table, Tensor) or table.dtype not in (torch.float32, torch.float64):
        raise InputError(f"{name} must be a tensor of float32 or float64. Convert it.")
    keys = ["word" if axis in _WORDS else axis for axis in axes]
    expected = [sizes.setdefault(key, size) for key, size in zip(keys, table.shape, strict=False)]
    if table.ndim != len(axes) or list(table.shape) != expected:
        named = (f"{a}={sizes[k]}" if k in sizes else a for a, k in zip(axes, keys, strict=True))
        raise InputError(f"{name} has the shape {list(table.shape)}. Give [{', '.join(named)}].")


class DMV(Trees):
    """Projective dependency trees with one root, under the valence of Klein and Manning (2004).

    `decision` scores stopping (0) or going on (1), on a head's left (0) or right (1), before its
    first dependent there (0) or after it (1).
    """

    _AXES: ClassVar = {
        "root": "batch word",
        "arc": "batch head word",
        "decision": "batch head side valence choice",
    }
    _LENGTHS = 1, MAX_TOKENS

    def __init__(
        self, root: Tensor, arc: Tensor, decision: Tensor | None, lengths: Lengths = None
    ) -> None:
        sizes = {"side": 2, "valence": 2, "choice": 2}
        super().__init__(lengths, sizes, root=root, arc=arc, decision=decision)

    def _scores(self, tables: Tables) -> dmv.ValenceScores:
        return dmv.ValenceScores(**self._filled("decision") | tables)

    def _total(self, tables: Tables, twice: bool) -> Tensor:
        return (dmv.batched_total if twice else dmv.total)(self._scores(tables), self.lengths)

    def _best(self) -> list[Derivation]:
        return dmv.best_trees(self._scores(self._tables), self.lengths)

    def _forests(self, best: bool) -> Iterator[Forest]:
        for root, arc, decision in self._scores(self._tables).arrays(self.lengths):
            yield dmv.ValenceForest(root, arc, decision, best)


class Eisner(DMV):
    """Projective dependency trees with one root, scored arc by arc."""

    def __init__(self, root: Tensor, arc: Tensor, lengths: Lengths = None) -> None:
        super().__init__(root, arc, None, lengths)


class PCFG(Trees):
    """Binary trees over K symbols: first the nonterminals A, and then the preterminals T."""

    _AXES: ClassVar = {
        "emission": "batch word T",
        "root": "batch A",
        "rules": "batch A K K",
        "span": "batch first last A",
    }
    _LENGTHS, _SHARED, _PARTS = (2, MAX_TOKENS), ("root", "rules"), ("span",)

    def __init__(
        self, root: Tensor, rules: Tensor, emission: Tensor, lengths: Lengths = None
    ) -> None:
        super().__init__(lengths, {}, emission=emission, root=root, rules=rules)
        if self._sizes["K"] != self._sizes["A"] + self._sizes["T"]:
            raise InputError("The children in rules must be the nonterminals and the preterminals.")

    def _total(self, tables: Tables, twice: bool) -> Tensor:
        # In single precision, a symbol that is e^87 times less likely than another would be lost.
        tables = {name: table.double() for name, table in tables.items()}
        top, lengths = tables["rules"].detach().amax((-1, -2, -3), True), self._lengths()
        root, rules = self._for_each("root", tables["root"]), (tables["rules"] - top).exp()
        scores = pcfg.Rules(root, rules, None, tables["emission"])
        return pcfg.inside(scores, tables.get("span"), lengths) + top.flatten() * (lengths - 1)

    def _lengths(self) -> Tensor:
        return torch.tensor(self.lengths, device=self._like.device)

    def _forests(self, best: bool) -> Iterator[Forest]:
        tables = (self._for_each(name, self._tables[name]).detach() for name in ("root", "rules"))
        for root, rules, words, n in zip(
            *tables, self._tables["emission"], self.lengths, strict=True
        ):
            yield pcfg.PCFGForest(root, rules, words[:n].detach(), best)


class Lexicalised(Trees):
    """Binary trees in which each phrase has a head word, under the rules of Zhu et al. (2020).

    A[head] takes a head child B and, on its left (0) or right (1), a dependent C, which then emits
    its own head word. The rule scores `head_child`, plus the log softmax over C of the two logits.
    """

    _AXES: ClassVar = {
        "emission": "batch word K",
        "root": "batch head A",
        "head_child": "batch head A side K",
        "word_logits": "batch head side K K",
        "parent_logits": "batch A side K K",
        "arc": "batch head word",
        "span": "batch first last head",
    }
    _LENGTHS, _SHARED, _PARTS = (2, MAX_WORDS), ("parent_logits",), ("root", "arc", "span")

    def __init__(
        self,
        root: Tensor,
        emission: Tensor,
        head_child: Tensor,
        word_logits: Tensor,
        parent_logits: Tensor,
        lengths: Lengths = None,
        *,
        arc: Tensor | None = None,
        span: Tensor | None = None,
    ) -> None:
        rules = {
            "head_child": head_child,
            "word_logits": word_logits,
            "parent_logits": parent_logits,
        }
        super().__init__(
            lengths, {"side": 2}, emission=emission, root=root, **rules, arc=arc, span=span
        )
        if self._sizes["K"] <= self._sizes["A"]:
            raise InputError("K must count the nonterminals and at least one preterminal.")

    def _batches(self, tables: Tables) -> Iterator[tuple[list[int], Grammar, Potentials]]:
        """Yield sentences that have one length and the same `parent_logits`."""
        is_shared = self._is_shared("parent_logits", tables["parent_logits"])
        groups: dict[tuple[int, int], list[int]] = {}
        for row, n in enumerate(self.lengths):
            groups.setdefault((n, 0 if is_shared else row), []).append(row)
        for (n, row), rows in groups.items():
            cut = {
                name: table[(rows, *(slice(n if a in _WORDS else None) for a in axes[1:]))]
                for name, table in tables.items()
                for axes in [self._axes(name, table)]
                if name != "parent_logits"
            }
            words = torch.arange(len(rows) * n, device=self._like.device).view(-1, n)
            by_word = (cut[name].flatten(0, 1) for name in ("head_child", "word_logits"))
            by_parent = tables["parent_logits"] if is_shared else tables["parent_logits"][row]
            extra = {name: cut[name] for name in ("arc", "span") if name in cut}
            grammar = Grammar._make([cut["root"], cut["emission"], *by_word, by_parent, words])
            yield rows, grammar, Potentials.zeros(grammar.root)._replace(**extra)

    def _total(self, tables: Tables, twice: bool) -> Tensor:
        totals = self._like.new_zeros(len(self.lengths))
        for rows, grammar, potentials in self._batches(tables):
            if self._like.is_cpu and not twice:
                with suppress(native.TooSharpError):
                    totals[rows] = native.log_partition(grammar, potentials)
                    continue
            totals[rows] = batched.log_partition(grammar.double(), potentials.double()).to(totals)
        return totals

    def _expected_score(self, tables: Tables, counts: Tables) -> Tensor:
        """The logits' gradients leave out what the softmax over C takes away."""
        logs = (tables["word_logits"][:, :, None] + tables["parent_logits"][:, None]).log_softmax(
            -1
        )
        taken = (counts["head_child"] * (logs.exp() * logs).sum(-1)).flatten(1).sum(1)
        return super()._expected_score(tables, counts) + taken

    def _best(self) -> list[Derivation]:
        found: dict[int, Derivation] = {}
        for rows, grammar, potentials in self._batches(self._tables):
            found.update(zip(rows, best_derivations(grammar, potentials), strict=True))
        return [found[row] for row in sorted(found)]

    def _forests(self, best: bool) -> Iterator[Forest]:
        places = {
            row: (grammar, potentials, index)
            for rows, grammar, potentials in self._batches(self._tables)
            for index, row in enumerate(rows)
        }
        return (LexicalisedForest(*places[row], best) for row in sorted(places))
