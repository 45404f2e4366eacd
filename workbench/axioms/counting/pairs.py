"""Counts for the patterns of two terms: one sparse product each."""

import numpy as np
import pandas as pd

from workbench.axioms.counting.graph import Graph
from workbench.axioms.counting.search import Columns, Search, candidates, columns
from workbench.core.sparse import Numbers, entries, ratio, values_at, widths


def class_pairs(graph: Graph, c: Numbers, d: Numbers) -> Columns:
    """The counts of C against D, for given pairs of classes."""
    sizes = graph.class_sizes
    support = values_at(graph.overlaps, c, d)
    return columns((c, d), support, sizes[c], sizes[d], baseline=ratio(sizes[d], graph.size))


def subclasses(search: Search) -> pd.DataFrame:
    """C ⊑ D."""
    c, d, support = entries(search.graph.overlaps)
    kept = (c != d) & search.passes(support, search.graph.class_sizes[c])
    return candidates(class_pairs(search.graph, c[kept], d[kept]))


def subproperties(search: Search) -> pd.DataFrame:
    """s ⊑ r."""
    found = property_pairs(search.graph, reverse=False)
    return found[(found.a != found.b) & search.passes(found.support, found.pca_body)]


def end_pairs(search: Search, r: Numbers, c: Numbers, *, objects: bool) -> pd.DataFrame:
    """The counts of the subjects or objects of r against C, for given pairs.

    Many facts may share one end, so here the support threshold applies to the facts.
    """
    graph = search.graph
    rows, sizes = graph.end_rows(objects)[r], graph.class_sizes[c]
    found = columns(
        (r, c),
        values_at(graph.end_types, rows, c),
        widths(graph.ends)[rows],
        sizes,
        pca_body=(graph.ends @ graph.typed)[rows],
        baseline=ratio(sizes, graph.size),
    )
    facts = (graph.arriving if objects else graph.leaving).sum(axis=1)
    return candidates(found)[search.passes(facts[r])]


def property_pairs(graph: Graph, *, reverse: bool) -> pd.DataFrame:
    """The counts of s against r, or against r read backwards."""
    s, r, support = entries(graph.shared_pairs[reverse])
    answered = (graph.arriving if reverse else graph.leaving) @ graph.properties_of
    found = columns(
        (s, r),
        support,
        graph.link_counts[s],
        graph.link_counts[r],
        pca_body=values_at(answered, s, r),
        pca_head=values_at(answered, r, s),
        degenerate=values_at(graph.loops @ graph.loops.T, s, r) if reverse else 0,
    )
    return candidates(found)


def mutual(search: Search, found: pd.DataFrame, iris: list[str]) -> pd.DataFrame:
    """The pairs that hold in both directions, each once."""
    names = np.array(iris, object)
    in_order = names[found.a] <= names[found.b]
    return found[in_order & search.passes(found.support, found.pca_body, found.pca_head)]
