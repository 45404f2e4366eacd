"""Of suggestions that exclude each other, the better one. They are always given best first."""

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.core.kernels import kernel
from workbench.core.sparse import Indices, Lists, Mask, lists


def first_of_pair(ones: Indices, others: Indices) -> Mask:
    """Whether each pair of numbers is new."""
    return ~pd.Index(ones.astype(np.int64) << 32 | others).duplicated()


def one_way(ones: Indices, others: Indices) -> Mask:
    """Whether each link comes before its reverse."""
    return first_of_pair(np.minimum(ones, others), np.maximum(ones, others))


def first_served(
    groups: Indices, kinds: Indices, needs: sparse.csr_array, bars: sparse.csr_array
) -> Mask:
    """Whether each suggestion needs nothing that a better one, kept in its group, has barred.

    ``needs`` and ``bars`` have a row for each kind.
    """
    order, kept = np.argsort(groups, kind="stable"), np.empty(len(groups), bool)
    groups, kinds = (places[order].astype(np.int32) for places in (groups, kinds))
    kept[order] = _first_served(groups, kinds, lists(needs), lists(bars), needs.shape[1])
    return kept


@kernel
def _first_served(groups: Indices, kinds: Indices, needs: Lists, bars: Lists, width: int) -> Mask:
    kept, barred_in = np.zeros(len(groups), np.bool_), np.full(width, -1, np.int32)
    for at, kind in enumerate(kinds):
        for item in needs.items[needs.starts[kind] : needs.starts[kind + 1]]:
            if barred_in[item] == groups[at]:
                break
        else:
            kept[at] = True
            for item in bars.items[bars.starts[kind] : bars.starts[kind + 1]]:
                barred_in[item] = groups[at]
    return kept
