"""Compiled look-ups in sparse matrices. They stand apart because numba is slow to import."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from workbench.core.kernels import kernel
from workbench.core.sparse import Indices, Lists, Mask, Numbers, Place, lists


def many_values_at(matrix: sparse.sparray, rows: ArrayLike, columns: ArrayLike) -> Numbers:
    """The value at each (row, column) pair, reading each row once however many pairs it has."""
    matrix = matrix.tocsr()
    places = _find(lists(matrix), np.array(rows, np.int32), np.array(columns, np.int32))
    values, filled = np.zeros(len(places), matrix.dtype), places >= 0
    values[filled] = matrix.data[places[filled]]
    return values


def meet(left: sparse.sparray, rows: Indices, right: sparse.sparray, others: Indices) -> Mask:
    """For each pair, whether that row of ``left`` and that row of ``right`` share a column."""
    pairs = (np.array(places, np.int32) for places in (rows, others))
    return _meet(lists(left.tocsr().sorted_indices()), lists(right), *pairs)


@kernel
def has(sets: Lists, which: Place, member: Place) -> bool:
    """Whether a sorted list holds a member."""
    low, high = sets.starts[which], sets.starts[which + 1]
    while low < high:
        middle = (low + high) >> 1
        if sets.items[middle] < member:
            low = middle + 1
        else:
            high = middle
    return low < sets.starts[which + 1] and sets.items[low] == member


@kernel
def _find(sets: Lists, rows: Indices, columns: Indices) -> NDArray[np.intp]:
    """Where each cell stands among the items, which need not be sorted, or -1."""
    places, last, width = np.empty(len(rows), np.intp), np.full(len(sets.starts), -1), 0
    for cell in range(len(rows)):  # Chain the cells of each row together.
        places[cell], last[rows[cell]] = last[rows[cell]], cell
        width = max(width, columns[cell] + 1)
    found = np.full(width + 1, -1)
    for row in range(len(last)):
        cell = last[row]
        if cell >= 0:
            for item in range(sets.starts[row], sets.starts[row + 1]):
                found[min(sets.items[item], width)] = item
        while cell >= 0:
            item = found[columns[cell]]
            places[cell], cell = item if item >= sets.starts[row] else -1, places[cell]
    return places


@kernel
def _meet(left: Lists, right: Lists, rows: Indices, others: Indices) -> Mask:
    met = np.zeros(len(rows), np.bool_)
    for pair in range(len(rows)):
        for item in range(right.starts[others[pair]], right.starts[others[pair] + 1]):
            met[pair] = met[pair] or has(left, rows[pair], right.items[item])
    return met
