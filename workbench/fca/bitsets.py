"""Sets as rows of 64-bit words."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray
from scipy import sparse

from workbench.core.kernels import kernel
from workbench.core.sparse import Lists, Mask, lists

Bits = NDArray[np.uint64]
ONE = np.uint64(1)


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
def _pack(rows: Lists, words: int) -> Bits:
    bits = np.zeros((len(rows.starts) - 1, words), np.uint64)
    for row in range(len(bits)):
        for item in rows.items[rows.starts[row] : rows.starts[row + 1]]:
            bits[row, item >> 6] |= bit(item)
    return bits
