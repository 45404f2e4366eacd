"""Which objects resemble each other."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from workbench.core.kernels import kernel
from workbench.core.sparse import Floats32, Indices, Lists, Place, column_counts, lists
from workbench.core.threads import each

Keys = NDArray[np.uint64]

_LOOKS = 10_000_000
"""How many index entries a search for neighbours reads, over all objects."""
_FEWEST_LOOKS = 300
_ROWS_AT_ONCE = 100_000


def scrambled(numbers: NDArray[np.integer]) -> Keys:
    """For each number, another that looks random."""
    return pd.util.hash_array(numbers)


def in_fixed_columns(matrix: sparse.csr_array) -> sparse.csr_array:
    """The matrix with its columns in an order that depends only on which rows hold them."""
    keys = scrambled(np.arange(1, matrix.shape[0] + 1)) @ matrix
    return matrix[:, np.argsort(keys)]


def rarity(matrix: sparse.csr_array) -> Floats32:
    """A weight for each column that grows as fewer rows hold it."""
    return np.log1p(matrix.shape[0] / (column_counts(matrix) + 1)).astype(np.float32)


def nearest(
    matrix: sparse.csr_array, rows: Indices, count: int, weights: Floats32
) -> sparse.csr_array:
    """Object by object: the cosine of each of ``rows`` with its ``count`` nearest others.

    The rows ascend. On a large matrix only objects that share a row's rarest items are compared.
    """
    total = matrix.shape[0]
    order = np.argsort(column_counts(matrix), kind="stable")
    places, weights = np.argsort(order).astype(np.int32)[matrix.indices], weights[order]
    holders = sparse.csr_array((matrix.data, places, matrix.indptr), matrix.shape).tocsc()
    rare_first = holders.tocsr()
    looks = max(_FEWEST_LOOKS, _LOOKS // max(total, 1))
    lengths = np.sqrt(rare_first @ weights, dtype=np.float32)
    index = lists(rare_first), lists(holders.T), weights, lengths
    blocks = np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1)
    found_in = each(lambda some: _nearest(*index, some, count, looks), blocks, 1)
    others, cosines = map(np.concatenate, zip(*found_in, strict=True))
    found = cosines > 0
    starts = np.zeros(total + 1, np.int32)
    starts[rows + 1] = found.sum(axis=1)
    parts = cosines[found], others[found], starts.cumsum(dtype=np.int32)
    return sparse.csr_array(parts, shape=(total, total))


@kernel
def offer(items: Indices, values: Floats32, item: Place, value: float) -> None:
    """Put an item in the place of the smallest of a heap, which is its first."""
    at = 0
    while 2 * at + 1 < len(values):
        child = 2 * at + 1
        child += child + 1 < len(values) and values[child + 1] < values[child]
        if values[child] >= value:
            break
        items[at], values[at] = items[child], values[child]
        at = child
    items[at], values[at] = item, value


@kernel
def _nearest(
    sets: Lists,
    holders: Lists,
    weights: Floats32,
    lengths: Floats32,
    rows: Indices,
    count: int,
    looks: int,
) -> tuple[Indices, Floats32]:
    others = np.zeros((len(rows), count), np.int32)
    cosines = np.zeros((len(rows), count), np.float32)
    shared, touched = np.zeros(len(lengths), np.float32), np.empty(len(lengths) + 1, np.int32)
    own = np.zeros(len(weights), np.float32)
    pool, promise = np.zeros(2 * count, np.int32), np.zeros(2 * count, np.float32)
    for at, row in enumerate(rows):
        seen, left = 0, looks
        for item in sets.items[sets.starts[row] : sets.starts[row + 1]]:
            own[item] = weights[item]
            end = min(holders.starts[item + 1], holders.starts[item] + left)
            left -= end - holders.starts[item]
            for other in holders.items[holders.starts[item] : end]:
                touched[seen] = other
                seen += shared[other] == 0
                shared[other] += weights[item]
        shared[row] = 0
        for other in touched[:seen]:
            if shared[other] > promise[0] * lengths[other]:
                offer(pool, promise, other, shared[other] / lengths[other])
            shared[other] = 0
        for place, other in enumerate(pool):
            if promise[place] > 0:
                cosine = promise[place] = np.float32(0)
                for item in sets.items[sets.starts[other] : sets.starts[other + 1]]:
                    cosine += own[item]
                cosine /= lengths[row] * lengths[other]
                if cosine > cosines[at, 0]:
                    offer(others[at], cosines[at], other, cosine)
        for item in sets.items[sets.starts[row] : sets.starts[row + 1]]:
            own[item] = 0
    return others, cosines
