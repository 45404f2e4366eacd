"""Groups of classes that exclude each other, which can be the states of one node."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.schema import disjointness
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL


def disjoint_families(onto: Ontology, iri: str) -> list[tuple[str, ...]]:
    """Groups of a class's direct subclasses in which any two are disjoint, largest first."""
    hierarchy = class_hierarchy(onto)
    united = [
        member for head in onto.objects(iri, OWL.disjointUnionOf) for member in onto.items(head)
    ]
    members = dict.fromkeys(united + hierarchy.children(iri))
    return cliques(rivals(onto, [member for member in members if member in hierarchy.position]))


def rivals(onto: Ontology, classes: Sequence[str]) -> dict[str, set[str]]:
    """For each class, those of the others from which it is disjoint, as stated or inherited."""
    hierarchy = class_hierarchy(onto)
    above = hierarchy.closure[[hierarchy.position[iri] for iri in classes]]
    apart = (above @ disjointness(onto) @ above.T).tocsr()
    rows = zip(classes, pairwise(apart.indptr), strict=True)
    return {iri: {classes[place] for place in apart.indices[a:b]} for iri, (a, b) in rows}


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
