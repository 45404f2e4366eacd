"""Counts for r1 ∘ r2 ⊑ s: one walk along each r1 settles every r2 and s."""

import numpy as np
import pandas as pd

from workbench.axioms.counting.graph import Graph
from workbench.axioms.counting.search import Search, candidates, columns
from workbench.core.kernels import kernel
from workbench.core.sparse import Lists, Numbers, entries, lists, ratio, tally, widths

Edges = tuple[Numbers, Numbers, Numbers, Numbers, Numbers]


def chains(search: Search) -> pd.DataFrame:
    """A case is a pair (x, z), however many paths join it.

    The simpler statement is that s links all its subjects to all its objects.
    """
    graph = search.graph
    first, second = _pairs_to_walk(search)
    used = np.flatnonzero(graph.link_counts)
    edges = _edges_by_subject(graph, used)
    scratch = np.zeros(len(graph.subject), np.int64), np.full(graph.size, -1, np.int64)
    density = ratio(graph.link_counts, widths(graph.leaving) * widths(graph.arriving))
    parts = []
    for r1 in np.unique(first):
        search.progress(graph.link_starts[r1] / len(graph.subject), "Counting chains")
        r2 = second[first == r1]
        rows = np.full(len(used), -1)
        rows[np.searchsorted(used, r2)] = np.arange(len(r2))
        subjects, objects = graph.links(r1)
        body, counts = np.zeros(len(r2), np.int64), np.zeros((3, len(r2), len(used)), np.int64)
        _walk(subjects, lists(objects), edges, rows, graph.link_starts[r1], scratch, body, counts)
        support, proper, answered = counts
        i, j = np.nonzero(search.passes(support, answered))
        parts.append(
            columns(
                (r1, r2[i], used[j]),
                support[i, j],
                body[i],
                graph.link_counts[used[j]],
                pca_body=answered[i, j],
                degenerate=support[i, j] - proper[i, j],
                baseline=density[used[j]] * answered[i, j] / body[i],
            )
        )
    return candidates(*parts)


def _pairs_to_walk(search: Search) -> tuple[Numbers, Numbers]:
    graph = search.graph
    onward = tally(graph.subject, graph.property, (graph.size, len(graph.properties)))
    first, second, paths = entries(graph.arriving.astype(np.int64) @ onward)
    first, second, paths = (column[search.passes(paths)] for column in (first, second, paths))
    fits = search.affordable(
        paths + np.count_nonzero(graph.link_counts),
        "pairs of properties",
        lambda i: f"{search.property_name(first[i])} ∘ {search.property_name(second[i])}",
    )
    return first[fits], second[fits]


def _edges_by_subject(graph: Graph, used: Numbers) -> Edges:
    """Each subject's first edge; then each edge's property, object, arrival and end of run.

    An arrival numbers a (property, object) pair. A run is one subject's edges of one property.
    """
    order = np.argsort(graph.subject, kind="stable")
    starts = np.concatenate([[0], np.cumsum(np.bincount(graph.subject, minlength=graph.size))])
    arrivals = np.unique(graph.property.astype(np.int64) << 32 | graph.object, return_inverse=True)
    properties = np.searchsorted(used, graph.property).astype(np.int32)[order]
    runs = graph.subject[order].astype(np.int64) << 32 | properties
    return starts, properties, graph.object[order], arrivals[1][order], runs.searchsorted(runs + 1)


@kernel
def _walk(
    subjects: Numbers,
    links: Lists,
    edges: Edges,
    rows: Numbers,
    visit: int,
    scratch: tuple[Numbers, Numbers],
    body: Numbers,
    counts: Numbers,
) -> None:
    """Add to ``body[row]`` and to ``counts[:, row, s]``: support, proper support and PCA body.

    ``rows`` gives each wanted r2 its row. ``visit`` differs for every subject of every call, so
    that ``reached`` never needs clearing.
    """
    starts, properties, objects, arrivals, run_ends = edges
    reached, direct = scratch
    found, touched = np.zeros(len(body), np.int64), np.empty(len(body), np.int64)
    for i, x in enumerate(subjects):
        mark, count = 2 * (visit + i), 0
        parallel = np.empty(starts[x + 1] - starts[x], np.int64)
        for e in range(starts[x], starts[x + 1]):
            parallel[e - starts[x]], direct[objects[e]] = direct[objects[e]], e
        for y in links.items[links.starts[i] : links.starts[i + 1]]:
            run = starts[y]
            while run < starts[y + 1]:
                row = rows[properties[run]]
                for f in range(run, run_ends[run] if row >= 0 else run):
                    z = objects[f]
                    before = max(reached[arrivals[f]] - mark, 0)
                    now = 2 if x != y and y != z and z != x else 1
                    if now <= before:
                        continue
                    reached[arrivals[f]] = mark + now
                    if found[row] == 0:
                        touched[count] = row
                        count += 1
                    found[row] += before == 0
                    e = direct[z]
                    while e >= 0:
                        counts[0, row, properties[e]] += before == 0
                        counts[1, row, properties[e]] += now == 2
                        e = parallel[e - starts[x]]
                run = run_ends[run]
        for row in touched[:count]:
            body[row] += found[row]
            run = starts[x]
            while run < starts[x + 1]:
                counts[2, row, properties[run]] += found[row]
                run = run_ends[run]
            found[row] = 0
        for z in objects[starts[x] : starts[x + 1]]:
            direct[z] = -1
