"""How well a set of parents explains a column of complete cases.

The score is the marginal likelihood of the column, with rows drawn from a Dirichlet distribution.
No one prior suits every table: a sparse one finds logical rules, and one that keeps the rows near
the column's own frequencies finds weak effects and spares columns of many states. So each family
is scored under several, BDeu's among them, and takes their mean.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import uint64
from numpy.typing import NDArray
from scipy.special import gammaln

from workbench.bayes.inference.engine.evidence_batch import Codes
from workbench.bayes.inference.engine.flat_network import ZERO, Ints, starts
from workbench.bayes.model.network import Floats
from workbench.bayes.structure.discovery.tuning import TUNING
from workbench.core.kernels import kernel


class _Columns(NamedTuple):
    """``codes`` has a row for each column, in which state 0 is the commonest.

    Counting visits only the cases with another state: ``rare_cases`` lists them column by column
    from ``rare_start``, and ``rare_codes`` has their states.
    """

    codes: NDArray[np.uint32]
    sizes: Ints
    rare_start: Ints
    rare_cases: NDArray[np.uint32]
    rare_codes: NDArray[np.uint32]


class Scorer:
    """``codes`` has a row of states for each column, and ``sizes`` says how many each can have."""

    def __init__(self, codes: Codes, sizes: Ints) -> None:
        ranked, self._priors = np.empty(codes.shape, np.uint32), []
        for column, size in enumerate(sizes.tolist()):
            counts = np.bincount(codes[column], minlength=size)
            order = np.argsort(-counts, kind="stable")
            ranked[column] = np.argsort(order)[codes[column]]
            self._priors.append(_priors(counts[order]))
        owners, cases = np.nonzero(ranked)
        rare = starts(np.bincount(owners, minlength=len(sizes)))
        self._columns = _Columns(
            ranked, sizes, rare, cases.astype(np.uint32), ranked[owners, cases]
        )

    @property
    def table(self) -> tuple[NDArray[np.uint32], Ints]:
        """The codes, with the commoner states first, and the sizes."""
        return self._columns.codes, self._columns.sizes

    def scores(self, child: int, parents: Sequence[int], others: Sequence[int]) -> list[float]:
        """The score with each of the ``others`` as one more parent, and last with none of them."""
        given = np.array(parents, np.int64), np.array(others, np.int64)
        most = TUNING.most_table_cells
        return _scores(self._columns, child, *given, *self._priors[child], most).tolist()


def _priors(counts: Ints) -> tuple[Floats, Floats]:
    """Each prior's cases by state, and what it pays for having looked at these ``counts``."""
    total, size = counts.sum(), len(counts)
    shares = (counts + 0.5) / (total + size / 2)
    blind = (gammaln(counts + 0.5) - gammaln(0.5)).sum()
    cost = blind + gammaln(size / 2) - gammaln(total + size / 2) - counts @ np.log(shares)
    even, centred = TUNING.even_cells, TUNING.centred_rows
    cases = [np.full(size, each) for each in even] + [shares * each for each in centred]
    return np.array(cases), np.array([0.0] * len(even) + [cost] * len(centred))


@kernel
def _scores(
    columns: _Columns,
    child: int,
    parents: Ints,
    others: Ints,
    priors: Floats,
    costs: Floats,
    most: int,
) -> Floats:
    codes, sizes = columns.codes, columns.sizes
    cells, size, found = codes[child].copy(), sizes[child], np.zeros(len(others) + 1)
    for parent in parents:
        if size * sizes[parent] > most:  # Only required parents make so large a table.
            return found
        step, own = np.uint32(size), codes[parent]
        for case in range(len(cells)):
            cells[case] += step * own[case]
        size *= sizes[parent]
    base = np.zeros(size, np.int32)
    for cell in cells:
        base[cell] += 1
    found[-1] = _family(base, priors, costs)
    for place, other in enumerate(others):
        if size * sizes[other] > most:
            found[place] = -np.inf
            continue
        counts = np.zeros(size * sizes[other], np.int32)
        for i in range(uint64(columns.rare_start[other]), uint64(columns.rare_start[other + 1])):
            counts[columns.rare_codes[i] * uint64(size) + cells[columns.rare_cases[i]]] += 1
        for cell in range(size):
            counts[cell] = base[cell]
            for state in range(1, sizes[other]):
                counts[cell] -= counts[state * size + cell]
        found[place] = _family(counts, priors, costs)
    return found


@kernel
def _family(counts: NDArray[np.int32], priors: Floats, costs: Floats) -> float:
    """The logarithm of the mean likelihood under the priors, and under BDeu's of one case."""
    kinds, size = priors.shape
    rows = np.zeros(len(counts) // size, np.int32)
    for row in range(len(rows)):
        for cell in range(row * size, (row + 1) * size):
            rows[row] += counts[cell]
    mean = -np.inf
    for kind in range(kinds + 1):
        score, whole = costs[kind] if kind < kinds else 0.0, 0.0
        for state in range(size):
            prior = priors[kind, state] if kind < kinds else 1 / len(counts)
            score, whole = score + _rises(prior, counts, state, size), whole + prior
        score -= _rises(whole, rows, ZERO, ZERO + 1) + math.log(kinds + 1)
        mean = np.logaddexp(mean, score)
    return mean


@kernel
def _rises(prior: float, counts: NDArray[np.int32], first: int, step: int) -> float:
    """The sum of log Γ(prior + n) − log Γ(prior), over every so many counts.

    A short product, or else Stirling's series, is several times as quick as ``lgamma``.
    """
    total, product, large = 0.0, 1.0, 0
    for place in range(first, len(counts), step):
        if counts[place] > 8:
            x = prior + counts[place]
            total += (x - 0.5) * math.log(x) - x + 1 / (12 * x)
            large += 1
        elif counts[place]:
            for case in range(counts[place]):
                product *= prior + case
            if not 1e-200 < product < 1e200:
                total, product = total + math.log(product), 1.0
    return total + math.log(product) + large * (math.log(2 * math.pi) / 2 - math.lgamma(prior))
