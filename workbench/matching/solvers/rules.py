"""The structural rules, grounded over the candidates. All three methods share them."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from workbench.core.sparse import Floats, Ints, Matrix, column_counts, from_values, ratio, scaled
from workbench.matching.evidence.structure import Structure
from workbench.matching.solvers.coherence import Coherence
from workbench.matching.solvers.model import Model

SUPPORT = 2.0
"""The log-odds that a match adds to a pair linked to it in the same way on both sides."""


def supports(source: Structure, target: Structure, i: Ints, j: Ints) -> dict[str, Matrix]:
    """For each kind of link, ``[c, d]``: how much candidate c and the one it leads to agree.

    A link counts for less the more links of its kind leave its start or reach its end.
    """
    found = {}
    for name, links in source.links.items():
        left, right = _thinned(links), _thinned(target.links[name])
        both = left[i][:, i].multiply(right[j][:, j]).tocoo()
        apart = (i[both.row] != i[both.col]) & (j[both.row] != j[both.col])
        cells = both.row[apart], both.col[apart]
        found[name] = Matrix((SUPPORT * both.data[apart], cells), shape=both.shape)
    return found


def _thinned(links: Matrix) -> Matrix:
    leaving, arriving = np.diff(links.indptr), column_counts(links)
    return scaled(links, ratio(1, leaving**0.25), ratio(1, arriving**0.25))


def ground(
    log_odds: Floats,
    support: Mapping[str, Matrix],
    coherence: Coherence,
    ends: tuple[Ints, ...],
) -> Model:
    """``ends`` holds each candidate's entity on every side where entities may match only once."""
    size, candidates = len(log_odds), np.arange(len(log_odds))
    total = sum(support.values(), Matrix((size, size)))
    rivals = [from_values(end, candidates, (end.max(initial=0) + 1, size)) for end in ends]
    first, second = coherence.conflicting_pairs()
    for end in ends:
        distinct = end[first] != end[second]
        first, second = first[distinct], second[distinct]
    rows = np.tile(np.arange(len(first)), 2)
    conflicts = from_values(rows, np.r_[first, second], (len(first), size))
    return Model(
        log_odds, total.maximum(total.T), sparse.vstack([*rivals, conflicts], format="csr")
    )
