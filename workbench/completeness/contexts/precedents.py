"""How other pairs of classes stand whose names differ in the same way as a given pair's.

"Long toe" and "Absence of toe" put one *filling*, toe, into two *frames*. If "Long thumb" and "Long
shin" were placed, and not under "Absence of thumb" and "Absence of shin", that is a precedent.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from workbench.core.sparse import (
    Floats,
    Indices,
    Matrix,
    best_of_each,
    entries,
    ones,
    values_at,
    widths,
)
from workbench.ontology.naming.modifiers import Words

_LONGEST_FILLING, _LONGEST_NAME = 4, 12
_MOST_CASES = 30
"""No more precedents than this are looked for in one pair of frames."""


class Precedents:
    """Classes are given by position. The matrices hold a position plus one, so that 0 is none."""

    def __init__(self, names: Sequence[Words]) -> None:
        frames: dict[tuple[Words, Words], int] = defaultdict(count().__next__)
        fillings: dict[Words, int] = defaultdict(count().__next__)
        splits = [
            (at, frames[name[:start], name[end:]], fillings[name[start:end]])
            for at, name in enumerate(names)
            if len(name) <= _LONGEST_NAME
            for start in range(len(name))
            for end in range(start + 1, min(start + _LONGEST_FILLING, len(name)) + 1)
        ]
        table = np.array(splits, np.int64).reshape(-1, 3).T
        table = table[:, np.bincount(table[2])[table[2]] > 1]
        classes, frame, filling = table[:, np.bincount(table[1])[table[1]] > 1]
        self._frames = _lookup(classes, filling, frame, (len(names), len(fillings)))
        self._classes = _lookup(frame, filling, classes, (len(frames), len(fillings)))

    def count(self, above: Matrix, lower: Indices, upper: Indices) -> tuple[Floats, Floats]:
        """For each link that ``above`` lacks: the like pairs that are linked, and the others whose
        lower class has a place and yet is not linked."""
        own, other = self._frames[lower], self._frames[upper]
        links, fillings, first = entries(own.multiply(ones(other)))
        second = values_at(other, links, fillings)
        size = self._classes.shape[0]
        keys, which = np.unique((first - 1) * size + second - 1, return_inverse=True)
        pair, below, over = self._cases(*np.divmod(keys, max(size, 1)))
        linked, placed = values_at(above, below, over) > 0, widths(above) > 1
        counts = np.zeros((2, len(lower)))
        for total, cases in zip(counts, (linked, placed[below] & ~linked), strict=True):
            np.maximum.at(total, links, np.bincount(pair, cases, len(keys))[which])
        return counts[0], (counts[1] - placed[lower]).clip(0)

    def _cases(self, one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, ...]:
        """Each filling that two frames share: the number of their pair, and the two classes."""
        classes, sizes = self._classes, widths(self._classes)
        rarer = np.where(sizes[one] < sizes[other], one, other)
        pair, at = np.nonzero(np.arange(_MOST_CASES) < sizes[rarer, None])
        fillings = classes.indices[classes.indptr[rarer[pair]] + at]
        below, over = (values_at(classes, side[pair], fillings) - 1 for side in (one, other))
        both = (below >= 0) & (over >= 0)
        return pair[both], below[both], over[both]


def _lookup(
    rows: np.ndarray, columns: np.ndarray, values: np.ndarray, shape: tuple[int, int]
) -> Matrix:
    kept = best_of_each(rows * shape[1] + columns, values)
    return Matrix((values[kept] + 1, (rows[kept], columns[kept])), shape)
