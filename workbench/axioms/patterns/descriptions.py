"""The patterns that describe a class by other classes and by links.

In the embedding, ∃r.C lies one step of r before the centre of C, and an intersection lies between
its parts.
"""

import numpy as np
import pandas as pd

from workbench.axioms.counting.definitions import intersections, restricted_classes
from workbench.axioms.counting.existentials import nested_restrictions
from workbench.axioms.counting.graph import Graph
from workbench.axioms.counting.search import Search
from workbench.axioms.patterns.classes import Subclass
from workbench.axioms.patterns.pattern import Pair, Pattern
from workbench.axioms.transe import Centres
from workbench.axioms.tuning import TUNING
from workbench.core.sparse import Numbers, ratio, values_at, widths
from workbench.ontology.axioms import model as ax
from workbench.ontology.expressions import And, Some


class _Description(Pattern):
    most_per_term = TUNING.descriptions
    margin = 0
    """A definition is a far bolder claim than its genus, so it has to be the better one."""


class Intersection(_Description):
    """A GeriatricCase is exactly whoever is both Elderly and an Inpatient."""

    name, title, form, kinds, slopes = "P9", "Intersection", "C ≡ D ⊓ E", "ccc", ".~~"
    two_way, facts_in_head, arcs = True, 2, ("b", "c", "a")
    implies = ((Subclass, "ab", "ab"), (Subclass, "ac", "ab"))

    def axiom(self, *iris: str) -> ax.Axiom:
        return ax.EquivalentClasses(iris[0], And(iris[1:]))

    def count(self, search: Search) -> pd.DataFrame:
        return intersections(search)

    def sides(self, graph: Graph, *terms: int) -> Pair:
        c, d, e = map(graph.extension, terms)
        return c, np.intersect1d(d, e, True)

    def views(self, centres: Centres, *terms: Numbers) -> list[Pair]:
        c, d, e = (centres.classes[term] for term in terms)
        return [(c, (d + e) / 2), (d, e)]


class Definition(_Description):
    """A HeartPatient is exactly a Patient who has a diagnosis of some HeartDisease."""

    name, title, form, kinds, slopes = "P10", "Definition", "C ≡ D ⊓ ∃r.E", "ccpc", ".~~~"
    two_way, concludes_types, facts_in_head, arcs = True, False, 3, ("b", "cd", "a")
    implies = ((Subclass, "ab", "ab"),)

    def axiom(self, *iris: str) -> ax.Axiom:
        c, d, r, e = iris
        return ax.EquivalentClasses(c, And((d, Some(r, e))))

    def count(self, search: Search) -> pd.DataFrame:
        return restricted_classes(search)

    def sides(self, graph: Graph, *terms: int) -> Pair:
        c, d, r, e = terms
        return graph.extension(c), np.intersect1d(graph.extension(d), graph.extension(r, e), True)

    def views(self, centres: Centres, *terms: Numbers) -> list[Pair]:
        (c, d, r, e), kind = terms, centres.classes
        between = (kind[d] + kind[e] - centres.properties[r]) / 2
        return [(kind[c], between), (kind[c], centres.subjects[r])]


class NestedRestriction(_Description):
    """Every Inpatient stays on something that is led by a Nurse."""

    name, title, form, kinds, slopes = "P11", "Nested restriction", "C ⊑ ∃r.(∃s.D)", "cppc", "-+++"
    concludes_types, facts_in_head, arcs = False, 3, ("a", "bcd")

    def axiom(self, *iris: str) -> ax.Axiom:
        c, r, s, d = iris
        return ax.SubClassOf(c, Some(r, Some(s, d)))

    def count(self, search: Search) -> pd.DataFrame:
        return nested_restrictions(search)

    def sides(self, graph: Graph, *terms: int) -> Pair:
        return graph.extension(terms[0]), graph.extension(*terms[1:])

    def views(self, centres: Centres, *terms: Numbers) -> list[Pair]:
        (c, r, s, d), kind, step = terms, centres.classes, centres.properties
        return [(kind[c], kind[d] - step[r] - step[s]), (kind[c], centres.subjects[r])]

    def adjusted(self, graph: Graph, found: pd.DataFrame) -> Numbers:
        """Whoever has many links meets every class by chance."""
        ends = graph.end_rows(objects=True)[found.c]
        usual = ratio(values_at(graph.end_types, ends, found.d), widths(graph.ends)[ends])
        return found.score * (1 - TUNING.chance_filler_loss + TUNING.chance_filler_loss * usual)
