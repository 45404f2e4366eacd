"""Sparse matrices and lists of pairs: making them, reading them and handing them to kernels."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from workbench.core.progress import heed

Matrix: TypeAlias = sparse.csr_array
Numbers = NDArray[Any]
Ints = NDArray[np.integer[Any]]
Indices = NDArray[np.int32]
Floats = NDArray[np.float64]
Floats32 = NDArray[np.float32]
Mask = NDArray[np.bool_]
Place = int | np.integer

_CELLS_AT_ONCE, _STEPS_A_VISIT = 2**22, 2


class Lists(NamedTuple):
    """The rows of a sparse matrix: row ``i`` holds ``items[starts[i]:starts[i + 1]]``."""

    starts: Indices
    items: Indices


def lists(matrix: sparse.sparray) -> Lists:
    """A matrix in the one pair of types for which the kernels are compiled."""
    rows = matrix.tocsr()
    return Lists(np.asarray(rows.indptr, np.int32), np.asarray(rows.indices, np.int32))


def from_cells(rows: Any, columns: Any, shape: tuple[int, int]) -> Matrix:
    """The boolean matrix that is true at the given cells."""
    cells = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return Matrix((np.ones(len(cells[0]), bool), cells), shape=shape)


def tally(rows: Numbers, columns: Numbers, shape: tuple[int, int]) -> Matrix:
    """How often each (row, column) pair occurs."""
    places = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    return Matrix((np.ones(len(rows), np.int32), places), shape=shape)


def from_values(
    rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int], values: Any = 1
) -> Matrix:
    """A matrix with the given cells. A cell that is given twice keeps its greater value."""
    keys = np.asarray(rows, np.int64) * shape[1] + np.asarray(columns, np.int64)
    data = np.broadcast_to(np.asarray(values, np.float32), keys.shape)
    kept = best_of_each(keys, data)
    return Matrix((data[kept], np.divmod(keys[kept], max(shape[1], 1))), shape=shape)


def bags(
    sides: Iterable[Iterable[tuple[int, Hashable]]], heights: Iterable[int]
) -> tuple[Matrix, Matrix, dict[Any, int]]:
    """Two sides' (row, feature) pairs as matrices with shared columns; each feature's column."""
    index: dict[Any, int] = {}
    cells = []
    for side in map(list, sides):
        columns = [index.setdefault(item, len(index)) for _, item in side]
        cells.append(([row for row, _ in side], columns))
    left, right = (
        from_values(*held, (height, len(index)))
        for held, height in zip(cells, heights, strict=True)
    )
    return left, right, index


def positions(members: Indices, ids: Indices) -> Indices:
    """Where each id stands in the ascending ``members``, or -1."""
    places = np.full(max(members.max(initial=0), ids.max(initial=0)) + 2, -1, np.int32)
    places[members] = np.arange(len(members))
    return places[ids]


def incidence(rows: Indices, columns: Indices, pairs: tuple[Indices, Indices]) -> Matrix:
    """A boolean matrix over two ascending id lists, true at those pairs that fall inside it."""
    i, j = positions(rows, pairs[0]), positions(columns, pairs[1])
    inside = (i >= 0) & (j >= 0)
    cells = np.ones(inside.sum(), bool), (i[inside], j[inside])
    return Matrix(cells, shape=(len(rows), len(columns)))


def ones(matrix: Any) -> Matrix:
    """One wherever the matrix is not zero, with sorted rows: products of these count."""
    counting = Matrix(matrix != 0, dtype=np.int32)
    counting.sort_indices()
    return counting


def off_diagonal(matrix: Matrix) -> Matrix:
    """One wherever a square matrix is not zero, except on the diagonal."""
    rows, columns, _ = entries(matrix)
    return tally(rows[rows != columns], columns[rows != columns], matrix.shape)


def scaled(table: Matrix, rows: Any = 1, columns: Any = 1) -> Matrix:
    """Multiply each row and each column by a factor."""
    table = Matrix(table, dtype=np.float32, copy=True)
    table.data *= np.repeat(np.broadcast_to(rows, table.shape[0]), np.diff(table.indptr))
    table.data *= np.broadcast_to(columns, table.shape[1])[table.indices]
    return table


def transitive_closure(links: Matrix) -> Matrix:
    """All pairs joined by a path of one link or more.

    Squaring is quickest while paths are short. On long ones its work grows with the cube of their
    length, and a search from each row takes over.
    """
    found, size = links, links.shape[0]
    while widths(found)[found.indices].sum() <= _STEPS_A_VISIT * size * (size + links.nnz):
        if (longer := found + found @ found).nnz == found.nnz:
            return found
        found = longer
    from scipy.sparse.csgraph import dijkstra

    links, blocks = links != 0, np.array_split(np.arange(size), size * size // _CELLS_AT_ONCE + 1)
    reached = [Matrix(dijkstra(links, indices=rows, unweighted=True) < np.inf) for rows in blocks]
    return (links @ sparse.vstack(reached, "csr")).sorted_indices()


def entries(matrix: Matrix) -> tuple[Numbers, Numbers, Numbers]:
    """Rows, columns and values."""
    listed = matrix.tocoo()
    return listed.row, listed.col, listed.data


def row(matrix: Matrix, number: int) -> Numbers:
    """The columns that one row fills."""
    return matrix.indices[matrix.indptr[number] : matrix.indptr[number + 1]]


def widths(matrix: Matrix) -> Numbers:
    """How many columns each row fills."""
    return np.diff(matrix.indptr).astype(np.int64)


def column_counts(table: Matrix) -> Ints:
    """How many rows each column fills."""
    return np.bincount(table.indices, minlength=table.shape[1])


def greatest(table: Matrix) -> Floats:
    """The greatest value in each row, or 0."""
    cells, most = table.tocoo(), np.zeros(table.shape[0])
    np.maximum.at(most, cells.row, cells.data)
    return most


def values_at(matrix: sparse.sparray, rows: Any, columns: Any) -> Numbers:
    """The value at each (row, column) pair."""
    if len(rows) == 0:
        return np.zeros(0, matrix.dtype)
    return matrix.tocsr()[np.asarray(rows), np.asarray(columns)]


def row_products(left: Matrix, i: Ints, right: Matrix, j: Ints) -> Floats:
    """The dot product of ``left[i[k]]`` and ``right[j[k]]`` for each k."""
    products = np.zeros(len(i))
    cells = widths(left)[i].sum() + widths(right)[j].sum()
    step = len(i) // (cells // _CELLS_AT_ONCE + 1) + 1
    for start in range(0, len(i), step):
        heed()
        part = slice(start, start + step)
        products[part] = left[i[part]].multiply(right[j[part]]).sum(axis=1)
    return products


def ratio(part: Any, whole: Any) -> Numbers:
    """``part / whole``, and 0 where the whole is 0."""
    return np.asarray(part / np.where(whole > 0, whole, np.inf))


def best_of_each(keys: Ints, scores: np.ndarray, count: int = 1) -> Ints:
    """The places of the ``count`` best scores for each key, by ascending key."""
    order = np.lexsort((-scores, keys))
    ordered = keys[order]
    kept = np.ones(len(keys), bool)
    kept[count:] = ordered[count:] != ordered[:-count]
    return order[kept]


def best_rival(keys: Ints, scores: Floats) -> Floats:
    """For each item, the best score among the other items with its key, or 0."""
    leaders = best_of_each(keys, scores)
    best, second = np.zeros((2, keys.max(initial=0) + 1))
    best[keys[leaders]] = scores[leaders]
    np.maximum.at(second, np.delete(keys, leaders), np.delete(scores, leaders))
    rivals = best[keys]
    rivals[leaders] = second[keys[leaders]]
    return rivals


def join(left: Ints, right: Ints, most: float = np.inf) -> tuple[Ints, Ints]:
    """Every (i, j) with ``left[i] == right[j]``, but for keys that give over ``most`` pairs."""
    order, own = np.argsort(right, kind="stable"), np.sort(left)
    starts = right[order].searchsorted(left)
    counts = right[order].searchsorted(left, "right") - starts
    counts[counts * (own.searchsorted(left, "right") - own.searchsorted(left)) > most] = 0
    i = np.repeat(np.arange(len(left)), counts)
    return i, order[np.arange(len(i)) - np.repeat(counts.cumsum() - counts - starts, counts)]


def stacked(pairs: Iterable[tuple[Ints, Ints]]) -> tuple[Ints, Ints]:
    """Several lists of pairs as one."""
    first, second = np.concatenate([np.zeros((2, 0), int), *map(np.array, pairs)], axis=1)
    return first, second
