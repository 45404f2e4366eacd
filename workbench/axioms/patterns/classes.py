"""The patterns that relate two named classes."""

import numpy as np
import pandas as pd

from workbench.axioms.counting import pairs
from workbench.axioms.counting.graph import Graph
from workbench.axioms.counting.search import Search
from workbench.axioms.patterns.pattern import Pair, Pattern, other_class_stated, smaller_side_first
from workbench.axioms.patterns.subclass_signs import SIGNS, SubclassSigns
from workbench.axioms.transe import Centres
from workbench.axioms.tuning import TUNING
from workbench.core.sparse import Matrix, Numbers, off_diagonal, row_products, values_at, widths
from workbench.ontology.axioms import model as ax


class _TwoClasses(Pattern):
    kinds, arcs = "cc", ("a", "b")

    def sides(self, graph: Graph, *terms: int) -> Pair:
        return graph.extension(terms[0]), graph.extension(terms[1])

    def views(self, centres: Centres, *terms: Numbers) -> list[Pair]:
        return [(centres.classes[terms[0]], centres.without(terms[1], terms[0]))]

    def passed_over(self, graph: Graph, found: pd.DataFrame) -> Numbers:
        return other_class_stated(graph, off_diagonal(self.settled(graph)), found)

    def left_members(self, graph: Graph, first: Numbers) -> tuple[Matrix, Numbers]:
        return graph.members, first


class Subclass(_TwoClasses):
    """Every Smoker is a Patient. Names and likeness suggest it too, where no individual is both."""

    name, title, form, slopes = "P1", "Subclass", "C ⊑ D", "-+"
    has_faint_signs = True

    def axiom(self, *iris: str) -> ax.Axiom:
        return ax.SubClassOf(*iris)

    def count(self, search: Search) -> pd.DataFrame:
        return pairs.subclasses(search)

    def admitted(self, search: Search, found: pd.DataFrame) -> pd.DataFrame:
        return SubclassSigns(search.graph).extend(search, found)

    def settled(self, graph: Graph) -> Matrix:
        return graph.above

    hierarchy = settled

    def adjusted(self, graph: Graph, found: pd.DataFrame) -> Numbers:
        return np.maximum(smaller_side_first(found), found.hint)

    def standing(self, search: Search, found: pd.DataFrame) -> pd.DataFrame:
        """A sign counts most for a class with no superclass, and least far from the stated ones."""
        above, together = search.graph.above, found.together >= search.min_confidence
        parents, a, b = off_diagonal(above), found.a.to_numpy(), found.b.to_numpy()
        had, prior = widths(parents)[a], np.ones(len(found))
        placed = ~together.to_numpy() & (had > 0)
        shared = row_products(parents, a[placed], above, b[placed])
        prior[placed] = np.where(shared == had[placed], TUNING.refines, TUNING.elsewhere)
        return found.assign(usable=together | found.hinted, prior=prior)

    def features(self, graph: Graph, found: pd.DataFrame) -> list[Numbers]:
        """Only what a stated link leaves unchanged: its confidence is 1 by inheritance."""
        return [found[sign].to_numpy(float) for sign in SIGNS]


class EquivalentClasses(_TwoClasses):
    """A FamilyDoctor is the same as a GeneralPractitioner."""

    name, title, form, slopes = "P2", "Equivalent classes", "C ≡ D", "~~"
    two_way, implies = True, ((Subclass, "ab", "ab"), (Subclass, "ba", "ab"))

    def axiom(self, *iris: str) -> ax.Axiom:
        return ax.EquivalentClasses(*iris)

    def count(self, search: Search) -> pd.DataFrame:
        return pairs.mutual(search, pairs.subclasses(search), search.graph.classes.iris)

    def admitted(self, search: Search, found: pd.DataFrame) -> pd.DataFrame:
        """Not a known superclass that has further subclasses, or no members of its own."""
        graph = search.graph
        below, own = graph.above.sum(axis=0), graph.stated.sum(axis=0)

        def two_levels(narrow: pd.Series, wide: pd.Series) -> Numbers:
            apart = (below[wide] > below[narrow] + 1) | (own[wide] == 0)
            return (values_at(graph.above, narrow, wide) > 0) & apart

        return found[~(two_levels(found.a, found.b) | two_levels(found.b, found.a))]

    def settled(self, graph: Graph) -> Matrix:
        return graph.above.multiply(graph.above.T)
