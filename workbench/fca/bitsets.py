"""Sets as rows of 64-bit words, and sparse matrices as the arrays that kernels take."""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray
from scipy import sparse

from workbench.core.kernels import kernel

Bits = NDArray[np.uint64]
Indices = NDArray[np.int32]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float32]
Place = int | np.integer

ONE = np.uint64(1)


class Lists(NamedTuple):
    """The rows of a sparse matrix: row ``i`` holds ``items[starts[i]:starts[i + 1]]``."""

    starts: Indices
    items: Indices


def lists(matrix: sparse.sparray) -> Lists:
    rows = matrix.tocsr()
    return Lists(np.asarray(rows.indptr, np.int32), np.asarray(rows.indices, np.int32))


def from_cells(rows: Any, columns: Any, shape: tuple[int, int]) -> sparse.csr_array:
    """The boolean matrix that is true at the given cells."""
    cells = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return sparse.csr_array((np.ones(len(cells[0]), bool), cells), shape=shape)


def values_at(matrix: sparse.sparray, rows: Indices, columns: Indices) -> NDArray[Any]:
    """The values of some cells."""
    matrix = matrix.tocsr()
    cells = (np.array(places, np.int32) for places in (rows, columns))
    return np.append(matrix.data, matrix.dtype.type(0))[_find(lists(matrix), *cells)]


def meet(left: sparse.sparray, rows: Indices, right: sparse.sparray, others: Indices) -> Mask:
    """For each pair, whether that row of ``left`` and that row of ``right`` share a column."""
    pairs = (np.array(places, np.int32) for places in (rows, others))
    return _meet(lists(left.tocsr().sorted_indices()), lists(right), *pairs)


def pack(matrix: sparse.sparray) -> Bits:
    """A bitset for each row."""
    return _pack(lists(matrix), matrix.shape[1] // 64 + 1)


def unpack(bits: Bits, size: int) -> Mask:
    """The booleans of one bitset, or of each row of bitsets."""
    return np.unpackbits(bits.view(np.uint8), axis=-1, count=size, bitorder="little").view(bool)


def _count_bits(typing_context: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, _, words: builder.ctpop(words[0])


popcount: Any = intrinsic(_count_bits)
"""The number of bits set in a word, by the processor's instruction. For kernels only."""


@kernel
def lowest(word: np.uint64) -> int:
    """The place of a word's lowest set bit."""
    return popcount(~word & (word - ONE))


@kernel
def bit(place: int) -> np.uint64:
    """The mask of a place within its word, which is word ``place >> 6``."""
    return ONE << np.uint64(place & 63)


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


@kernel
def _pack(rows: Lists, words: int) -> Bits:
    bits = np.zeros((len(rows.starts) - 1, words), np.uint64)
    for row in range(len(bits)):
        for item in rows.items[rows.starts[row] : rows.starts[row + 1]]:
            bits[row, item >> 6] |= bit(item)
    return bits
