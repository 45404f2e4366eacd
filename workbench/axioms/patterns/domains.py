"""The patterns that give a class to the subjects or the values of a property."""

import numpy as np
import pandas as pd

from workbench.axioms.counting import pairs
from workbench.axioms.counting.existentials import qualified_domains
from workbench.axioms.counting.graph import Graph
from workbench.axioms.counting.search import Search
from workbench.axioms.patterns.name_hints import FULLY, named_ranges
from workbench.axioms.patterns.pattern import Pair, Pattern, other_class_stated
from workbench.axioms.patterns.stated_uses import leaves_out
from workbench.axioms.transe import Centres
from workbench.axioms.tuning import TUNING
from workbench.core.sparse import Matrix, Numbers, entries, row, values_at, widths
from workbench.ontology import schema
from workbench.ontology.axioms import model as ax
from workbench.ontology.expressions import Inverse, Some
from workbench.reasoning.entailment import Entailment


class QualifiedDomain(Pattern):
    """Whoever takes some Insulin is a Diabetic."""

    name, title, form, kinds, slopes = "P8", "Qualified domain", "∃r.C ⊑ D", "pcc", "--+"
    judged_by_typed, arcs = True, ("ab", "c")

    def axiom(self, *iris: str) -> ax.Axiom:
        return ax.SubClassOf(Some(*iris[:2]), iris[2])

    def count(self, search: Search) -> pd.DataFrame:
        return qualified_domains(search)

    def sides(self, graph: Graph, *terms: int) -> Pair:
        return graph.extension(*terms[:2]), graph.extension(terms[2])

    def views(self, centres: Centres, *terms: Numbers) -> list[Pair]:
        (r, c, d), kind = terms, centres.classes
        return [(kind[c] - centres.properties[r], kind[d]), (centres.subjects[r], kind[d])]

    def settled(self, graph: Graph) -> Matrix:
        return schema.domains(graph.onto)

    def standing(self, search: Search, found: pd.DataFrame) -> pd.DataFrame:
        """Those that a domain entails teach nothing about fillers."""
        return super().standing(search, found).assign(usable=~found.known)


class _End(Pattern):
    kinds, slopes, judged_by_typed, keeps_best_per_term = "pc", ".+", True, True
    objects: bool
    """Whether it speaks of the property's values, and not of its subjects."""

    def axiom(self, *iris: str) -> ax.Axiom:
        return (ax.Range if self.objects else ax.Domain)(*iris)

    def count(self, search: Search) -> pd.DataFrame:
        r, c, _ = entries(search.graph.end_types[search.graph.end_rows(self.objects)])
        found = pairs.end_pairs(search, r, c, objects=self.objects)
        return found[found.support >= search.min_confidence * found.pca_body]

    def sides(self, graph: Graph, *terms: int) -> Pair:
        return row(graph.ends, graph.end_rows(self.objects)[terms[0]]), graph.extension(terms[1])

    def views(self, centres: Centres, *terms: Numbers) -> list[Pair]:
        ends = centres.objects if self.objects else centres.subjects
        return [(ends[terms[0]], centres.classes[terms[1]])]

    def admitted(self, search: Search, found: pd.DataFrame) -> pd.DataFrame:
        """All of them: many facts may share one end, so a single case can be enough."""
        return found

    def settled(self, graph: Graph) -> Matrix:
        return (schema.ranges if self.objects else schema.domains)(graph.onto)

    def passed_over(self, graph: Graph, found: pd.DataFrame) -> Numbers:
        return other_class_stated(graph, graph.declared_ends[graph.end_rows(self.objects)], found)

    def overreaches(
        self, graph: Graph, entailment: Entailment, complete: float, *iris: str
    ) -> bool:
        role = Inverse(iris[0]) if self.objects else iris[0]
        return leaves_out(graph, entailment, complete, role, iris[1])

    def left_members(self, graph: Graph, first: Numbers) -> tuple[Matrix, Numbers]:
        return graph.ends, graph.end_rows(self.objects)[first]

    def features(self, graph: Graph, found: pd.DataFrame) -> list[Numbers]:
        """Also how general the class is, and how often *other* ends name it or its kin."""
        own, declared, above = (
            graph.end_rows(self.objects)[found.a],
            graph.declared_ends,
            graph.above,
        )
        itself, with_below, with_above = (
            kin.sum(axis=0)[found.b] - values_at(kin, own, found.b)
            for kin in (declared, declared @ above, declared @ above.T)
        )
        counts = [above.sum(axis=0)[found.b], itself, with_below - itself, with_above - itself]
        more = [found.refuted, found.named, widths(above)[found.b], *np.log1p(counts)]
        return super().features(graph, found) + more


class Domain(_End):
    """Whoever stays on something is an Inpatient."""

    name, title, form, objects = "P5", "Domain", "≥1 r ⊑ C", False
    implies = ((QualifiedDomain, "ab", "ac"),)


class Range(_End):
    """Whoever leads something is a Nurse. A name suggests it too: hasAtom leads to Atoms."""

    name, title, form, objects = "P6", "Range", "⊤ ⊑ ∀r.C", True

    def admitted(self, search: Search, found: pd.DataFrame) -> pd.DataFrame:
        """Also the classes without members that a property's name spells out."""
        graph = search.graph
        r, c, match = entries(named_ranges(graph))
        unused = (match == FULLY) & (graph.class_sizes[c] == 0) & graph.is_representative[c]
        return pd.concat([found, pairs.end_pairs(search, r[unused], c[unused], objects=True)])

    def named(self, graph: Graph, found: pd.DataFrame) -> Numbers:
        return values_at(named_ranges(graph), found.a, found.b)

    def adjusted(self, graph: Graph, found: pd.DataFrame) -> Numbers:
        unused = (found["head"] == 0) & (found.named == FULLY)
        return np.where(unused, TUNING.name_alone, found.score)
