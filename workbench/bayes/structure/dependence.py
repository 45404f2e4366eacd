"""How much columns tell about each other, from the rows in which they are known.

A column is a matrix of weights, rows by states. A row sums to 1, or to 0 where the cell is missing.
"""

import math
from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from workbench.bayes.model.network import Floats
from workbench.bayes.structure.tuning import TUNING
from workbench.core.progress import heed

Codes = NDArray[np.intp]

_RULED_OUT = -1e12


def state_codes(weights: Floats) -> Codes:
    """Each row's heaviest state, or -1 where the cell is missing."""
    return np.where(weights @ np.ones(weights.shape[1]) > 0, weights.argmax(axis=1), -1)


def common_states(weights: Floats) -> NDArray[np.bool_]:
    """The states with a handful of cases, or else the two commonest. A slip of the pen has not."""
    cases = weights.sum(axis=0)
    return cases >= min(TUNING.handful, np.sort(cases)[-2:][0])


def variation(column: Floats, weights: Floats) -> float:
    """The degrees of freedom of a column whose rows have these weights. Fuzzy cells have fewer."""
    cases = weights @ column
    return max(float((weights @ column**2 / np.where(cases > 0, cases, 1)).sum()) - 1, 0)


def pair_information(columns: Sequence[Floats]) -> Floats:
    """The mutual information of each two columns, times the rows that have both."""
    heed()
    starts = np.cumsum([0, *(column.shape[1] for column in columns[:-1])])
    stacked = np.hstack(columns)
    pairs = stacked.T @ stacked
    margins = np.add.reduceat(pairs, starts, axis=1)
    totals = np.add.reduceat(margins, starts)
    joint = np.add.reduceat(np.add.reduceat(xlogy(pairs, pairs), starts), starts, axis=1)
    single = np.add.reduceat(xlogy(margins, margins), starts)
    return joint - single - single.T + xlogy(totals, totals)


class FamilyScore:
    """How much a column's BIC gains by having some others as parents; columns go by position.

    The mean gain over the rows that have the whole family stands for all rows that have the child,
    less an allowance for the rows that it could not see.
    """

    def __init__(self, columns: Collection[Floats]) -> None:
        self._codes = [state_codes(column) + 1 for column in columns]
        self._sizes = [column.shape[1] for column in columns]
        self._known = [np.count_nonzero(codes) for codes in self._codes]
        self._recent = lru_cache(8)(self._scaled)

    def gain(self, child: int, parents: Sequence[int]) -> float:
        if not parents:
            return 0.0
        family, all_rows = (child, *parents), self._known[child]
        if math.prod(self._sizes[member] for member in family) > all_rows:
            return _RULED_OUT
        shape = [self._sizes[member] + 1 for member in family]
        cells = self._recent(family[:-1], shape[-1]) + self._codes[family[-1]]
        table = np.bincount(cells, minlength=math.prod(shape)).reshape(shape)
        counts = table[(slice(1, None),) * len(shape)].reshape(shape[0] - 1, -1)
        own, rows, seen = counts.sum(axis=1, keepdims=True), int(counts.sum()), counts > 0
        if rows < counts.size:
            return _RULED_OUT
        cases = counts[seen]
        ratios = np.log(cases * rows / (own * counts.sum(axis=0))[seen])
        mean = cases @ ratios / rows
        error = math.sqrt(cases @ (ratios - mean) ** 2 / rows * (1 / rows - 1 / all_rows))
        penalty = (counts.shape[0] - 1) * (counts.shape[1] - 1) * math.log(rows) / 2 / rows
        return float(all_rows * (mean - penalty - TUNING.unseen_errors * error))

    def _scaled(self, members: tuple[int, ...], room: int) -> Codes:
        """Each row's cell in the members' cross table, with room for one more column."""
        cells = self._codes[members[0]]
        for member in members[1:]:
            cells = cells * (self._sizes[member] + 1) + self._codes[member]
        return cells * room
