"""From one relation of an ontology to a context."""

from collections.abc import Callable

import numpy as np

from workbench.completeness.contexts.assertions import Assertions, names
from workbench.completeness.contexts.links import Links, Uses
from workbench.completeness.contexts.restrictions import Restrictions
from workbench.completeness.contexts.taxonomy import Kinds, Subclasses, Types
from workbench.core.arguments import Share, checked
from workbench.core.errors import UnknownName, WorkbenchError
from workbench.fca.context import Context
from workbench.ontology.entities import entities
from workbench.ontology.names import resolve
from workbench.ontology.ordering import in_fixed_order
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDF, RDFS, is_built_in

TYPES, SUBCLASSES = "rdf:type", "rdfs:subClassOf"
KINDS, USES, RESTRICTIONS = "class-kind", "properties", "restrictions"
TITLES = {
    TYPES: "Types of individuals",
    SUBCLASSES: "Subclass links",
    KINDS: "Classes and their kinds",
    USES: "Properties that classes use",
    RESTRICTIONS: "Existential restrictions",
}
ALPHA = 0.5

_MEANINGS: dict[str, Callable[[Ontology, float], Assertions]] = {
    TYPES: Types,
    SUBCLASSES: Subclasses,
    KINDS: Kinds,
    USES: Uses,
    RESTRICTIONS: Restrictions,
}
_SPELLINGS = {
    **dict.fromkeys([RDF.type, "type", "types", "a"], TYPES),
    **dict.fromkeys([RDFS.subClassOf, "subClassOf", "subclass"], SUBCLASSES),
}


@checked
def relation_context(onto: Ontology, relation: str, *, alpha: Share = ALPHA) -> Context:
    """Make the context of one relation of an ontology. Whatever is entailed is a cross.

    - ``onto``: the ontology.
    - ``relation``: an object property, or one of these:

      - ``"rdf:type"``: individuals by classes.
      - ``"rdfs:subClassOf"``: classes by their superclasses.
      - ``"class-kind"``: individuals and leaf classes by all other classes.
      - ``"properties"``: classes by the properties that their members use.
      - ``"restrictions"``: classes by existential restrictions.

    - ``alpha``: the degree, above 0, from which a fuzzy fact counts as a cross.

    Returns a ``wb.Context``, whose objects and attributes go by their labels.

    >>> import workbench as wb
    >>> onto = wb.load_example("wildlife").ontology
    >>> "Jaguar" in wb.relation_context(onto, "rdf:type").objects
    True
    """
    if not alpha:
        raise WorkbenchError(f"alpha is a degree above 0 and up to 1, not {alpha}.")
    onto = in_fixed_order(onto)
    name = relation if relation in TITLES else _resolve(onto, relation)
    meaning = _MEANINGS[name](onto, alpha) if name in TITLES else Links(onto, name, alpha)
    return meaning.context(relation)


def property_names(onto: Ontology) -> dict[str, str]:
    """The IRI of each object property that links anything, by name, most used first."""
    onto = in_fixed_order(onto)
    ids = entities(onto).object_properties
    uses = np.bincount(onto.p, minlength=len(onto.terms))[ids]
    shown, iris = names(onto, ids), onto.terms[ids]
    return {
        iris[at] if shown[at] in TITLES else shown[at]: iris[at]
        for at in np.argsort(-uses, kind="stable")
        if uses[at]
    }


def _resolve(onto: Ontology, relation: str) -> str:
    try:
        iri = resolve(onto, relation, "object_properties")
    except UnknownName:
        iri = relation
    if iri in _SPELLINGS:
        return _SPELLINGS[iri]
    if is_built_in(iri) or onto.id(iri) not in entities(onto).object_properties:
        raise UnknownName("relation", relation, [*TITLES, *property_names(onto)])
    return iri
