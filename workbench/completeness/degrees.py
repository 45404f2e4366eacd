"""Contexts that keep the degrees which the reasoner finds."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.completeness.contexts.assertions import names
from workbench.completeness.contexts.relations import SUBCLASSES, TITLES, TYPES
from workbench.core.arguments import Whole, checked
from workbench.core.errors import WorkbenchError
from workbench.fca.context import Context, graded_context
from workbench.fca.degrees import are_degrees
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import resolve
from workbench.ontology.store import Ids, Ontology
from workbench.reasoning.facts import needs_reasoner
from workbench.reasoning.reasoner import reasoner_for


@checked
def fuzzy_context(
    onto: Ontology,
    relation: str = TYPES,
    attributes: Sequence[str] | None = None,
    *,
    digits: Whole | None = None,
) -> Context:
    """Make the context of one relation of an ontology, with every entailed degree kept.

    - ``onto``: the ontology.
    - ``relation``: ``"rdf:type"``, ``"rdfs:subClassOf"`` or an object property.
    - ``attributes``: the classes, or the property's values, to keep. By default all.
    - ``digits``: round the degrees to so many decimals, which makes the lattice smaller.

    Returns a ``wb.Context`` whose ``.degrees`` are the reasoner's. ``wb.lattice`` gives its
    one-sided fuzzy lattice, and ``wb.implications`` its graded implications.

    >>> import workbench as wb
    >>> onto = wb.load_example("wildlife").ontology
    >>> sizes = wb.fuzzy_context(onto, "rdf:type", ["LargeAnimal", "Mammal"])
    >>> sizes.intent(["Lion", "Giraffe"])
    ['LargeAnimal ≥ 0.6', 'Mammal']
    """
    if not has_degrees(relation):
        raise WorkbenchError(
            f"The relation {relation!r} has no degrees. Use relation_context for it."
        )
    objects, columns, degrees = _entailed(onto, relation)
    if attributes is not None:
        kind = "classes" if relation in TITLES else "individuals"
        wanted = onto.ids(list(dict.fromkeys(resolve(onto, name, kind) for name in attributes)))
        places = pd.Index(columns).get_indexer(wanted)
        if (places < 0).any():
            absent = names(onto, wanted[places < 0])[0]
            raise WorkbenchError(f"{absent!r} is no attribute of the relation {relation!r}.")
        columns, degrees = columns[places], degrees[:, places]
    if digits is not None:
        degrees = degrees.copy()
        degrees.data = degrees.data.round(digits)
    return graded_context(names(onto, objects), names(onto, columns), degrees, relation)


def has_degrees(relation: str) -> bool:
    """Whether the reasoner gives degrees for a relation."""
    return relation in (TYPES, SUBCLASSES) or relation not in TITLES


def is_graded(onto: Ontology, relation: str) -> bool:
    """Whether something holds in a relation only in part."""
    if not (has_degrees(relation) and needs_reasoner(onto)):
        return False
    return are_degrees(_entailed(onto, relation)[2].data)


def _entailed(onto: Ontology, relation: str) -> tuple[Ids, Ids, sparse.csr_array]:
    """The objects, the attributes and the degrees."""
    reasoner, classes = reasoner_for(onto), class_hierarchy(onto)
    individuals = entities(onto).individuals
    if relation == TYPES:
        return individuals, classes.ids, reasoner.degree_matrix
    if relation == SUBCLASSES:
        links, size = reasoner.subclass_links, len(classes)
        ends = [pd.Index(classes.iris).get_indexer(links[e]) for e in ("subclass", "superclass")]
        below = sparse.csr_array((links["degree"].to_numpy(float), ends), shape=(size, size))
        return classes.ids, classes.ids, below + sparse.eye_array(size, format="csr")
    degrees = reasoner.links(resolve(onto, relation, "object_properties"))
    rows, columns = (np.flatnonzero(degrees.sum(axis=axis)) for axis in (1, 0))
    return individuals[rows], individuals[columns], degrees[rows][:, columns]
