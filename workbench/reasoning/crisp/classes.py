"""What the hierarchy and the disjointness axioms say of classes, by position in the hierarchy."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from workbench.core.sparse import Indices, Mask, Matrix, tally
from workbench.core.sparse_kernels import meet
from workbench.ontology.axioms.model import DisjointClasses
from workbench.ontology.axioms.simple import simple
from workbench.ontology.expressions import And, Expression, Some
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.schema import disjointness
from workbench.ontology.store import Ontology, per_ontology, per_question
from workbench.reasoning.crisp.properties import subject_classes


def in_disjoint_classes(kinds: Matrix, disjoint: Matrix) -> Mask:
    """For each row of classes, whether two of them are disjoint."""
    return (kinds @ disjoint).multiply(kinds).sum(axis=1) > 0


@per_ontology
def unsatisfiable(onto: Ontology) -> Mask:
    """For each class, whether it lies under two disjoint ones."""
    return in_disjoint_classes(class_hierarchy(onto).closure, disjointness(onto))


def excludes(
    onto: Ontology, kinds: Matrix, rows: Indices, classes: Indices, above: Matrix | None = None
) -> Mask:
    """For each pair, whether something with that row of ``kinds`` cannot be in that class.

    ``above`` gives each class's superclasses, if they are not just the stated ones.
    """
    above = class_hierarchy(onto).closure if above is None else above
    return unsatisfiable(onto)[classes] | meet(kinds @ disjointness(onto), rows, above, classes)


def rivals(onto: Ontology, classes: Sequence[str]) -> dict[str, set[str]]:
    """For each class, those of the others from which it is disjoint, as stated or inherited."""
    if not classes:
        return {}
    hierarchy, (seats, groups) = class_hierarchy(onto), _seats(onto)
    held = hierarchy.closure[[hierarchy.position[iri] for iri in classes]] @ seats
    # Two classes are apart if they hold different seats in one group.
    apart = (held @ groups @ (held @ groups).T > held @ held.T).tocsr()
    rows = zip(classes, pairwise(apart.indptr), strict=True)
    return {iri: {classes[place] for place in apart.indices[a:b]} for iri, (a, b) in rows}


@per_ontology
def _seats(onto: Ontology) -> tuple[Matrix, Matrix]:
    """Class by seat, and seat by group, with a seat for each name in a group of disjoint classes.

    Their size grows with the groups', where that of ``disjointness`` grows with its square.
    """
    places, stated = class_hierarchy(onto).position, simple(onto, DisjointClasses)
    seats = [(places[m], n) for n, group in enumerate(stated) for m in group.members if m in places]
    (kinds, groups), each = np.array(seats, int).reshape(-1, 2).T, np.arange(len(seats))
    size = len(places), len(seats), len(stated)
    return tally(kinds, each, size[:2]), tally(each, groups, size[1:])


@per_question
def classes_above(onto: Ontology, expression: Expression) -> set[str]:
    """The named classes that an expression lies under by the hierarchy and by domains."""
    match expression:
        case str(iri):
            return {iri, *class_hierarchy(onto).ancestors(iri)}
        case And(parts):
            return set().union(*(classes_above(onto, part) for part in parts))
        case Some(role, _):
            return subject_classes(onto, role)
    return set()
