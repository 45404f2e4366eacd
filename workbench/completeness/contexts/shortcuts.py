"""Facts that would stand too high: what is in Paris need not be said to be in France, and what
holds of wine need not hold of drinks."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse.csgraph import connected_components

from workbench.core.sparse import (
    Floats,
    Indices,
    Mask,
    Matrix,
    column_counts,
    ones,
    transitive_closure,
    widths,
)
from workbench.core.sparse_kernels import many_values_at, meet

_HABIT = 0.5
"""From this share of short cuts stated, an ontology is taken to want them all."""
_FAN_IN = 1.5
"""A relation leads to wider things if it has so many times as many sources as ends."""


def leads_up(steps: Matrix) -> bool:
    """Whether a relation has no cycles, and gathers many things under few, as "part of" does."""
    sources, ends = widths(steps) > 0, column_counts(steps) > 0
    if not steps.nnz or (sources & ~ends).sum() < _FAN_IN * (ends & ~sources).sum():
        return False
    return connected_components(steps, connection="strong")[0] == steps.shape[0]


def shared_by_children(direct: Matrix, crosses: Matrix, rows: Indices, columns: Indices) -> Floats:
    """For each class and attribute: the share of its direct subclasses that have it, if any has.

    A class resembles each of its subclasses, but takes over only what they have in common.
    """
    having = many_values_at(ones(direct).T @ ones(crosses), rows, columns)
    return np.where(having > 0, having / column_counts(direct)[rows].clip(1), 1)


def covered(links: Matrix, ways_up: Iterable[Matrix], rows: Indices, values: Indices) -> Mask:
    """For each row and value, whether the row is linked to something that leads up to the value.

    A way up is passed over where ``links`` mostly take its short cuts too.
    """
    found = np.zeros(len(rows), bool)
    for steps in ways_up:
        near = links @ steps
        if near.nnz and near.multiply(links).nnz < _HABIT * near.nnz:
            found |= meet(transitive_closure(steps).T.tocsr(), values, links, rows)
    return found
