"""Signs that C is a kind of D when no individual is said to be both.

Every sign is read as if C had no known superclass, so that a stated link looks like a missing
one and can serve as a training sample.
"""

from functools import cached_property

import numpy as np
import pandas as pd

from workbench.axioms.counting.graph import Graph
from workbench.axioms.counting.pairs import class_pairs
from workbench.axioms.counting.search import Search, candidates
from workbench.axioms.patterns.name_hints import FULLY, named_subclasses
from workbench.axioms.tuning import TUNING
from workbench.core.sparse import (
    Matrix,
    Numbers,
    entries,
    off_diagonal,
    ones,
    ratio,
    values_at,
    widths,
)

_ROWS_A_BLOCK = 1000
SIGNS = [
    "hint",
    *dict(TUNING.subclass_signs),
    *("together", "together_back", "stated_ratio", "size", "stated_size", "other_subclasses"),
]
"""The columns that a classifier sees. ``hint`` is the score that the signs alone give."""


class SubclassSigns:
    """Each sign is a class-by-class matrix with values from 0 to 1."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._named = named_subclasses(graph)

    def extend(self, search: Search, found: pd.DataFrame) -> pd.DataFrame:
        """The counted candidates and the pairs that only a sign suggests, with their signs."""
        graph, sizes = self.graph, self.graph.class_sizes
        c, d, _ = entries(self._named + self._implied + self._alike + self._siblings)
        wanted = (c != d) & search.passes(sizes[c]) & graph.is_representative[d]
        hinted = candidates(class_pairs(graph, c[wanted], d[wanted])).assign(hinted=True)
        table = pd.concat([hinted, found.assign(hinted=False)]).drop_duplicates(["a", "b"])
        return table.assign(**self._signs(table.a.to_numpy(), table.b.to_numpy()))

    def _signs(self, c: Numbers, d: Numbers) -> dict[str, Numbers]:
        graph, sizes = self.graph, self.graph.class_sizes
        linked = values_at(graph.above, c, d)
        own = graph.stated.sum(axis=0)
        below = ones(graph.above).sum(axis=0)
        signs = {
            "head_word": values_at(self._named, c, d) == FULLY,
            "named": values_at(self._named, c, d) > 0,
            "implied": values_at(self._implied, c, d),
            "siblings": values_at(self._siblings, c, d),
            "alike": values_at(self._alike, c, d),
        }
        doubt = np.prod(
            [1 - weight * signs[name] for name, weight in TUNING.subclass_signs], axis=0
        )
        return signs | {
            "hint": (1 - doubt) * (1 - self._spelled_out[c]),
            "together": ratio(values_at(graph.stated_overlaps, c, d), sizes[c]),
            "together_back": ratio(values_at(graph.stated.T.tocsr() @ graph.stated, c, d), own[d]),
            "stated_ratio": np.log((own[d] + 1) / (own[c] + 1)).clip(-1, 1),
            "size": np.log1p(sizes[c]),
            "stated_size": np.log1p(own[d]),
            "other_subclasses": np.log1p(np.maximum(below[d] - 1 - linked * below[c], 0)),
        }

    @cached_property
    def _spelled_out(self) -> Numbers:
        """For each class, how far its members list further types. Where they do, a lack tells."""
        graph = self.graph
        several = widths(graph.stated) > 1
        usual = ratio(several.sum(), graph.typed.sum())
        shown = (graph.members @ several.astype(np.int32) + usual) / (graph.class_sizes + 1)
        return np.minimum(1.5 * shown, 1)

    @cached_property
    def _implied(self) -> Matrix:
        """Of the uses that C's members make of a stated domain or range, the share that says D."""
        graph = self.graph
        c, d, uses = entries(graph.end_types.T.tocsr() @ graph.declared_ends)
        outside = values_at(graph.above, d, c) == 0
        c, d, uses = c[outside], d[outside], uses[outside]
        strength = uses / (np.bincount(c, uses)[c] + 1)
        strength *= np.minimum(uses / graph.class_sizes[c], 1) ** 0.5
        kept = strength > 0.1
        return Matrix((strength[kept], (c[kept], d[kept])), graph.above.shape)

    @cached_property
    def _alike(self) -> Matrix:
        """The few classes outside C whose stated members use properties most as C's do."""
        graph = self.graph
        stated_usage = (graph.ends @ graph.stated).T.tocsr()
        rarity = np.log(1 + len(graph.classes) / (1 + ones(stated_usage).sum(axis=0)))
        rows, columns = np.flatnonzero(graph.class_sizes), np.flatnonzero(widths(stated_usage))
        others = _directions(stated_usage[columns], rarity)
        usage, below = graph.end_types.T.tocsr(), graph.above.T.tocsr()[:, columns]
        alike = Matrix(graph.above.shape)
        for start in range(0, len(rows) if len(columns) else 0, _ROWS_A_BLOCK):
            block = rows[start : start + _ROWS_A_BLOCK]
            cosines = _directions(usage[block], rarity) @ others.T
            cosines[below[block].nonzero()] = 0
            nearest = np.argpartition(-cosines, min(TUNING.neighbours, len(columns)) - 1)
            nearest = nearest[:, : TUNING.neighbours]
            values = np.take_along_axis(cosines, nearest, 1).ravel()
            places = np.repeat(block, nearest.shape[1]), columns[nearest.ravel()]
            alike += Matrix(
                (np.where(values > TUNING.least_likeness, values**2, 0), places), alike.shape
            )
        return alike

    @cached_property
    def _siblings(self) -> Matrix:
        """The weight of the classes like C that are known to lie under D."""
        votes = self._alike @ off_diagonal(self.graph.above)
        return Matrix(votes.multiply(1 / (self._alike.sum(axis=1)[:, None] + 0.5)))


def _directions(usage: Matrix, rarity: Numbers) -> Numbers:
    weighted = (np.sqrt(usage.toarray(), dtype=np.float32) * rarity).astype(np.float32)
    return weighted / np.maximum(np.linalg.norm(weighted, axis=1, keepdims=True), 1e-9)
