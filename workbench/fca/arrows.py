"""Arrow relations (Ganter and Wille), and Merdygeev and Dambaeva's measures on them.

For an empty cell (g, m), take the objects whose attributes strictly include g's, and the attributes
whose objects strictly include m's. The *down support* is those objects that have m, and g ↙ m when
all do. The *up support* is those attributes that g has, and g ↗ m when it has all.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from workbench.core.kernels import kernel
from workbench.core.progress import heed
from workbench.core.sparse import Indices, Lists, Mask, Place, column_counts, from_cells, lists
from workbench.core.sparse_kernels import has

Counts = NDArray[np.int64]

_BLOCK_CELLS = 4_000_000
_WORTH_A_PART = 20_000
"""How many comparisons of rows cost as much as setting some rows apart."""


class _Order(NamedTuple):
    """What the kernels need. ``narrower`` leaves out attributes that no object has."""

    rows: Lists
    columns: Lists
    narrower: Lists
    weights: Counts
    used: Mask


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
        self._order = _Order(rows, columns, narrower, self.weights, self._used)

    def block(self, rows: NDArray[np.integer]) -> tuple[Mask, Mask]:
        """The down arrows and the up arrows of some rows, each as rows by attributes."""
        return _arrows(self._order, np.array(rows, np.int32))

    def counts(self) -> Counts:
        """How many cells have only a down arrow, only an up arrow, and both."""
        counts, step = np.zeros(3, np.int64), _BLOCK_CELLS // (len(self.weights) + 1) + 1
        rows, copies = self._distinct()
        for sets, holders, times, asked in _parts(rows, copies, np.arange(len(copies))):
            order = self._order._replace(rows=sets, columns=holders)
            for start in range(0, len(asked), step):
                heed()
                block = asked[start : start + step].astype(np.int32)
                down, up = _arrows(order, block)
                kinds = down > up, up > down, down & up
                counts += [np.count_nonzero(cells, axis=1) @ times[block] for cells in kinds]
        return counts

    def _distinct(self) -> tuple[sparse.csr_array, Counts]:
        """The different rows, and how often each occurs."""
        # Sort the rows by their broadest attributes, so that neighbours share most of their work.
        broad_first = self._crosses[:, np.argsort(-np.diff(self._order.narrower.starts))]
        broad_first.sort_indices()
        content, bounds = broad_first.indices.astype(">i4").tobytes(), broad_first.indptr.tolist()
        keys = [content[4 * start : 4 * end] for start, end in pairwise(bounds)]
        twins, row_of = Counter(keys), {key: row for row, key in enumerate(keys)}
        distinct = sorted(twins)
        rows = self._crosses[np.fromiter(map(row_of.__getitem__, distinct), np.int32)]
        return rows, np.fromiter(map(twins.__getitem__, distinct), np.int64)

    @cached_property
    def importances(self) -> Counts:
        """For each value of the paper's F, how many cells with a support have it."""
        rows, copies = self._distinct()
        counts = np.zeros(copies.sum() + self.weights[self._used].sum() + 1, np.int64)
        unused = int((~self._used).sum())
        _tally_up(lists(rows), copies, self._order.narrower, self.weights, unused, counts)
        for part in _parts(rows, copies, np.arange(len(copies))):
            _tally_down(*part, self._broader, self.weights, counts)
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


def _parts(
    rows: sparse.csr_array, copies: Counts, asked: Counts
) -> Iterator[tuple[Lists, Lists, Counts, Counts]]:
    """Split the search for the supersets of the ``asked`` rows, so that it grows in step with them.

    Rows with the same rarest attribute need look only among its holders, where the next rarest
    divides them again. Each part has its rows, their columns, their copies and those asked for.
    """
    columns, sizes = lists(rows.T), np.diff(rows.indptr)
    longest = sizes[asked] == sizes.max(initial=0)
    # Nothing includes the longest rows, so they get no holders to search.
    yield lists(rows), Lists(np.zeros_like(columns.starts), columns.items), copies, asked[longest]
    asked = asked[~longest]
    own, holding = rows[asked], column_counts(rows)
    filled, rarest = sizes[asked] > 0, np.zeros(len(asked), np.int64)
    keys = holding[own.indices] << 32 | own.indices
    rarest[filled] = np.minimum.reduceat(keys, own.indptr[:-1][filled])
    order, left = np.argsort(rarest, kind="stable"), np.ones(len(asked), bool)
    groups, starts, members = np.unique(rarest[order], return_index=True, return_counts=True)
    among, column = groups >> 32, groups & 0xFFFFFFFF
    worth = (members * among > _WORTH_A_PART + among * rows.nnz / max(len(sizes), 1)) & (
        2 * among < len(sizes)
    )
    for group in np.flatnonzero(worth):
        chosen = order[starts[group] : starts[group] + members[group]]
        holders = columns.items[columns.starts[column[group]] : columns.starts[column[group] + 1]]
        left[chosen] = False
        yield from _parts(rows[holders], copies[holders], holders.searchsorted(asked[chosen]))
    yield lists(rows), columns, copies, asked[left]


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
    unused = not order.used[column]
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
def _spread(sets: Lists, which: Place, totals: Counts) -> None:
    """Add 1 to the totals of one set's members."""
    for item in range(sets.starts[which], sets.starts[which + 1]):
        totals[sets.items[item]] += 1


@kernel
def _arrows(order: _Order, rows: Indices) -> tuple[Mask, Mask]:
    attributes = len(order.weights)
    down, up = (
        np.empty((len(rows), attributes), np.bool_),
        np.empty((len(rows), attributes), np.bool_),
    )
    larger = np.empty(len(order.rows.starts) - 1, np.int32)
    having, held = np.zeros(attributes, np.int64), np.zeros(attributes, np.int64)
    for at in range(len(rows)):
        count = _supersets(order.rows, order.columns, np.int64(rows[at]), larger)
        start, end = order.rows.starts[rows[at]], order.rows.starts[rows[at] + 1]
        for other in range(count):
            _spread(order.rows, larger[other], having)
        for item in range(start, end):
            _spread(order.narrower, order.rows.items[item], held)
        for column in range(attributes):
            if not order.used[column]:
                held[column] = end - start
            down[at, column] = having[column] == count
            up[at, column] = held[column] + 1 == order.weights[column]
            having[column] = held[column] = 0
        for item in range(start, end):
            down[at, order.rows.items[item]] = up[at, order.rows.items[item]] = False
    return down, up


@kernel
def _tally_up(
    rows: Lists, copies: Counts, narrower: Lists, weights: Counts, unused: int, counts: Counts
) -> None:
    """Count the values of F in the empty cells of some rows, as if none had a down support.

    A column's value changes only where a row differs from the one before, so it is counted
    when it changes, for all the rows since it last did.
    """
    up, since = np.zeros(len(weights), np.int64), np.zeros(len(weights), np.int64)
    done, weight = 0, 0
    for row in range(len(copies)):
        for sign in range(-1 if row else 1, 2, 2):
            one, other = (row, row - 1) if sign > 0 else (row - 1, row)
            for attribute in rows.items[rows.starts[one] : rows.starts[one + 1]]:
                if row and has(rows, other, attribute):
                    continue
                change, starts = sign * weights[attribute], narrower.starts
                weight += change
                for column in narrower.items[starts[attribute] : starts[attribute + 1]]:
                    counts[up[column]] += done - since[column]
                    up[column], since[column] = up[column] + change, done
        for attribute in rows.items[rows.starts[row] : rows.starts[row + 1]]:
            counts[up[attribute]] -= copies[row]
        counts[weight] += unused * copies[row]
        done += copies[row]
    for place in range(len(weights)):
        counts[up[place]] += done - since[place]


@kernel
def _tally_down(
    rows: Lists,
    columns: Lists,
    copies: Counts,
    asked: Counts,
    broader: Lists,
    weights: Counts,
    counts: Counts,
) -> None:
    """Move each cell of the ``asked`` rows that has a down support to the count of its whole F."""
    larger, touched = np.empty(len(copies), np.int32), np.empty(len(weights) + 1, np.int32)
    down, held = np.zeros(len(weights), np.int64), np.zeros(len(weights), np.int64)
    for row in asked:
        cells, own = 0, rows.items[rows.starts[row] : rows.starts[row + 1]]
        for other in larger[: _supersets(rows, columns, row, larger)]:
            for column in rows.items[rows.starts[other] : rows.starts[other + 1]]:
                touched[cells] = column
                cells += down[column] == 0
                down[column] += copies[other]
        for attribute in own:
            held[attribute] = weights[attribute]
        for column in touched[:cells]:
            if not held[column]:
                up = 0
                for attribute in broader.items[broader.starts[column] : broader.starts[column + 1]]:
                    up += held[attribute]
                counts[up] -= copies[row]
                counts[up + down[column]] += copies[row]
            down[column] = 0
        for attribute in own:
            held[attribute] = 0
