"""What an ontology states about its classes and properties, beyond their hierarchies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from workbench.core.sparse import Mask, Matrix, column_counts, from_cells, row, transitive_closure
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.simple import roles_that_are, simple
from workbench.ontology.expressions import invert
from workbench.ontology.hierarchy import class_hierarchy, pairs_matrix, property_hierarchy
from workbench.ontology.store import Ontology, per_ontology


def properties_that_are(onto: Ontology, trait: str) -> set[str]:
    """The properties that are ``"Functional"``, ``"Symmetric"``, ``"Transitive"`` and so on."""
    iris = property_hierarchy(onto).iris
    if trait == ax.Trait.SYMMETRIC:
        return {iris[i] for i in directed_closure(onto).diagonal(len(iris)).nonzero()[0]}
    return {role for role in roles_that_are(onto, ax.Trait(trait)) if isinstance(role, str)}


@per_ontology
def _reversals(onto: Ontology) -> sparse.csr_array:
    """Property by property: the first implies the second read backwards."""
    ids = property_hierarchy(onto).ids
    pairs = ((axiom.sub, invert(axiom.sup)) for axiom in simple(onto, ax.SubPropertyOf))
    return pairs_matrix(onto, ids, ids, pairs)


def inverses(onto: Ontology) -> sparse.csr_array:
    """Property by property: stated inverses, both ways. A symmetric property is its own."""
    return _reversals(onto).multiply(_reversals(onto).T).tocsr()


@per_ontology
def directed_closure(onto: Ontology) -> sparse.csr_array:
    """Which property implies which, over the n properties followed by their n reversals."""
    under, reverse = property_hierarchy(onto).closure, _reversals(onto)
    return transitive_closure(
        sparse.block_array([[under, reverse], [reverse, under]], format="csr")
    )


@per_ontology
def stated_ends(onto: Ontology) -> sparse.csr_array:
    """The named classes stated as the domain of each property, then as the range of each."""
    ids = property_hierarchy(onto).ids, class_hierarchy(onto).ids
    said = simple(onto, ax.Domain), simple(onto, ax.Range)
    pairs = ([(axiom.role, axiom.expression) for axiom in end] for end in said)
    return sparse.vstack([pairs_matrix(onto, *ids, end) for end in pairs], format="csr")


@per_ontology
def ends(onto: Ontology) -> sparse.csr_array:
    """:func:`domains`, then :func:`ranges`."""
    return directed_closure(onto) @ stated_ends(onto) @ class_hierarchy(onto).closure


def domains(onto: Ontology) -> sparse.csr_array:
    """Property by class: every named class that a property's subjects must belong to."""
    return ends(onto)[: len(property_hierarchy(onto))]


def ranges(onto: Ontology) -> sparse.csr_array:
    """Property by class: every named class that a property's values must belong to."""
    return ends(onto)[len(property_hierarchy(onto)) :]


class Disjointness(NamedTuple):
    """Two classes are stated to be disjoint if one ``bans`` a column that the other ``marks``.

    The members of a group are numbered, and each marks its own binary digits and bans the opposite
    ones. So a group of n takes n log n cells, where its pairs would take n². ``groups`` is class by
    group.
    """

    marks: Matrix
    bans: Matrix
    groups: Matrix

    def within(self, kinds: Matrix) -> Mask:
        """For each row of classes, whether two of them are disjoint."""
        return (kinds @ self.bans).multiply(kinds @ self.marks).sum(axis=1) > 0

    def among(self, places: Sequence[int]) -> bool:
        """The same for one set of classes."""
        banned = {column for place in places for column in row(self.bans, place).tolist()}
        return any(not banned.isdisjoint(row(self.marks, place).tolist()) for place in places)

    def between(self, first: Matrix, second: Matrix) -> Matrix:
        """Row by row of two sets of classes: whether one of each are disjoint."""
        return (first @ self.bans) @ (second @ self.marks).T

    def rivals(self, places: Sequence[int]) -> list[int]:
        """The classes that are disjoint from any of these."""
        banned = column_counts(self.bans[np.array(places, int)])
        return np.flatnonzero(self.marks @ banned).tolist()


@per_ontology
def disjointness(onto: Ontology) -> Disjointness:
    """As stated. Subclasses inherit it, so give its methods rows of the hierarchy's closure."""
    places, stated = class_hierarchy(onto).position, simple(onto, ax.DisjointClasses)
    cells, width = [], 0
    for number, group in enumerate(stated):
        members = [places[member] for member in group.members if member in places]
        for digit in range(max(len(members) - 1, 0).bit_length()):
            cells += [(at, width + (seat >> digit & 1), number) for seat, at in enumerate(members)]
            width += 2
    rows, columns, groups = np.array(cells, int).reshape(-1, 3).T
    marks, bans = (from_cells(rows, side, (len(places), width)) for side in (columns, columns ^ 1))
    return Disjointness(marks, bans, from_cells(rows, groups, (len(places), len(stated))))
