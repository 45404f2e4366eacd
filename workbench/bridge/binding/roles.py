"""Arcs from the roles that the user marks as probabilistic.

A role ties two classes by its domain and range, by a restriction (``Flu ⊑ causes some Fever``),
or by a statement made of the classes themselves. Its arcs run from the nodes about the first to
the nodes about the second.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import pandas as pd

from workbench.bayes.model.network import Node
from workbench.bridge.binding.declarations import declared, restrictions
from workbench.bridge.binding.features import feature_of
from workbench.ontology.axioms.model import Domain, Range
from workbench.ontology.entities import entities
from workbench.ontology.expressions import Value, children
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label, resolve
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDFS

Arc = tuple[str, str]


def role_arcs(onto: Ontology, nodes: Iterable[Node], roles: Iterable[str]) -> list[Arc]:
    """The new (parent, child) arcs that these roles suggest. None of them closes a cycle."""
    import networkx as nx

    given = list(nodes)
    graph = nx.DiGraph((parent, node.name) for node in given for parent in node.parents)
    graph.add_nodes_from(node.name for node in given)
    arcs = []
    for role in roles:
        iri = resolve(onto, role, "object_properties", "annotation_properties")
        for parent, child in _suggested(onto, given, iri):
            if not graph.has_edge(parent, child) and not nx.has_path(graph, child, parent):
                graph.add_edge(parent, child)
                arcs.append((parent, child))
    return arcs


def linking_roles(onto: Ontology, nodes: Iterable[Node]) -> pd.DataFrame:
    """The roles that would add arcs between these nodes, with how many."""
    given, found = list(nodes), entities(onto)
    roles = [*onto.terms[found.object_properties], *onto.terms[found.annotation_properties]]
    rows = [(role, label(onto, role), len(role_arcs(onto, given, [role]))) for role in roles]
    return pd.DataFrame([row for row in rows if row[2]], columns=["role", "label", "arcs"])


def _suggested(onto: Ontology, nodes: Sequence[Node], role: str) -> Iterator[Arc]:
    about = {node.name: _subjects(onto, node) for node in nodes}
    relevant = set().union(*about.values())
    specific = [(a, b) for a, b in _statements(onto, role) if a in relevant and b in relevant]
    # An annotation property's domain and range are annotations, and so are not among the axioms.
    starts = declared(onto, Domain, role) or onto.objects(role, RDFS.domain)
    general = product(starts, declared(onto, Range, role) or onto.objects(role, RDFS.range))
    reached = [n.name for n in nodes if n.binding and role in (n.binding.entity, *n.binding.path)]
    # "Flu causes fever" says more than "a disease causes a symptom", which would link all pairs.
    for start, end in specific or general:
        below = [name for name, terms in about.items() if end in terms]
        below += [] if specific else reached
        parents = [name for name, terms in about.items() if start in terms and name not in below]
        if start != end or specific:
            yield from product(parents, below)


def _statements(onto: Ontology, role: str) -> Iterator[tuple[str, str]]:
    yield from ((start, end) for start, _, end in onto.triples(p=role))
    for owner, restriction in restrictions(onto).get(role, ()):
        ends = [restriction.value] if isinstance(restriction, Value) else children(restriction)
        yield from ((owner, end) for end in ends if isinstance(end, str))


def _subjects(onto: Ontology, node: Node) -> set[str]:
    """The entities that a node is about, and the classes above them."""
    terms = feature_of(node).subjects(onto) if node.binding else set()
    return terms.union(*map(class_hierarchy(onto).ancestors, terms))
