"""Degrees as crosses, without loss: an attribute is *cut* at each degree that occurs, and at 1.

The concepts of the cuts are the one-sided fuzzy concepts (Krajči; Ben Yahia and Jaoua): a crisp
group of objects, with the least degree to which they have each attribute.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from workbench import limits
from workbench.core.errors import TooLarge
from workbench.core.sparse import Indices, Mask, from_cells

_DIGITS = 7
"""As many as single precision keeps, so that a 0.3 is one degree however it was stored."""
_MOST_DEGREES = 101
"""Hundredths. Numbers that are more varied than this were measured."""


class Cuts(NamedTuple):
    """For each cut, the place of its attribute among the ``names``, and its degree.

    The cuts of one attribute stand together, lowest first.
    """

    names: list[Hashable]
    owners: Indices
    levels: NDArray[np.float64]

    @property
    def raised(self) -> Indices:
        """The cuts that imply the one before them."""
        return np.flatnonzero(self.owners[1:] == self.owners[:-1]).astype(np.int32) + 1

    def highest(self, sets: Mask) -> Mask:
        """Sets of cuts, without those that the next one implies."""
        kept, raised = sets.copy(), self.raised
        kept[..., raised - 1] &= ~sets[..., raised]
        return kept

    def implied(self, cut: int) -> range:
        """A cut and those below it."""
        return range(int(np.searchsorted(self.owners, self.owners[cut])), cut + 1)

    def degrees(self, sets: sparse.csr_array | Mask) -> pd.DataFrame:
        """For each set of cuts, the degree of each attribute."""
        rows, columns = sets.nonzero()
        found = np.zeros((sets.shape[0], len(self.names)))
        np.maximum.at(found, (rows, self.owners[columns]), self.levels[columns])
        return pd.DataFrame(found, columns=pd.Index(self.names, tupleize_cols=False))


def are_degrees(values: NDArray[np.float64]) -> bool:
    """Whether numbers lie from 0 to 1, and some in between."""
    return bool(((values > 0) & (values < 1)).any() and not ((values < 0) | (values > 1)).any())


def pass_for_degrees(values: NDArray[np.float64]) -> bool:
    """Whether to read numbers as degrees although nobody has said that they are."""
    return are_degrees(values) and len(np.unique(values[values >= 0])) <= _MOST_DEGREES


def cut(
    names: Sequence[Hashable], degrees: sparse.sparray
) -> tuple[list[Hashable], sparse.csr_array, Cuts]:
    """The attributes and the crosses that stand for some degrees. A crisp column keeps its name."""
    cells = degrees.tocoo()
    values = cells.data.astype(float).round(_DIGITS)
    rows, columns, values = (part[values > 0] for part in (cells.row, cells.col, values))
    full = np.arange(len(names)) + 1j  # Complex numbers sort by attribute, then by degree.
    found, places = np.unique(np.concatenate([columns + 1j * values, full]), return_inverse=True)
    cuts = Cuts(list(names), found.real.astype(np.int32), found.imag.astype(np.float64))
    places = places[: len(rows)]
    reached = places - np.searchsorted(cuts.owners, columns) + 1
    if reached.sum() - len(rows) > limits.DEGREE_CROSSES:
        raise TooLarge(
            f"There are too many different degrees ({len(found):,}) to keep them all apart "
            "(limits.DEGREE_CROSSES). Round them, as to tenths."
        )
    down = np.arange(reached.sum()) - np.repeat(np.cumsum(reached) - reached, reached)
    shape = degrees.shape[0], len(found)
    crosses = from_cells(np.repeat(rows, reached), np.repeat(places, reached) - down, shape)
    graded = np.bincount(cuts.owners) > 1
    attributes = [
        f"{names[owner]} ≥ {level:.{_DIGITS}g}" if graded[owner] else names[owner]
        for owner, level in zip(cuts.owners.tolist(), cuts.levels.tolist(), strict=True)
    ]
    return attributes, crosses, cuts
