"""Groups of classes that exclude each other, which can be the states of one node."""

from collections.abc import Mapping

from workbench.ontology.axioms.model import DisjointClasses, DisjointUnion
from workbench.ontology.axioms.reading import stated
from workbench.ontology.axioms.simple import simple
from workbench.ontology.expressions import Expression
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.store import Ontology
from workbench.reasoning.case_reasoner import case_reasoner
from workbench.reasoning.crisp.classes import rivals

_CHANCE = 0.05
_LARGE = 200


def disjoint_families(onto: Ontology, iri: str) -> list[tuple[str, ...]]:
    """Groups of a class's direct subclasses in which any two are disjoint, largest first."""
    hierarchy = class_hierarchy(onto)
    united = [part for u in stated(onto, DisjointUnion) if u.whole == iri for part in u.members]
    members = dict.fromkeys([*map(str, united), *hierarchy.children(iri)])
    members = dict.fromkeys(member for member in members if member in hierarchy.position)
    found = []
    # Thousands that one axiom sets apart are a family, without a look at each pair of them.
    for group in _large_groups(onto) if len(members) > _LARGE else ():
        if len(family := tuple(member for member in members if member in group)) > _LARGE:
            found.append(family)
            members = dict.fromkeys(member for member in members if member not in group)
    return sorted([*found, *cliques(rivals(onto, list(members)))], key=len, reverse=True)


def _large_groups(onto: Ontology) -> list[set[Expression]]:
    return [set(g.members) for g in simple(onto, DisjointClasses) if len(g.members) > _LARGE]


def state_families(onto: Ontology, iri: str, *, of_values: bool = False) -> list[tuple[str, ...]]:
    """The disjoint families, each with the siblings that lack no more than a disjointness axiom.

    Such a sibling has members, and shares none with the family. Among the cases' own classes that
    may be chance, since a smoker need not have a diagnosis, so there it must have enough members.
    Among the classes ``of_values`` of a property, it is enough that most lie outside the family.
    """
    families = disjoint_families(onto, iri)
    siblings = class_hierarchy(onto).children(iri)
    if not families or len(families[0]) >= len(siblings):
        return families
    always = set.intersection(*map(set, families))
    outside = [kind for kind in siblings if kind not in always]
    members = {kind: case_reasoner(onto).lower(kind) > 0 for kind in (iri, *outside)}
    grown: list[tuple[str, ...]] = []
    for family in families:
        if any(set(family) <= set(earlier) for earlier in grown):
            continue
        places = [class_hierarchy(onto).position[kind] for kind in family]
        covered = case_reasoner(onto).degree_matrix[:, places].sum(axis=1) > 0
        share = covered.sum() / max(members[iri].sum(), 1)
        for sibling in outside:
            size, overlap = members[sibling].sum(), (members[sibling] & covered).sum()
            unlikely = not overlap and (1 - share) ** size < _CHANCE
            if sibling not in family and (2 * overlap < size if of_values else unlikely):
                family, covered = (*family, sibling), covered | members[sibling]
        grown.append(family)
    return grown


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
