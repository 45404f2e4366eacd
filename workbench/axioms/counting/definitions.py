"""Counts for the definitions P9 and P10. Pairwise overlaps rule most of them out beforehand."""

import numpy as np
import pandas as pd

from workbench.axioms.counting.existentials import restrictions, typical_properties
from workbench.axioms.counting.pairs import subclasses
from workbench.axioms.counting.search import Search, candidates, columns
from workbench.core.kernels import kernel
from workbench.core.sparse import Lists, Matrix, Numbers, entries, lists, tally, values_at, widths
from workbench.core.sparse_kernels import has

_STEPS_A_PAIR = 20
"""A pair of genera is held in memory, so the budget must allow fewer of them than of steps."""


def intersections(search: Search) -> pd.DataFrame:
    """C ≡ D ⊓ E, where neither of D and E is known to include the other."""
    graph, sizes = search.graph, search.graph.class_sizes
    c, d, e = _pairs_of_genera(search)
    in_d, in_e, head = (values_at(graph.overlaps, *pair) for pair in ((c, d), (c, e), (d, e)))
    hopeful = search.passes(np.minimum(in_d, in_e), head)
    hopeful &= search.affordable(
        hopeful * sizes[c], "definitions", lambda i: search.class_name(c[i])
    )
    c, d, e, in_d, in_e, head = (column[hopeful] for column in (c, d, e, in_d, in_e, head))
    support, unsure = np.minimum(in_d, in_e), np.maximum(in_d, in_e) < sizes[c]
    members, types = lists(graph.members), lists(graph.types)
    support[unsure] = _in_all_three(members, types, types, c[unsure], d[unsure], e[unsure])
    baseline = np.maximum(in_d / sizes[d], in_e / sizes[e])
    found = candidates(columns((c, d, e), support, sizes[c], head, baseline=baseline))
    return found[search.passes(support, sizes[c], head)]


def _pairs_of_genera(search: Search) -> tuple[Numbers, Numbers, Numbers]:
    """Each class with two of its genera that are not nested. A long chain has few such pairs."""
    graph, genera = search.graph, _genera(search)
    order = np.argsort(np.argsort(np.array(graph.classes.iris, object)))
    d, e, _ = entries(genera.T.tocsr() @ genera)
    nested = values_at(graph.above, d, e) + values_at(graph.above, e, d) > 0
    kept = (order[d] < order[e]) & ~nested
    partners = tally(d[kept], e[kept], genera.shape)
    tried = widths(partners)
    costs = genera @ tried + (genera @ np.sign(tried)) * widths(genera)
    fits = search.affordable(costs * _STEPS_A_PAIR, "classes", search.class_name)
    c, d, _ = entries(genera)
    c, d = (column[fits[c] & (tried[d] > 0)] for column in (c, d))
    which, e, _ = entries(genera[c].multiply(partners[d]))
    return c[which], d[which], e


def restricted_classes(search: Search) -> pd.DataFrame:
    """C ≡ D ⊓ ∃r.E. The simpler statement is C ≡ D."""
    graph, genera, parts = search.graph, _genera(search), []
    sizes = graph.class_sizes
    wanted = np.isin(np.arange(len(graph.properties)), typical_properties(search)[0])
    for r, types, fillers, overlaps in restrictions(search, wanted):
        c, e, in_e = entries(overlaps)
        c, e, in_e = (column[search.passes(in_e, sizes[c])] for column in (c, e, in_e))
        which, d, _ = entries(genera[c])
        if len(which) == 0:
            continue
        c, e, in_e = c[which], e[which], in_e[which]
        in_d, head = values_at(graph.overlaps, c, d), values_at(overlaps, d, e)
        support = np.minimum(in_d, in_e)
        unsure = search.passes(support, head) & (in_d < sizes[c])
        members = lists(types.T.tocsr())
        support[unsure] = _in_all_three(
            members, lists(types), lists(fillers), c[unsure], d[unsure], e[unsure]
        )
        found = columns(
            (c, d, r, e),
            support,
            sizes[c],
            head,
            pca_body=types.sum(axis=0)[c],
            baseline=in_d / sizes[d],
        )
        kept = search.passes(support, sizes[c], head)
        parts.append({name: values[kept] for name, values in found.items()})
    return candidates(*parts)


def _genera(search: Search) -> Matrix:
    """Class by class: those that hold much of it, other than its own subclasses."""
    found = subclasses(search)
    found = found[values_at(search.graph.above, found.b, found.a) == 0]
    return tally(found.a.to_numpy(), found.b.to_numpy(), search.graph.above.shape)


@kernel
def _in_all_three(
    members: Lists, types: Lists, others: Lists, c: Numbers, d: Numbers, e: Numbers
) -> Numbers:
    """For each candidate, the members of c with d among their types and e among their others."""
    counts = np.zeros(len(c), np.int64)
    for i in range(len(c)):
        for x in members.items[members.starts[c[i]] : members.starts[c[i] + 1]]:
            counts[i] += has(types, x, d[i]) and has(others, x, e[i])
    return counts
