"""Further parents for a classifier's columns, where they help to predict the target.

A tree links the columns that depend on each other. That is another matter from the columns whose
meaning for the target depends on each other, as a hormone's level does on taking that hormone.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence

import numpy as np

from workbench.bayes.inference.engine.evidence_batch import FIRST_ENTRY
from workbench.bayes.inference.engine.flat_network import Graph, starts
from workbench.bayes.inference.engine.planning import grow_tree
from workbench.bayes.model.network import Floats
from workbench.bayes.structure.dependence import Codes, state_codes
from workbench.bayes.structure.residuals import Residuals
from workbench.bayes.structure.tuning import TUNING

Parents = dict[int, tuple[int, ...]]
"""For each column that the target points to, its other parents."""


_LEAST_GAIN = 1.0
_OFFERS = 2


def with_interactions(
    given: Parents,
    columns: Sequence[Floats],
    prices: Sequence[float],
    classes: Codes,
    barred: Collection[tuple[int, int]],
) -> Parents:
    """The parents with those added that pay, and with the columns that turn out to matter.

    Columns come best first, and ``prices`` are the nats that their cuts gain by chance.
    ``barred`` holds the links, as (parent, child), that may not be made.
    """
    rows = np.linspace(0, len(classes) - 1, min(len(classes), TUNING.interaction_rows)).astype(int)
    search = _Search(given, [column[rows] for column in columns], prices, classes[rows], barred)
    for _ in range(TUNING.sweeps):
        if not sum(search.accept(child, parent) for _, child, parent in search.offers()):
            break
        search.left.refit(2)
    return search.parents


class _Search:
    """Forward selection. An offer of a column as its own parent asks only that it joins."""

    def __init__(
        self,
        given: Parents,
        columns: Sequence[Floats],
        prices: Sequence[float],
        classes: Codes,
        barred: Collection[tuple[int, int]],
    ) -> None:
        self.parents, self._barred, self._width = dict(given), barred, int(classes.max()) + 1
        self._sizes, self._prices = [column.shape[1] for column in columns], prices
        self._open = range(min(len(columns), TUNING.interacting_columns))
        self._most_cells = _tree_cells(given, self._sizes, self._width) + TUNING.added_cells
        self.left = Residuals(np.array([*map(state_codes, columns)]), self._sizes, classes)
        for child in given:
            self.left.include((child,))
        self.left.refit(2)
        for child, own in given.items():
            self.left.include((child, *own))
        self.left.refit(3)

    def offers(self) -> list[tuple[float, int, int]]:
        """Gain, child and parent, the best first."""
        found = []
        for child in self._open:
            if child not in self.parents:
                found.append((self._gain(child, child), child, child))
            if others := self._options(child):
                gains = self._gains(child, others)
                found += [(gains[i], child, others[i]) for i in np.argsort(-gains)[:_OFFERS]]
        return sorted((offer for offer in found if offer[0] > 0), reverse=True)

    def accept(self, child: int, parent: int) -> bool:
        """Take an offer, if it still pays and is possible after those that were taken before."""
        own = self.parents.get(child, ())
        if parent == child:
            trial = {child: (), **self.parents}
        elif parent in self._options(child) and not self._is_above(child, parent):
            trial = {parent: (), **self.parents, child: (*own, parent)}
        else:
            return False
        if (
            trial == self.parents
            or self._gain(child, parent) <= 0
            or _tree_cells(trial, self._sizes, self._width) > self._most_cells
        ):
            return False
        self.parents = trial
        self.left.include((child, *trial[child]), steps=4)
        return True

    def _gain(self, child: int, parent: int) -> float:
        if parent != child:
            return self._gains(child, [parent])[0]
        tries = np.array([max(len(self._open) - len(self.parents), 1.0)])
        return self.left.gains((), [child], tries)[0] - _LEAST_GAIN - self._entry(child)

    def _gains(self, child: int, others: Sequence[int]) -> Floats:
        """A pair competes with those of its kind, by whether its columns have joined already."""
        every, links = len(self._open), sum(map(len, self.parents.values()))
        joined = min(len(self.parents), every)
        rivals = [joined if column in self.parents else every for column in (child, *others)]
        tries = np.multiply(rivals[1:], rivals[0] / (1 + links))
        gains = self.left.gains((child, *self.parents.get(child, ())), others, tries)
        return gains - _LEAST_GAIN - self._entry(child) - [*map(self._entry, others)]

    def _entry(self, column: int) -> float:
        """What a column must gain to join: more for searched cuts, and if few others have."""
        if column in self.parents:
            return 0.0
        return self._prices[column] + math.log1p(len(self._open) / (1 + len(self.parents))) / 2

    def _options(self, child: int) -> list[int]:
        family = (child, *self.parents.get(child, ()))
        cells = self._width * math.prod(self._sizes[member] for member in family)
        return [
            other
            for other in (self._open if len(family) < TUNING.most_parents else ())
            if other not in family
            and cells * self._sizes[other] <= TUNING.most_table_cells
            and (other, child) not in self._barred
        ]

    def _is_above(self, upper: int, lower: int) -> bool:
        waiting, seen = [lower], {lower}
        while waiting:
            fresh = set(self.parents.get(waiting.pop(), ())) - seen
            waiting, seen = [*waiting, *fresh], seen | fresh
        return upper in seen


def _tree_cells(parents: Parents, sizes: Sequence[int], width: int) -> float:
    """The size of the junction tree, with the target as the last node."""
    target, states = len(sizes), np.array([*sizes, width], np.int64)
    families = [[target, *parents[i], i] if i in parents else [i] for i in range(target + 1)]
    graph = Graph(
        states,
        starts([len(family) for family in families]),
        np.concatenate(families, dtype=np.int64),
        starts([int(states[family].prod()) for family in families]),
    )
    every = np.ones(target + 1, bool)
    return grow_tree(graph, np.full(target + 1, FIRST_ENTRY), every, every, 1.0).cells
