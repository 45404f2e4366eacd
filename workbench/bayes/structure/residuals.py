"""What a classifier has still to explain, and which table would explain most of it.

The classifier here is a stand-in for the tuned network: a sum of one small table of log-odds for
each family, fitted by Newton's steps on each row's heaviest states. It is quick enough to try every
parent for every column.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from workbench.bayes.model.network import Floats
from workbench.bayes.structure.dependence import Codes
from workbench.bayes.structure.tuning import TUNING
from workbench.core.kernels import kernel

Family = tuple[int, ...]


class Residuals:
    """``codes`` has a row for each column, with -1 for a missing cell, which is no evidence."""

    def __init__(self, codes: Codes, sizes: Sequence[int], classes: Codes) -> None:
        self._codes, self._sizes, self._classes = codes, np.array(sizes), classes
        self._chances = np.tile(np.bincount(classes) / len(classes), (len(classes), 1))
        self._tables: dict[Family, tuple[Codes, Floats]] = {}
        self._alone: dict[int, float] = {}

    def include(self, family: Family, steps: int = 1) -> None:
        if family not in self._tables:
            cells, count = self._cells(family)
            self._tables[family] = cells, np.zeros((count, self._chances.shape[1]))
        self._alone.clear()
        for _ in range(steps):
            _step(*self._tables[family], self._classes, self._chances, TUNING.stand_in_ridge)

    def refit(self, sweeps: int) -> None:
        for family in [*self._tables] * sweeps:
            self.include(family)

    def gains(self, family: Family, others: Sequence[int], tries: Floats) -> Floats:
        """For each other column, the nats that a table with it as well would surely gain.

        The ridge leaves something for the family and for the column to gain apart. That is no
        reason to join them, so it is taken off. The more ``tries`` there are for each success, the
        more is allowed for chance.
        """
        gains, errors = self._found(family, others)
        if family:
            self._alone |= {o: self._found((), [o])[0, 0] for o in others if o not in self._alone}
            apart = self._found(family[:-1], family[-1:])[0, 0]
            gains = gains - max(apart, 0) - np.maximum([self._alone[o] for o in others], 0)
        doubt = np.maximum(TUNING.parent_errors, TUNING.errors_by_tries * np.log1p(tries))
        return gains - doubt * errors

    def _found(self, family: Family, others: Sequence[int]) -> Floats:
        cells, count = self._cells(family)
        places, ridge = np.array(others, np.intp), TUNING.stand_in_ridge
        return _gains(
            cells, count, self._codes, self._sizes, places, self._classes, self._chances, ridge
        )

    def _cells(self, family: Family) -> tuple[Codes, int]:
        cells = np.zeros(len(self._classes), np.intp)
        for member in family:
            own = self._codes[member]
            cells = np.where((cells < 0) | (own < 0), -1, cells * self._sizes[member] + own)
        return cells, math.prod(self._sizes[member] for member in family)


@kernel
def _step(cells: Codes, table: Floats, classes: Codes, chances: Floats, ridge: float) -> None:
    """Half of a Newton step on one table, which also updates each row's chances."""
    count, width = table.shape
    slopes, curves = np.zeros((count, width)), np.zeros((count, width))
    for row in range(len(cells)):
        cell = cells[row]
        if cell >= 0:
            slopes[cell, classes[row]] += 1
            for k in range(width):
                slopes[cell, k] -= chances[row, k]
                curves[cell, k] += chances[row, k] * (1 - chances[row, k])
    for entry in range(count):
        for k in range(width):
            change = (slopes[entry, k] - ridge * table[entry, k]) / (curves[entry, k] + ridge)
            change = min(max(change / 2, -1.0), 1.0)
            table[entry, k] += change
            slopes[entry, k] = math.exp(change)
    for row in range(len(cells)):
        cell = cells[row]
        if cell >= 0:
            total = 0.0
            for k in range(width):
                chances[row, k] *= slopes[cell, k]
                total += chances[row, k]
            for k in range(width):
                chances[row, k] /= total


@kernel
def _gains(
    cells: Codes,
    count: int,
    codes: Codes,
    sizes: Codes,
    others: Codes,
    classes: Codes,
    chances: Floats,
    ridge: float,
) -> Floats:
    """Each gain with its standard error. A row's own residual is left out of its cell's step."""
    width, found = chances.shape[1], np.zeros((2, len(others)))
    terms = np.empty((len(cells), 3 * width))
    for row in range(len(cells)):
        for k in range(width):
            miss = (classes[row] == k) - chances[row, k]
            terms[row, 3 * k], terms[row, 3 * k + 1] = miss, miss * miss
            terms[row, 3 * k + 2] = chances[row, k] * (1 - chances[row, k])
    for i in range(len(others)):
        size, own = sizes[others[i]], codes[others[i]]
        sums = np.zeros((count * size, 3 * width))
        for row in range(len(cells)):
            if cells[row] >= 0 and own[row] >= 0:
                cell = cells[row] * size + own[row]
                for k in range(3 * width):
                    sums[cell, k] += terms[row, k]
        for cell in range(len(sums)):
            for k in range(0, 3 * width, 3):
                scale = 2 * (sums[cell, k + 2] + ridge)
                found[0, i] += (sums[cell, k] ** 2 - sums[cell, k + 1]) / scale
                found[1, i] += 2 * (sums[cell, k + 1] / scale) ** 2
        found[1, i] = math.sqrt(found[1, i])
    return found
