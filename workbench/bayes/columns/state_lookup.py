"""Recognise a column of text that holds nothing but a node's states, straight from its bytes.

This is the common case, and several times quicker than hashing every cell.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numba import types
from numpy import uint64
from numpy.typing import NDArray

from workbench.bayes.inference.engine.evidence_batch import MISSING, Codes
from workbench.bayes.inference.engine.flat_network import Ints, starts
from workbench.bayes.inference.engine.vector_lanes import intrinsic
from workbench.core.kernels import kernel

Bytes = NDArray[np.uint8]

_MOST_TEXTS = 64
_MIX = np.uint64(0x9E3779B97F4A7C15)
_NO_BYTES = np.frombuffer(b"", np.uint8)
_LARGE_STRING = pa.large_string()


class Texts:
    def __init__(self, texts: Sequence[str]) -> None:
        encoded = [text.encode(errors="surrogatepass") for text in texts]
        self._starts = starts([len(text) for text in encoded])
        self._bytes = np.frombuffer(b"".join(encoded), np.uint8)

    def find(self, cells: Any) -> Codes | None:
        """Each cell's place among the texts, or ``MISSING``; ``None`` if a cell is none of them."""
        column = cells.__arrow_array__()
        if column.num_chunks != 1 or len(self._starts) > _MOST_TEXTS:
            return None
        column = column.chunk(0)
        if column.type != _LARGE_STRING or not len(column):
            return None
        valid, edges, letters = column.buffers()
        codes = np.empty(len(column), np.int32)
        arrays = _view(valid, np.uint8), _view(edges, np.int64), _view(letters, np.uint8)
        return codes if _find(*arrays, column.offset, self._starts, self._bytes, codes) else None


def _view(buffer: Any, kind: type) -> NDArray[Any]:
    return _NO_BYTES if buffer is None else np.frombuffer(memoryview(buffer).toreadonly(), kind)


@intrinsic
def _eight_bytes(typing: Any, letters: Any, first: Any) -> Any:
    """One load at any alignment, which indexing cannot express."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(letters)(context, builder, arguments[0]).data
        word = context.get_value_type(types.uint64).as_pointer()
        return builder.load(builder.bitcast(builder.gep(data, [arguments[1]]), word), align=1)

    return types.uint64(letters, types.int64), build


@kernel
def _find(
    valid: Bytes, edges: Ints, letters: Bytes, offset: int, bounds: Ints, known: Bytes, codes: Codes
) -> bool:
    """A hash of a cell's length and outer bytes remembers which text they last turned out to be."""
    heads, tails = np.zeros(256, np.uint64), np.zeros(256, np.uint64)
    lengths, found = np.zeros(256, np.int64), np.zeros(256, np.int32)
    head = tail = uint64(0)
    for row in range(uint64(len(codes))):
        at = uint64(offset) + row
        first, end = edges[at], edges[at + uint64(1)]
        present = (valid[at >> uint64(3)] >> (at & uint64(7))) & 1 if len(valid) else 1
        length = (end - first + 1) * np.int64(present)
        quick = first + 8 <= len(letters) and length <= 17
        if quick:
            half = uint64(4 * min(max(length - 1, 0), 8))
            mask = (uint64(1) << half << half) - uint64(1)
            head = _eight_bytes(letters, first) & mask
            tail = _eight_bytes(letters, max(first, end - 8)) & mask
        slot = ((head * _MIX + tail + uint64(length)) * _MIX) >> uint64(56)
        if quick & (heads[slot] == head) & (tails[slot] == tail) & (lengths[slot] == length):
            codes[row] = found[slot] - 1
            continue
        code = _search(letters[first:end], bounds, known) if present else MISSING
        if present and code == MISSING:
            return False
        codes[row] = code
        if quick:
            heads[slot], tails[slot], lengths[slot], found[slot] = head, tail, length, code + 1
    return True


@kernel
def _search(cell: Bytes, bounds: Ints, known: Bytes) -> int:
    for text in range(len(bounds) - 1):
        if bounds[text + 1] - bounds[text] == len(cell):
            same = 0
            while same < len(cell) and cell[same] == known[bounds[text] + same]:
                same += 1
            if same == len(cell):
                return text
    return MISSING
