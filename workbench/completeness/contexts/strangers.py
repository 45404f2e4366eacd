"""Classes that nobody declared disjoint, but that the ontology keeps apart all the same."""

import numpy as np

from workbench.core.sparse import Matrix, column_counts, entries, from_cells, join, ones, values_at
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.store import Ontology

_EXPECTED = 5
"""Where chance would put so many things in both of two classes, it is no accident that none is."""
_MOST_PAIRS = 1_000_000


def strangers(onto: Ontology, things: Matrix) -> Matrix:
    """Class by class: large siblings that share none of ``things``, whose rows list their classes.

    Classes at the top count as siblings.
    """
    direct, sizes = class_hierarchy(onto).direct, column_counts(things)
    children, parents, _ = entries(direct)
    tops = np.setdiff1d(np.arange(len(sizes)), children)
    children = np.concatenate([children, tops])
    parents = np.concatenate([parents, np.full(len(tops), len(sizes))])
    children, parents = (side[sizes[children] >= _EXPECTED] for side in (children, parents))
    i, j = join(parents, parents, _MOST_PAIRS)
    one, other, among = children[i], children[j], np.append(sizes, things.shape[0])[parents[i]]
    large = sizes[one] * sizes[other] >= _EXPECTED * among
    one, other = one[large], other[large]
    held = ones(things.multiply(np.isin(np.arange(len(sizes)), one)))
    apart = values_at(held.T @ held, one, other) == 0
    return from_cells(one[apart], other[apart], direct.shape)
