"""The patterns that relate properties. Their cases are pairs of individuals."""

import numpy as np
import pandas as pd

from workbench.axioms.counting import pairs
from workbench.axioms.counting.chains import chains
from workbench.axioms.counting.graph import Graph
from workbench.axioms.counting.search import Search
from workbench.axioms.patterns.pattern import Pair, Pattern, smaller_side_first
from workbench.axioms.transe import Centres
from workbench.core.sparse import Matrix, Numbers, entries, off_diagonal, widths
from workbench.ontology.axioms import model as ax


class _TwoProperties(Pattern):
    kinds, slopes, concludes_types = "pp", "..", False

    def sides(self, graph: Graph, *terms: int) -> Pair:
        return graph.pairs(terms[0]), graph.pairs(terms[1])

    def views(self, centres: Centres, *terms: Numbers) -> list[Pair]:
        s, r = terms
        return [(of[s], of[r]) for of in (centres.properties, centres.subjects, centres.objects)]

    def passed_over(self, graph: Graph, found: pd.DataFrame) -> Numbers:
        return widths(off_diagonal(self.settled(graph)))[found.a] > 0


class Subproperty(_TwoProperties):
    """Whoever is operated on by someone is treated by them."""

    name, title, form, slopes = "P3", "Sub-property", "s ⊑ r", "-+"

    def axiom(self, *iris: str) -> ax.Axiom:
        return ax.SubPropertyOf(*iris)

    def count(self, search: Search) -> pd.DataFrame:
        return pairs.subproperties(search)

    def settled(self, graph: Graph) -> Matrix:
        return graph.properties_above

    hierarchy = settled

    def adjusted(self, graph: Graph, found: pd.DataFrame) -> Numbers:
        return smaller_side_first(found)


class EquivalentProperties(_TwoProperties):
    """To be prescribed a drug is to take it."""

    name, title, form = "P4", "Equivalent properties", "s ≡ r"
    two_way, implies = True, ((Subproperty, "ab", "ab"), (Subproperty, "ba", "ab"))

    def axiom(self, *iris: str) -> ax.Axiom:
        return ax.EquivalentProperties(*iris)

    def count(self, search: Search) -> pd.DataFrame:
        return pairs.mutual(search, pairs.subproperties(search), search.graph.properties.iris)

    def settled(self, graph: Graph) -> Matrix:
        return graph.properties_above.multiply(graph.properties_above.T)


class InverseProperties(_TwoProperties):
    """One property is another read backwards. One that is its own inverse is symmetric."""

    name, title, form, two_way = "P12", "Inverse properties", "s ≡ r⁻", True

    def axiom(self, *iris: str) -> ax.Axiom:
        return ax.InverseProperties(*iris)

    def count(self, search: Search) -> pd.DataFrame:
        found = pairs.property_pairs(search.graph, reverse=True)
        return pairs.mutual(search, found, search.graph.properties.iris)

    def sides(self, graph: Graph, *terms: int) -> Pair:
        return graph.pairs(terms[0]), graph.pairs(terms[1], reverse=True)

    def views(self, centres: Centres, *terms: Numbers) -> list[Pair]:
        (s, r), step, start, end = terms, centres.properties, centres.subjects, centres.objects
        return [(step[s], -step[r]), (start[s], end[r]), (end[s], start[r])]

    def settled(self, graph: Graph) -> Matrix:
        return graph.inverses

    def passed_over(self, graph: Graph, found: pd.DataFrame) -> Numbers:
        return widths(graph.inverses)[found.a] > 0


class Chain(Pattern):
    """Whoever stays on a ward that is part of a hospital is admitted to that hospital."""

    name, title, form, kinds, slopes = "P7", "Property chain", "r1 ∘ r2 ⊑ s", "ppp", "--+"
    concludes_types = False

    def axiom(self, *iris: str) -> ax.Axiom:
        return ax.PropertyChain(iris[:2], iris[2])

    def count(self, search: Search) -> pd.DataFrame:
        return chains(search)

    def sides(self, graph: Graph, *terms: int) -> Pair:
        (starts, steps), (middles, onward) = graph.links(terms[0]), graph.links(terms[1])
        x, z, _ = entries(Matrix(steps[:, middles] @ onward))
        return starts[x].astype(np.int64) * graph.size + z, graph.pairs(terms[2])

    def views(self, centres: Centres, *terms: Numbers) -> list[Pair]:
        (r1, r2, s), step, start, end = terms, centres.properties, centres.subjects, centres.objects
        return [(step[r1] + step[r2], step[s]), (start[r1], start[s]), (end[r2], end[s])]

    def known(self, graph: Graph, found: pd.DataFrame) -> Numbers:
        """Those that a stated chain implies, read forwards or backwards."""
        back, below = len(graph.properties), graph.roles.T.tocsr()
        stated = [(links[0], links[1], whole) for links, whole in graph.chains if len(links) == 2]
        known = np.zeros(len(found), bool)
        for r1, r2, s in stated + [(r2 + back, r1 + back, s + back) for r1, r2, s in stated]:
            fits = below[[r1]].toarray()[0, found.a] * below[[r2]].toarray()[0, found.b]
            known |= fits * graph.roles[[s]].toarray()[0, found.c] > 0
        return known

    def restated(self, graph: Graph, terms: pd.DataFrame) -> pd.DataFrame:
        """The same chain read backwards through named inverses."""
        p, q, _ = entries(graph.inverses)
        inverse = np.full(len(graph.properties), -1)
        inverse[p] = q
        return pd.DataFrame({"a": inverse[terms.b], "b": inverse[terms.a], "c": inverse[terms.c]})
