"""Arrow relations (Ganter and Wille), and Merdygeev and Dambaeva's measures on them.

For an empty cell (g, m), take the objects whose attributes strictly include g's, and the attributes
whose objects strictly include m's. The *down support* is those objects that have m, and g ↙ m when
all do. The *up support* is those attributes that g has, and g ↗ m when it has all.
"""

from collections import Counter
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from workbench.core.kernels import kernel
from workbench.core.sparse import Indices, Lists, Mask, Place, from_cells, lists
from workbench.core.sparse_kernels import has

Counts = NDArray[np.int64]


class _Order(NamedTuple):
    """What the kernels need. ``narrower`` leaves out attributes that no object has."""

    rows: Lists
    columns: Lists
    narrower: Lists
    weights: Counts


class Outlines(NamedTuple):
    """For each cell: the paper's F, the sizes of both supports, and examples from each.

    The object is one with the fewest attributes to spare. Absent examples are -1.
    """

    importance: Counts
    down: Counts
    up: Counts
    closest: Counts
    broader: Counts


class Arrows:
    """The arrows and supports of a matrix of crosses, worked out only where they are asked for."""

    def __init__(self, crosses: sparse.csr_array) -> None:
        self._crosses, attributes = crosses, crosses.shape[1]
        rows, columns = lists(crosses), lists(crosses.T)
        self._broader = _all_supersets(columns, rows)
        counts, self._used = np.diff(self._broader.starts), np.diff(columns.starts) > 0
        under = np.repeat(np.arange(attributes), counts)
        narrower = lists(from_cells(self._broader.items, under, (attributes, attributes)))
        self.weights: Counts = np.where(self._used, counts, self._used.sum()).astype(np.int64) + 1
        """The paper's w: one more than the number of attributes with strictly more objects."""
        self._order = _Order(rows, columns, narrower, self.weights)

    def block(self, rows: NDArray[np.integer]) -> tuple[Mask, Mask]:
        """The down arrows and the up arrows of some rows, each as rows by attributes."""
        return _arrows(self._order, np.array(rows, np.int32))

    @cached_property
    def importances(self) -> Counts:
        """For each value of the paper's F, how many cells with a support have it."""
        # Sort the rows by their broadest attributes, so that neighbours share most of their work.
        broad_first = self._crosses[:, np.argsort(-np.diff(self._order.narrower.starts))]
        broad_first.sort_indices()
        content, bounds = broad_first.indices.astype(">i4").tobytes(), broad_first.indptr.tolist()
        keys = [content[4 * start : 4 * end] for start, end in pairwise(bounds)]
        twins, row_of = Counter(keys), {key: row for row, key in enumerate(keys)}
        visits = np.array([(row_of[key], twins[key]) for key in sorted(twins)], np.int64)
        counts = np.zeros(len(keys) + self.weights[self._used].sum() + 1, np.int64)
        _tally(self._order, visits.reshape(-1, 2), int((~self._used).sum()), counts)
        counts[0] = 0
        return np.trim_zeros(counts, "b")

    def supports(self, row: int, column: int) -> tuple[Indices, Indices]:
        """The objects of an empty cell's down support and the attributes of its up support."""
        return _supports(self._order, self._broader, int(row), int(column))

    def outlines(self, rows: Indices, columns: Indices) -> Outlines:
        """The supports of many empty cells, in brief."""
        cells = (np.array(places, np.int32) for places in (rows, columns))
        table = _outlines(self._order, self._broader, *cells)
        return Outlines._make([*table[:, :4].T, table[:, 4:]])


@kernel
def _supersets(sets: Lists, holders: Lists, which: Place, found: Indices) -> int:
    """Write the sets that strictly include one set to ``found``, and count them."""
    start, end = sets.starts[which], sets.starts[which + 1]
    first, last, count = 0, len(found), 0
    for item in range(start, end):
        member = sets.items[item]
        if item == start or holders.starts[member + 1] - holders.starts[member] < last - first:
            first, last = holders.starts[member], holders.starts[member + 1]
    for at in range(first, last):
        other = holders.items[at] if end > start else at
        if sets.starts[other + 1] - sets.starts[other] > end - start:
            for item in range(end - 1, start - 1, -1):
                if not has(sets, other, sets.items[item]):
                    break
            else:
                found[count] = other
                count += 1
    return count


@kernel
def _all_supersets(sets: Lists, holders: Lists) -> Lists:
    """For each set that is not empty, the sets that strictly include it."""
    total = len(sets.starts) - 1
    starts, items = np.zeros(total + 1, np.int32), np.empty(total, np.int32)
    for which in range(total):
        at, count = starts[which], 0
        if at + total > len(items):
            items = np.concatenate((items, items))
        if sets.starts[which + 1] > sets.starts[which]:
            count = _supersets(sets, holders, which, items[at : at + total])
        starts[which + 1] = at + count
    return Lists(starts, items[: starts[total]])


@kernel
def _supports(order: _Order, broader: Lists, row: Place, column: Place) -> tuple[Indices, Indices]:
    down, up = (
        np.empty(len(order.rows.starts) - 1, np.int32),
        np.empty(len(order.weights), np.int32),
    )
    objects = attributes = 0
    for at in range(_supersets(order.rows, order.columns, row, down)):
        down[objects] = down[at]
        objects += has(order.rows, down[at], column)
    unused = order.columns.starts[column] == order.columns.starts[column + 1]
    for item in range(order.rows.starts[row], order.rows.starts[row + 1]):
        up[attributes] = order.rows.items[item]
        attributes += unused or has(broader, column, up[attributes])
    return down[:objects], up[:attributes]


@kernel
def _outlines(order: _Order, broader: Lists, rows: Indices, columns: Indices) -> Counts:
    table, starts = np.empty((len(rows), 7), np.int64), order.rows.starts
    for cell in range(len(rows)):
        down, up = _supports(order, broader, np.int64(rows[cell]), np.int64(columns[cell]))
        importance, closest = len(down), down[0] if len(down) else -1
        for other in down:
            if starts[other + 1] - starts[other] < starts[closest + 1] - starts[closest]:
                closest = other
        for attribute in up:
            importance += order.weights[attribute]
        table[cell, 0], table[cell, 1], table[cell, 2] = importance, len(down), len(up)
        table[cell, 3] = closest
        for at in range(3):
            table[cell, 4 + at] = up[at] if at < len(up) else -1
    return table


@kernel
def _spread(sets: Lists, which: Place, totals: Counts, touched: Indices, at: int) -> int:
    """Add 1 to the totals of one set's members, and note from ``at`` on those that were 0."""
    for item in range(sets.starts[which], sets.starts[which + 1]):
        member = sets.items[item]
        touched[at] = member
        at += totals[member] == 0
        totals[member] += 1
    return at


@kernel
def _arrows(order: _Order, rows: Indices) -> tuple[Mask, Mask]:
    attributes = len(order.weights)
    down, up = (
        np.empty((len(rows), attributes), np.bool_),
        np.empty((len(rows), attributes), np.bool_),
    )
    larger, touched = (
        np.empty(len(order.rows.starts) - 1, np.int32),
        np.empty(attributes + 1, np.int32),
    )
    having, held = np.zeros(attributes, np.int64), np.zeros(attributes, np.int64)
    for at in range(len(rows)):
        count = _supersets(order.rows, order.columns, np.int64(rows[at]), larger)
        start, end = order.rows.starts[rows[at]], order.rows.starts[rows[at] + 1]
        for other in range(count):
            _spread(order.rows, larger[other], having, touched, 0)
        for item in range(start, end):
            _spread(order.narrower, order.rows.items[item], held, touched, 0)
        for column in range(attributes):
            if order.columns.starts[column] == order.columns.starts[column + 1]:
                held[column] = end - start
            down[at, column] = having[column] == count
            up[at, column] = held[column] + 1 == order.weights[column]
            having[column] = held[column] = 0
        for item in range(start, end):
            down[at, order.rows.items[item]] = up[at, order.rows.items[item]] = False
    return down, up


@kernel
def _tally(order: _Order, visits: Counts, unused: int, counts: Counts) -> None:
    """Count the values of F over the rows in ``visits``, each given with its number of twins.

    A column's up part changes only where a row differs from the one before, so it is counted
    when it changes, for all the rows since it last did.
    """
    rows, attributes = order.rows, len(order.weights)
    larger, touched = np.empty(len(rows.starts) - 1, np.int32), np.empty(attributes + 1, np.int32)
    down, up = np.zeros(attributes, np.int64), np.zeros(attributes, np.int64)
    since, done, weight = np.zeros(attributes, np.int64), 0, 0
    for visit in range(len(visits)):
        row, twins = visits[visit, 0], visits[visit, 1]
        for sign in range(-1 if visit else 1, 2, 2):
            one, other = (row, visits[visit - 1, 0]) if sign > 0 else (visits[visit - 1, 0], row)
            for attribute in rows.items[rows.starts[one] : rows.starts[one + 1]]:
                if visit and has(rows, other, attribute):
                    continue
                change, starts = sign * order.weights[attribute], order.narrower.starts
                weight += change
                for column in order.narrower.items[starts[attribute] : starts[attribute + 1]]:
                    counts[up[column]] += done - since[column]
                    up[column], since[column] = up[column] + change, done
        cells = 0
        for at in range(_supersets(rows, order.columns, row, larger)):
            cells = _spread(rows, larger[at], down, touched, cells)
        for attribute in rows.items[rows.starts[row] : rows.starts[row + 1]]:
            counts[up[attribute]] -= twins
            down[attribute] = 0
        for column in touched[:cells]:
            counts[up[column]] -= twins
            counts[up[column] + down[column]] += twins
            down[column] = 0
        counts[weight] += unused * twins
        done += twins
    for place in range(attributes):
        counts[up[place]] += done - since[place]
