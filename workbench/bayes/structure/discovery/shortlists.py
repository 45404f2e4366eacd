"""Which few columns of a wide table are worth scoring as a node's next parent.

What the present parents leave unexplained of each column is correlated with every other column in
one matrix product. The squares add up to about Pearson's statistic.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.bayes.inference.engine.flat_network import Ints, starts
from workbench.bayes.model.network import Floats
from workbench.bayes.structure.discovery.tuning import TUNING
from workbench.core.progress import heed

_NODES_AT_ONCE = 256
_RARE = 2
"""Cases added to each variance, so that two rare states that meet once do not head a list."""


class Screen:
    """``codes`` has a row for each column, in which the commoner states come first."""

    def __init__(self, codes: NDArray[np.uint32], sizes: Ints) -> None:
        self._codes, self._sizes = codes, sizes
        self._freedom = np.clip(sizes, 2, TUNING.most_states_screened) - 1
        self._starts = starts(self._freedom)
        self._contrasts = np.empty((self._starts[-1], codes.shape[1]), np.float32)
        for node, column in enumerate(codes):
            states = self._freedom[node] + 1
            self._own(node)[:] = _contrasts(column % states, states)
        self._scales = _scales(self._contrasts)

    def promise(self, parents: Sequence[Sequence[int]]) -> Iterator[Floats]:
        """For each node in turn, how much every column seems to add to its ``parents``."""
        for first in range(0, len(parents), _NODES_AT_ONCE):
            heed()
            nodes = range(len(parents))[first : first + _NODES_AT_ONCE]
            left = np.concatenate([self._unexplained(node, parents[node]) for node in nodes])
            squares = (left @ self._contrasts.T) ** 2 * self._scales * _scales(left)[:, None]
            squares = np.add.reduceat(squares, starts(self._freedom[nodes])[:-1])
            statistics = np.add.reduceat(squares, self._starts[:-1], axis=1) * left.shape[1]
            freedom = np.outer(self._freedom[nodes], self._freedom)
            yield from np.sqrt(statistics) - np.sqrt(freedom)

    def _own(self, node: int) -> NDArray[np.float32]:
        return self._contrasts[self._starts[node] : self._starts[node + 1]]

    def _unexplained(self, node: int, parents: Sequence[int]) -> NDArray[np.float32]:
        """A node's contrasts, less their means among the cases whose parents agree."""
        own, sizes = self._own(node), self._sizes[list(parents)]
        if not parents or sizes.prod(dtype=float) > TUNING.most_table_cells:
            return own
        groups = np.ravel_multi_index(tuple(self._codes[list(parents)]), tuple(sizes))
        means = np.array([np.bincount(groups, row) for row in own]) / np.bincount(groups).clip(1)
        return own - means.astype(np.float32).take(groups, axis=1)


def _contrasts(column: Ints, states: int) -> Floats:
    """Each state but the first against those before it. The rows are centred and uncorrelated."""
    counts = np.bincount(column, minlength=states)
    shares = counts / counts.cumsum().clip(1)
    return (np.eye(states) - np.tri(states) * shares[:, None])[1:].take(column, axis=1)


def _scales(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    return 1 / (np.einsum("ij,ij->i", rows, rows) + _RARE)
