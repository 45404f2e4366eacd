"""Further parents for a classifier's columns, where they help to predict the target.

A tree links the columns that depend on each other. That is another matter from the columns whose
meaning for the target depends on each other, as a hormone's level does on taking that hormone.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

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


def with_interactions(
    given: Parents, columns: Sequence[Floats], classes: Codes, allows: Callable[[int, int], bool]
) -> Parents:
    """The parents with those added that pay, and with the columns that turn out to matter."""
    parents, sizes, width = dict(given), [column.shape[1] for column in columns], classes.max() + 1
    left = Residuals(np.array([*map(state_codes, columns)]), sizes, classes)
    most_cells = _tree_cells(parents, sizes, width) + TUNING.added_cells

    def options(child: int) -> list[int]:
        own = parents.get(child, ())
        cells = width * math.prod(sizes[member] for member in (child, *own))
        if len(own) + 1 >= TUNING.most_parents:
            return []
        return [
            other
            for other, size in enumerate(sizes)
            if other != child
            and other not in own
            and cells * size <= TUNING.most_table_cells
            and allows(other, child)
        ]

    for child in parents:
        left.include((child,))
    left.refit(2)
    for child, own in parents.items():
        left.include((child, *own))
    left.refit(3)
    for _ in range(TUNING.parent_rounds):
        before, offers = dict(parents), []
        for child in range(len(sizes)):
            if child not in parents:
                offers.append((left.gains((), [child])[0] + 1, child, ()))
            if others := options(child):
                gains = left.gains((child, *parents.get(child, ())), others)
                offers += [(gains[i], child, (others[i],)) for i in np.argsort(-gains)[:2]]
        for gain, child, added in sorted(offers, reverse=True):
            if gain <= TUNING.parent_margin:
                break
            own = parents.get(child, ())
            if child in parents and not added:
                continue
            if added and (added[0] not in options(child) or _is_above(parents, child, added[0])):
                continue
            family = (child, *own, *added)
            trial = {**parents, child: family[1:]}
            if left.gains(family[:-1], family[-1:])[0] + (not added) > TUNING.parent_margin and _tree_cells(trial, sizes, width) <= most_cells:
                parents = trial
                for _ in range(4):
                    left.include(family)
        if parents == before:
            break
        left.refit(2)
    return parents


def _is_above(parents: Parents, upper: int, lower: int) -> bool:
    waiting, seen = [lower], {lower}
    while waiting:
        fresh = set(parents.get(waiting.pop(), ())) - seen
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
