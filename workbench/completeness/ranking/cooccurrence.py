"""What attributes say about each other: simple rules, and a ridge regression of each on the rest.

The regression is Steck's EASE. One inverse gives every cell's prediction from a fit that has seen
neither its row nor its column.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse.csgraph import connected_components

from workbench.completeness.ranking.similarity import offer
from workbench.completeness.ranking.tuning import TUNING
from workbench.core.kernels import kernel, summing_kernel
from workbench.core.progress import heed
from workbench.core.sparse import Floats32, Indices, Lists, Mask, lists

_CORE = 2_000
"""The regression covers this many of the commonest attributes."""
_DENSE_SHARE = 0.04
_BATCH = 100


class Cooccurrence:
    """The evidence that a matrix of crosses gives about its own empty cells."""

    def __init__(self, crosses: sparse.csr_array) -> None:
        self._rows = lists(crosses)
        self.counts = np.bincount(crosses.indices, minlength=crosses.shape[1]).astype(np.float32)
        commonest = np.argsort(-self.counts, kind="stable")[:_CORE]
        self._core = np.sort(commonest[self.counts[commonest] > 1]).astype(np.int32)
        self._place = np.full(crosses.shape[1], -1, np.int32)
        self._place[self._core] = np.arange(len(self._core))
        self._core_rows = lists(crosses[:, self._core])
        self.together = _gram(_without_hubs(crosses, self._place >= 0))
        gram = self.together[self._core][:, self._core]
        typical = float(np.median(self.counts[self._core])) if len(self._core) else 1.0
        constant, factor = TUNING.heavy_ridge
        self._ridges = [TUNING.light_ridge, constant + factor * typical**0.5]
        self._inverses = _inverses(gram, self._ridges)

    def shortlist(
        self, rows: Indices, count: int, bonus: sparse.csr_array
    ) -> tuple[Indices, Indices, Floats32]:
        """The ``count`` most promising empty cells in each of the rows, with their rough scores.

        ``bonus`` adds to the regression's prediction, and brings in attributes outside it.
        """
        weights = -self._inverses[0] / self._inverses[0].diagonal()
        base = 0.1 * self.counts / len(self._rows.starts)
        columns, scores = _shortlist(
            self._rows,
            self._core_rows,
            self._core,
            self._place,
            np.ascontiguousarray(weights),
            base.astype(np.float32),
            lists(bonus),
            bonus.data.astype(np.float32),
            rows,
            count,
        )
        found = scores > -np.inf
        return np.broadcast_to(rows[:, None], found.shape)[found], columns[found], scores[found]

    def signs(self, rows: Indices, columns: Indices) -> list[Floats32]:
        """Four measures from rules, then three from each regression, for cells given row by row."""
        heed()
        signs = list(self._rules(rows, columns, 1))
        places = self._place[columns]
        for inverse, ridge in zip(self._inverses, self._ridges, strict=True):
            signs += list(_left_out(self._core_rows, inverse, ridge, rows, places))
        return signs

    def surest_rules(self, rows: Indices, columns: Indices) -> Floats32:
        """The confidence of each cell's best rule. It takes more cases to convince where an object
        has many attributes, since one of many rules will fit by chance."""
        best = self._rules(rows, columns, 1)[0]
        sizes = np.diff(self._rows.starts)
        usual = np.median(sizes[sizes > 0]) if sizes.any() else 1
        doubts = np.sqrt(np.maximum(sizes / usual, 1)).round().astype(int)[rows]
        for doubt in np.unique(doubts[doubts > 1]):
            cells = doubts == doubt
            best[cells] = self._rules(rows[cells], columns[cells], doubt)[0]
        return best

    def _rules(self, rows: Indices, columns: Indices, doubt: float) -> Floats32:
        order = np.argsort(columns.astype(np.min_scalar_type(len(self._place))), kind="stable")
        together = lists(self.together), self.together.data
        counts = self.counts + np.float32(doubt - 1)
        return _rules(self._rows, *together, counts, rows, columns, order)


def _without_hubs(crosses: sparse.csr_array, core: Mask) -> sparse.csr_array:
    """An object adds the square of its attributes to the pairs, so a hub keeps only the core's."""
    sizes = np.diff(crosses.indptr)
    if sizes.max(initial=0) <= _CORE:
        return crosses
    thinned = crosses.copy()
    thinned.data[np.repeat(sizes > _CORE, sizes) & ~core[crosses.indices]] = 0
    thinned.eliminate_zeros()
    return thinned


def _gram(crosses: sparse.csr_array) -> sparse.csr_array:
    """Attribute by attribute: how many objects have both."""
    numbers = crosses.astype(np.float32)
    if crosses.nnz > _DENSE_SHARE * crosses.shape[0] * crosses.shape[1]:
        dense = numbers.toarray()
        return sparse.csr_array(dense.T @ dense)
    return numbers.T.tocsr() @ numbers


def _inverses(gram: sparse.csr_array, ridges: list[float]) -> list[Floats32]:
    """Groups of attributes that never occur together are inverted apart, small ones in batches."""
    batches = np.zeros(gram.shape[0], int)
    if len(batches) > _BATCH:
        groups = connected_components(gram, directed=False)[1]
        batches = (np.cumsum(np.bincount(groups)) // _BATCH)[groups]
    dense, inverses = gram.toarray(), [np.zeros(gram.shape, np.float32) for _ in ridges]
    for batch in np.unique(batches):
        block = np.ix_(batches == batch, batches == batch)
        part = dense[block]
        for inverse, ridge in zip(inverses, ridges, strict=True):
            heed()
            factor, _ = lapack.dpotrf(part + ridge * np.eye(len(part)), overwrite_a=True)
            upper = lapack.dpotri(factor, overwrite_c=True)[0].astype(np.float32)
            inverse[block] = upper + np.triu(upper, 1).T
    return inverses


@summing_kernel
def _shortlist(
    objects: Lists,
    core_rows: Lists,
    core: Indices,
    place: Indices,
    weights: Floats32,
    base: Floats32,
    bonus: Lists,
    amounts: Floats32,
    rows: Indices,
    count: int,
) -> tuple[Indices, Floats32]:
    columns = np.zeros((len(rows), count), np.int32)
    scores = np.empty((len(rows), count), np.float32)
    linear, extra = np.zeros(len(core), np.float32), np.zeros(len(place), np.float32)
    for at, row in enumerate(rows):
        best, values = columns[at], scores[at]
        for slot in range(count):
            values[slot] = -np.inf
        for held in core_rows.items[core_rows.starts[row] : core_rows.starts[row + 1]]:
            for slot in range(len(core)):
                linear[slot] += weights[held, slot]
        for item in range(bonus.starts[row], bonus.starts[row + 1]):
            extra[bonus.items[item]] = amounts[item]
        own = objects.items[objects.starts[row] : objects.starts[row + 1]]
        for column in own:
            extra[column] = -np.inf
        for slot, column in enumerate(core):
            score = linear[slot] + base[column] + extra[column]
            linear[slot] = 0
            if score > values[0]:
                offer(best, values, column, score)
        # Rare attributes come by their bonus alone, unless there is room for every attribute.
        first, last = bonus.starts[row], bonus.starts[row + 1]
        for item in range(len(place) if count == len(place) else last - first):
            column = np.int32(item if count == len(place) else bonus.items[first + item])
            if place[column] < 0 and base[column] + extra[column] > values[0]:
                offer(best, values, column, base[column] + extra[column])
        for column in bonus.items[first:last]:
            extra[column] = 0
        for column in own:
            extra[column] = 0
    return columns, scores


@kernel
def _rules(
    objects: Lists,
    partners: Lists,
    together: Floats32,
    counts: Floats32,
    rows: Indices,
    columns: Indices,
    order: NDArray[np.intp],
) -> Floats32:
    """Over each object's attributes n, the best, worst and mean confidence of the rule n → m,
    and the best cosine of n and m. ``order`` lists the cells column by column."""
    signs = np.zeros((4, len(rows)), np.float32)
    confidence, cosine = np.zeros(len(counts), np.float32), np.zeros(len(counts), np.float32)
    column = -1
    for cell in order:
        if columns[cell] != column:
            if column >= 0:
                for other in partners.items[partners.starts[column] : partners.starts[column + 1]]:
                    confidence[other] = cosine[other] = 0
            column = int(columns[cell])
            for item in range(partners.starts[column], partners.starts[column + 1]):
                other = partners.items[item]
                confidence[other] = together[item] / (counts[other] + 1)
                cosine[other] = together[item] / np.sqrt((counts[other] + 1) * counts[column])
        own = objects.items[objects.starts[rows[cell]] : objects.starts[rows[cell] + 1]]
        best = total = closest = np.float32(0)
        worst = np.float32(1)
        for other in own:
            best, closest = max(best, confidence[other]), max(closest, cosine[other])
            worst = min(worst, confidence[other] + np.float32(1) / (counts[other] + np.float32(1)))
            total += confidence[other]
        signs[0, cell], signs[1, cell] = best, worst
        signs[2, cell], signs[3, cell] = total / max(len(own), 1), closest
    return signs


@summing_kernel
def _left_out(
    objects: Lists, inverse: Floats32, ridge: float, rows: Indices, places: Indices
) -> Floats32:
    """Each cell's prediction, and how much it counts for its row and for its column."""
    signs = np.zeros((3, len(rows)), np.float32)
    row, unexplained = -1, 1.0
    for cell, place in enumerate(places):
        if place < 0:
            continue
        own = objects.items[objects.starts[rows[cell]] : objects.starts[rows[cell] + 1]]
        if rows[cell] != row:
            row, unexplained = rows[cell], 1.0
            for one in own:
                for other in own:
                    unexplained -= inverse[one, other]
        residual = 0.0
        for other in own:
            residual += inverse[place, other]
        scale = inverse[place, place] * max(unexplained, 1e-4) + residual**2
        signs[0, cell] = -residual / scale
        signs[1, cell] = scale / inverse[place, place]
        signs[2, cell] = np.sqrt(ridge * scale / max(unexplained, 1e-4))
    return signs
