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
    """P1: C ⊑ D."""
    c, d, _ = entries(search.graph.overlaps)
    found = candidates(class_pairs(search.graph, c, d))
    return found[(found.a != found.b) & search.passes(found.support, found.body)]


def equivalent_classes(search: Search) -> pd.DataFrame:
    """P2: C ≡ D, each pair once."""
    found = subclasses(search)
    return found[_in_order(search.graph.classes.iris, found) & _mutual(search, found)]


def subproperties(search: Search) -> pd.DataFrame:
    """P3: s ⊑ r."""
    found = _property_pairs(search.graph, reverse=False)
    return found[(found.a != found.b) & search.passes(found.support, found.pca_body)]


def equivalent_properties(search: Search) -> pd.DataFrame:
    """P4: s ≡ r, each pair once."""
    found = subproperties(search)
    return found[_in_order(search.graph.properties.iris, found) & _mutual(search, found)]


def inverse_properties(search: Search) -> pd.DataFrame:
    """P12: s ≡ r⁻, each pair once. A property that is its own inverse is symmetric."""
    found = _property_pairs(search.graph, reverse=True)
    return found[_in_order(search.graph.properties.iris, found) & _mutual(search, found)]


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


def domains(search: Search) -> pd.DataFrame:
    """P5: ≥1 r ⊑ C."""
    return _end_classes(search, objects=False)


def ranges(search: Search) -> pd.DataFrame:
    """P6: ⊤ ⊑ ∀r.C."""
    return _end_classes(search, objects=True)


def _end_classes(search: Search, *, objects: bool) -> pd.DataFrame:
    r, c, _ = entries(search.graph.end_types[search.graph.end_rows(objects)])
    found = end_pairs(search, r, c, objects=objects)
    return found[found.support >= search.min_confidence * found.pca_body]


def _property_pairs(graph: Graph, *, reverse: bool) -> pd.DataFrame:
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


def _in_order(iris: list[str], found: pd.DataFrame) -> Numbers:
    names = np.array(iris, object)
    return names[found.a] <= names[found.b]


def _mutual(search: Search, found: pd.DataFrame) -> Numbers:
    return search.passes(found.support, found.pca_body, found.pca_head)
