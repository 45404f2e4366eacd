"""Finding alike items on two sides without comparing all pairs.

Items meet only through a feature that few of them have, so the work grows with the number of
features rather than with the product of the two sizes.
"""

import numpy as np

from workbench.core.sparse import (
    Ints,
    Matrix,
    best_of_each,
    column_counts,
    ratio,
    row_products,
    scaled,
    widths,
)
from workbench.matching.tuning import Search

_ROWS_AT_ONCE = 5_000


def unit_rows(left: Matrix, right: Matrix) -> tuple[Matrix, Matrix]:
    """Weigh features by their rarity (TF-IDF) and scale rows so that products are cosines."""
    filled = sum(np.count_nonzero(widths(side)) for side in (left, right))
    rarity = np.log1p(ratio(filled, column_counts(left) + column_counts(right)))
    first, second = (scaled(side, columns=rarity) for side in (left, right))
    return (
        scaled(first, ratio(1, np.sqrt(first.power(2).sum(axis=1)))),
        scaled(second, ratio(1, np.sqrt(second.power(2).sum(axis=1)))),
    )


def nearest(left: Matrix, right: Matrix, count: int, floor: float) -> tuple[Ints, Ints]:
    """Pairs of unit rows with a product of ``floor`` or more, among either row's ``count`` best."""
    rare = column_counts(left) * column_counts(right) <= Search.rare_feature
    keys, postings = left[:, rare], right[:, rare].T.tocsr()
    found = [(np.zeros(0, int), np.zeros(0, int), np.zeros(0))]
    for start in range(0, left.shape[0], _ROWS_AT_ONCE):
        met = (keys[start : start + _ROWS_AT_ONCE] @ postings).tocoo()
        near = met.data >= floor / 3
        i, j = met.row[near] + start, met.col[near]
        kept = mutual_best(i, j, met.data[near], 3 * count)
        found.append((i[kept], j[kept], row_products(left, i[kept], right, j[kept])))
    i, j, products = map(np.concatenate, zip(*found, strict=True))
    kept = mutual_best(i, j, products, count)
    kept = kept[products[kept] >= floor]
    return i[kept], j[kept]


def mutual_best(i: Ints, j: Ints, scores: np.ndarray, count: int) -> Ints:
    """The places of the pairs that are among the ``count`` best of either member."""
    kept = np.zeros(len(i), bool)
    kept[best_of_each(i, scores, count)] = kept[best_of_each(j, scores, count)] = True
    return np.flatnonzero(kept)
