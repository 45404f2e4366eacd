"""The evidence of many cases, in the form that kernels read."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.bayes.model.network import Floats

Codes = NDArray[np.int32]

MISSING = -1
FIRST_ENTRY = -2
LIKELIHOOD, SHARES = 0.0, 1.0


class Cases(NamedTuple):
    """``codes`` has a row for each node and a column for each case.

    A code is a state, or ``MISSING``, or points to the entry of ``pool`` that begins at
    ``FIRST_ENTRY - code``. An entry is a kind, then a weight from 0 to 1 for each state. Weights
    of the kind ``SHARES`` are read by the evidence method; the rest are always a ``LIKELIHOOD``.
    """

    codes: Codes
    pool: Floats

    @property
    def rows(self) -> int:
        return self.codes.shape[1]

    def take(self, rows: NDArray[np.int64] | slice) -> Cases:
        return Cases(np.ascontiguousarray(self.codes[:, rows]), self.pool)

    def shared(self) -> NDArray[np.bool_]:
        """Which cells hold ``SHARES``."""
        found = self.codes <= FIRST_ENTRY
        found[found] = self.pool[FIRST_ENTRY - self.codes[found]] == SHARES
        return found

    def weights(self, node: int, size: int) -> Floats:
        """The weight of each of a node's states in each case; a missing cell has all ones."""
        codes = self.codes[node, :, None]
        weights = ((codes == np.arange(size)) | (codes == MISSING)).astype(float)
        pooled = np.flatnonzero(codes <= FIRST_ENTRY)
        weights[pooled] = self.pool[FIRST_ENTRY - codes[pooled] + 1 + np.arange(size)]
        return weights

    def degrees(self, node: int, size: int) -> Floats:
        """The same, scaled so that a row sums to 1, or to 0 where the cell is missing."""
        if (codes := self.codes[node]).min(initial=0) >= MISSING:
            return np.eye(size + 1, size).take(codes, axis=0)
        weights = self.weights(node, size)
        return weights * ((codes != MISSING) / (weights @ np.ones(size)))[:, None]

    def with_weights(
        self, node: int, rows: NDArray[np.int64] | slice, weights: Floats, kind: float
    ) -> Cases:
        """A copy in which each of these cases has a pool entry of its own on one node."""
        codes, (packed, entries) = self.codes.copy(), pack(weights, kind, len(self.pool))
        codes[node, rows] = packed
        return Cases(codes, np.concatenate([self.pool, entries]))


def pack(weights: Floats, kind: float, used: int = 0) -> tuple[Codes, Floats]:
    """Codes for rows of weights, and entries to follow ``used`` places of a pool.

    A row with only one state in it becomes that state.
    """
    size = weights.shape[1]
    present = (weights > 0).astype(float)
    codes = (present @ np.arange(size, dtype=float)).astype(np.int32)
    spread = np.flatnonzero(present @ np.ones(size) != 1)
    codes[spread] = FIRST_ENTRY - used - (size + 1) * np.arange(len(spread))
    entries = np.full((len(spread), size + 1), kind)
    entries[:, 1:] = weights[spread]
    return codes, entries.ravel()
