"""Groups of classes that exclude each other, which can be the states of one node."""

from collections.abc import Mapping

from workbench.ontology.axioms.model import DisjointUnion
from workbench.ontology.axioms.reading import stated
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.store import Ontology
from workbench.reasoning.crisp.classes import rivals


def disjoint_families(onto: Ontology, iri: str) -> list[tuple[str, ...]]:
    """Groups of a class's direct subclasses in which any two are disjoint, largest first."""
    hierarchy = class_hierarchy(onto)
    united = [part for u in stated(onto, DisjointUnion) if u.whole == iri for part in u.members]
    members = dict.fromkeys([*map(str, united), *hierarchy.children(iri)])
    return cliques(rivals(onto, [member for member in members if member in hierarchy.position]))


def cliques(apart: Mapping[str, set[str]]) -> list[tuple[str, ...]]:
    """Split classes greedily into groups of mutual rivals, leaving out any that cannot hold."""
    groups: list[list[str]] = []
    for iri, others in apart.items():
        if others and iri not in others:
            if home := next((group for group in groups if others.issuperset(group)), None):
                home.append(iri)
            else:
                groups.append([iri])
    return sorted((tuple(group) for group in groups if len(group) > 1), key=len, reverse=True)
