"""What the hierarchy and the disjointness axioms say of classes, by position in the hierarchy."""

from collections.abc import Sequence
from itertools import pairwise

from workbench.core.sparse import Indices, Mask, Matrix
from workbench.core.sparse_kernels import meet
from workbench.ontology.expressions import And, Expression, Some
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.schema import disjointness
from workbench.ontology.store import Ontology, per_ontology, per_question
from workbench.reasoning.crisp.properties import subject_classes


@per_ontology
def unsatisfiable(onto: Ontology) -> Mask:
    """For each class, whether it lies under two disjoint ones."""
    return disjointness(onto).within(class_hierarchy(onto).closure)


def excludes(
    onto: Ontology, kinds: Matrix, rows: Indices, classes: Indices, above: Matrix | None = None
) -> Mask:
    """For each pair, whether something with that row of ``kinds`` cannot be in that class.

    ``above`` gives each class's superclasses, if they are not just the stated ones.
    """
    above = class_hierarchy(onto).closure if above is None else above
    return unsatisfiable(onto)[classes] | are_apart(onto, kinds, rows, above, classes)


def are_apart(onto: Ontology, first: Matrix, i: Indices, second: Matrix, j: Indices) -> Mask:
    """For each k, whether a class of ``first[i[k]]`` is disjoint from one of ``second[j[k]]``."""
    marks, bans, _ = disjointness(onto)
    return meet(first @ bans, i, second @ marks, j)


def rivals(onto: Ontology, classes: Sequence[str]) -> dict[str, set[str]]:
    """For each class, those of the others from which it is disjoint, as stated or inherited."""
    if not classes:
        return {}
    hierarchy = class_hierarchy(onto)
    held = hierarchy.closure[[hierarchy.position[iri] for iri in classes]]
    apart = disjointness(onto).between(held, held).tocsr()
    rows = zip(classes, pairwise(apart.indptr), strict=True)
    return {iri: {classes[place] for place in apart.indices[a:b]} for iri, (a, b) in rows}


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
