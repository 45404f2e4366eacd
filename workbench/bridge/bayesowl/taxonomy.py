"""What an ontology says about its classes in the terms that BayesOWL can translate."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

import networkx as nx

from workbench.bridge.binding.disjoint_groups import cliques
from workbench.bridge.storage.records import network_terms
from workbench.core.errors import TooLarge, WorkbenchError
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.reading import structural_axioms
from workbench.ontology.expressions import (
    And,
    Expression,
    Not,
    Or,
    walk,
)
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import resolve
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester import write_expression
from workbench.reasoning.crisp.classes import rivals

MOST_CLASSES = 500
_LARGE_FAMILY = 5

Relation = tuple[str, Expression]
"""A name, and an expression that holds of everything."""


class Taxonomy:
    """Some classes and all below them; by default, every class.

    ``graph`` has an arc from each class to those directly below it, and none between equivalent
    classes. ``families`` are the large groups of classes that all exclude each other.
    """

    def __init__(self, onto: Ontology, classes: Iterable[str] | None = None) -> None:
        self._onto = onto
        chosen = _chosen(onto, classes)
        self._above = above = {
            iri: set(class_hierarchy(onto).ancestors(iri)).intersection(chosen) for iri in chosen
        }
        graph = nx.DiGraph((a, iri) for iri in chosen for a in above[iri] if iri not in above[a])
        graph.add_nodes_from(chosen)
        self.graph = nx.transitive_reduction(graph)
        apart = rivals(onto, chosen)
        inherited = {
            iri: set().union(*(apart[parent] for parent in self.graph.predecessors(iri)))
            for iri in chosen
        }
        self._apart = {
            iri: {other for other in apart[iri] - inherited[iri] if iri not in inherited[other]}
            for iri in chosen
        }
        self.families = [group for group in cliques(self._apart) if len(group) >= _LARGE_FAMILY]

    def relations(self) -> Iterator[Relation]:
        """What neither the arcs nor the families say."""
        settled = {pair for family in self.families for pair in combinations(family, 2)}
        for a, others in self._apart.items():
            for b in sorted(others):
                if a <= b and (a, b) not in settled:
                    yield self._named(a, "excludes", b), Not(And((a, b)))
        said = self._axioms()
        for a, above in self._above.items():
            for b in sorted(above):
                if a < b and a in self._above[b]:
                    yield self._relation(a, "≡", b)
            for sign, other in said[a]:
                boolean = all(isinstance(p, And | Or | Not) or p in self.graph for p in walk(other))
                if boolean and not isinstance(other, str):
                    yield self._relation(a, sign, other)

    def _axioms(self) -> dict[Expression, list[tuple[str, Expression]]]:
        """For each class, what it is stated to equal or to lie under."""
        said: dict[Expression, list[tuple[str, Expression]]] = defaultdict(list)
        for axiom in structural_axioms(self._onto):
            match axiom:
                case ax.DisjointUnion(whole, members):
                    said[whole].append(("≡", Or(members)))
                case ax.EquivalentClasses(first, second):
                    said[first].append(("≡", second))
                    said[second].append(("≡", first))
                case ax.SubClassOf(sub, sup):
                    said[sub].append(("⊑", sup))
        return said

    def _relation(self, iri: str, sign: str, other: Expression) -> Relation:
        down, up = Or((Not(iri), other)), Or((iri, Not(other)))
        return self._named(iri, sign, other), And((down, up)) if sign == "≡" else down

    def _named(self, iri: str, sign: str, other: Expression) -> str:
        return f"{write_expression(self._onto, iri)} {sign} {write_expression(self._onto, other)}"


def _chosen(onto: Ontology, classes: Iterable[str] | None) -> list[str]:
    hierarchy = class_hierarchy(onto)
    chosen = set(hierarchy.iris) - network_terms(onto)
    if classes is not None:
        tops = [resolve(onto, name, "classes") for name in classes]
        chosen &= {iri for top in tops for iri in hierarchy.descendants(top)}
    if not chosen:
        raise WorkbenchError(f"{onto.name} has no classes to translate.")
    if len(chosen) > MOST_CLASSES:
        raise TooLarge(
            f"That is {len(chosen):,} classes, and BayesOWL takes up to {MOST_CLASSES}. "
            "Choose the branches that matter."
        )
    return sorted(chosen)
