"""Counts for the implications with an existential restriction."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.axioms.counting.graph import Graph
from workbench.axioms.counting.search import Search, candidates, columns
from workbench.core.kernels import kernel
from workbench.core.sparse import (
    Lists,
    Matrix,
    Numbers,
    entries,
    lists,
    ones,
    ratio,
    values_at,
    widths,
)


class Restrictions(NamedTuple):
    """All restrictions ∃r.E on one property, over that property's subjects."""

    r: int
    types: Matrix
    """Subject by class."""
    fillers: Matrix
    """Subject by E: one where it is in ∃r.E."""
    overlaps: Matrix
    """C by E: the size of C ⊓ ∃r.E."""


def restrictions(search: Search, wanted: Numbers) -> Iterator[Restrictions]:
    """The restrictions on each wanted property that the budget allows."""
    graph = search.graph
    depth = widths(graph.types)
    costs = _by_property(graph, depth[graph.subject] * depth[graph.object]) * wanted
    fits = search.affordable(costs, "properties", search.property_name)
    for r in np.flatnonzero(fits & (costs > 0)).tolist():
        search.progress(graph.link_starts[r] / len(graph.subject), "Counting restrictions")
        subjects, objects = graph.links(r)
        types, fillers = graph.types[subjects], ones(objects @ graph.types)
        yield Restrictions(r, types, fillers, types.T.tocsr() @ fillers)


def typical_properties(search: Search) -> tuple[Numbers, Numbers, Numbers]:
    """The pairs (r, C) in which enough members of C have an r for C ⊑ ∃r.…, and how many do."""
    graph = search.graph
    r, c, having = entries(graph.end_types[graph.end_rows(objects=False)])
    typical = search.passes(having, graph.class_sizes[c]) & (graph.link_counts[r] > 0)
    return r[typical], c[typical], having[typical]


def qualified_domains(search: Search) -> pd.DataFrame:
    """∃r.C ⊑ D. The simpler statement is that r has the domain D."""
    graph, parts = search.graph, []
    for r, types, fillers, overlaps in restrictions(search, search.passes(graph.link_counts)):
        typed = np.sign(widths(types))
        answered = fillers.T @ typed
        d, c, support = entries(overlaps)
        d, c, support = (column[search.passes(support, answered[c])] for column in (d, c, support))
        body, in_domain = fillers.sum(axis=0)[c], types.sum(axis=0)[d]
        gain = np.maximum(
            ratio(ratio(in_domain, typed.sum()), ratio(support, answered[c])),
            ratio(in_domain / len(typed), support / body),
        )
        parts.append(
            columns(
                (r, c, d),
                support,
                body,
                graph.class_sizes[d],
                pca_body=answered[c],
                baseline=gain * support / body,
            )
        )
    return candidates(*parts)


def nested_restrictions(search: Search) -> pd.DataFrame:
    """C ⊑ ∃r.(∃s.D)."""
    graph, sizes = search.graph, search.graph.class_sizes
    r_of, c_of, answered = typical_properties(search)
    if len(r_of) == 0:
        return candidates()
    inner, s_of, d_of = _inner_restrictions(graph)
    # Each subject is walked once for the size of the head, and once for each hopeful class.
    walks = 1 + ratio(np.bincount(r_of, answered, len(graph.properties)), widths(graph.leaving))
    costs = _by_property(graph, widths(inner)[graph.object]) * np.where(walks > 1, walks, 0)
    fits = search.affordable(costs, "properties", search.property_name)
    features, parts = lists(inner), []
    for r in np.flatnonzero(fits & (costs > 0)).tolist():
        search.progress(graph.link_starts[r] / len(graph.subject), "Counting nested restrictions")
        subjects, objects = graph.links(r)
        c, having = c_of[r_of == r], answered[r_of == r]
        everyone = Matrix(np.ones((1, len(subjects)), np.int32))
        groups = sparse.vstack([graph.types[subjects].T.tocsr()[c], everyone], format="csr")
        floors = np.append(np.maximum(search.min_support, search.min_confidence * sizes[c]), np.inf)
        found, heads = _reach(lists(groups), floors, lists(objects), features, len(s_of))
        i, f, support = found.reshape(-1, 3).T
        terms = c[i], r, s_of[f], d_of[f]
        parts.append(
            columns(
                terms,
                support,
                sizes[c[i]],
                heads[f],
                pca_body=having[i],
                baseline=heads[f] / graph.size,
            )
        )
    table = candidates(*parts)
    return table.assign(degenerate=table.support * _doubles_back(graph, table))


def _by_property(graph: Graph, cost_of_link: Numbers) -> Numbers:
    return np.bincount(graph.property, cost_of_link, len(graph.properties))


def _inner_restrictions(graph: Graph) -> tuple[Matrix, Numbers, Numbers]:
    """Individual by restriction ∃s.D, with the s and the D of each column."""
    count = len(graph.classes)
    rows, numbers, keys, offset = [], [], [], 0
    for s in np.flatnonzero(graph.link_counts).tolist():
        subjects, objects = graph.links(s)
        who, d, _ = entries(objects @ graph.types)
        present = np.bincount(d, minlength=count) > 0
        rows.append(subjects[who])
        numbers.append((offset - 1 + np.cumsum(present)).astype(np.int32)[d])
        keys.append(s * count + np.flatnonzero(present))
        offset += len(keys[-1])
    places = np.concatenate(rows), np.concatenate(numbers)
    matrix = Matrix((np.ones(len(places[0]), bool), places), shape=(graph.size, offset))
    return matrix, *np.divmod(np.concatenate(keys), count)


def _doubles_back(graph: Graph, table: pd.DataFrame) -> Numbers:
    """Where a step mostly stays in place, or s mostly leads back to the start."""
    stays = 2 * widths(graph.loops) > graph.link_counts
    returns = 2 * values_at(graph.shared_pairs[1], table.b, table.c) > graph.link_counts[table.b]
    return stays[table.b] | stays[table.c] | returns


@kernel
def _reach(
    groups: Lists, floors: Numbers, links: Lists, features: Lists, width: int
) -> tuple[Numbers, Numbers]:
    """For each group, count the members that have a neighbour with each feature.

    Returns the (group, feature, count) triples that reach the group's floor, in one flat array,
    and all counts of the last group.
    """
    counts, last_visit = np.zeros(width, np.int64), np.zeros(width, np.int64)
    touched, found = np.empty(width, np.int64), []
    visit = count = 0
    for group in range(len(floors)):
        for f in touched[:count]:
            counts[f] = 0
        count = 0
        for x in groups.items[groups.starts[group] : groups.starts[group + 1]]:
            visit += 1
            for y in links.items[links.starts[x] : links.starts[x + 1]]:
                for f in features.items[features.starts[y] : features.starts[y + 1]]:
                    if last_visit[f] != visit:
                        last_visit[f] = visit
                        if counts[f] == 0:
                            touched[count] = f
                            count += 1
                        counts[f] += 1
        for f in touched[:count]:
            if counts[f] >= floors[group]:
                found.append(group)
                found.append(f)
                found.append(counts[f])
    return np.array(found), counts
