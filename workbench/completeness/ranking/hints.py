"""Arithmetic on many small matrices of hints, where SciPy's cost for each call would dominate."""

import numpy as np
from scipy import sparse

from workbench.core.kernels import kernel
from workbench.core.progress import heed
from workbench.core.sparse import Floats32, Indices, Lists, lists

_Parts = tuple[Indices, Indices, Floats32]


def halved_sum(matrices: list[sparse.csr_array]) -> sparse.csr_array:
    """Half the sum of some matrices of one shape, with unsorted rows."""
    heed()
    shape = matrices[0].shape
    total = _parts(matrices[0])
    for matrix in matrices[1:]:
        if matrix.nnz:
            total = _added(*total, *_parts(matrix), shape[1])
    return sparse.csr_array((total[2] / 2, total[1], total[0]), shape)


def row_maxima(matrix: sparse.csr_array) -> Floats32:
    """The largest value in each row, or 0."""
    return _row_maxima(lists(matrix), np.asarray(matrix.data, np.float32))


def _parts(matrix: sparse.csr_array) -> _Parts:
    return *lists(matrix), np.asarray(matrix.data, np.float32)


@kernel
def _added(
    starts: Indices,
    items: Indices,
    values: Floats32,
    other_starts: Indices,
    others: Indices,
    amounts: Floats32,
    width: int,
) -> _Parts:
    size = len(items) + len(others)
    ends, columns, sums = (
        np.zeros_like(starts),
        np.empty(size, np.int32),
        np.empty(size, np.float32),
    )
    places, at = np.full(width, -1), 0
    for row in range(len(starts) - 1):
        for item in range(starts[row], starts[row + 1]):
            columns[at], sums[at], places[items[item]] = items[item], values[item], at
            at += 1
        for item in range(other_starts[row], other_starts[row + 1]):
            if places[others[item]] >= ends[row]:
                sums[places[others[item]]] += amounts[item]
            else:
                columns[at], sums[at] = others[item], amounts[item]
                at += 1
        ends[row + 1] = at
    return ends, columns[:at], sums[:at]


@kernel
def _row_maxima(rows: Lists, values: Floats32) -> Floats32:
    maxima = np.zeros(len(rows.starts) - 1, np.float32)
    for row in range(len(maxima)):
        for item in range(rows.starts[row], rows.starts[row + 1]):
            maxima[row] = max(maxima[row], values[item])
    return maxima
