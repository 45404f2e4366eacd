"""Inference from one taxonomy's network to the other's.

After Pan, Ding, Yu and Peng, "A Bayesian network approach to ontology mapping", 2005. Each taxonomy
is a distribution over where a random thing belongs: every class is as likely as any other to be
its lowest. Knowing that the thing is an A says how likely each linked class is to be the lowest
linked one that holds it. That is entered at the partners as soft evidence, by Jeffrey's rule, and
P(B | A) is read off. With this distribution every step is a sparse product, and no table is built.
"""

from functools import cached_property

import numpy as np

from workbench.core.sparse import (
    Floats,
    Ints,
    Matrix,
    from_cells,
    ratio,
    row_products,
    scaled,
    widths,
)
from workbench.matching.evidence.structure import Structure


class Transfer:
    """From ``here`` to ``there``, by the links between ``own[k]`` and ``theirs[k]``."""

    def __init__(self, here: Structure, there: Structure, own: Ints, theirs: Ints) -> None:
        self._sides, self._ends = (here, there), (own, theirs)

    def within(self, narrow: Ints, wide: Ints) -> Floats:
        """P(B | A) for each A of ``narrow`` and B of ``wide``."""
        cells = scaled(self._cells[0], ratio(1, self._sides[0].kinds_below.sum(axis=1)))
        return row_products(cells, narrow, self._spread, wide)

    def within_by_kinds(self, narrow: Ints, wide: Ints) -> Floats:
        """The same from the links below A alone, so that a link cannot vouch for itself. One
        imagined thing outside B keeps a single link from settling it."""
        linked = self._sides[0].higher[self._ends[0]].T.tocsr()
        return row_products(scaled(linked, 1 / (widths(linked) + 1)), narrow, self._spread, wide)

    @cached_property
    def _cells(self) -> list[Matrix]:
        """For either side, class by link: how many classes at or under it have that lowest link."""
        found = []
        for side, ends in zip(self._sides, self._ends, strict=True):
            linked = from_cells(ends, np.arange(len(ends)), (side.higher.shape[0], len(ends)))
            lowest = side.lowest(side.kinds_below.T @ linked @ linked.T) @ linked
            found.append(side.kinds_below @ scaled(lowest, ratio(1, widths(lowest))))
        return found

    @cached_property
    def _spread(self) -> Matrix:
        """P(B | the lowest link), with a row for each B."""
        cells, theirs = self._cells[1], self._ends[1]
        sizes = cells.max(axis=0).toarray() if cells.nnz else np.ones(len(theirs))
        return scaled(cells, columns=ratio(1, sizes))
