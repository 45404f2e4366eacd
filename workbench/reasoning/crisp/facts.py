"""An ontology's facts as crisp sparse matrices.

Individuals are indexed by position in ``entities(onto).individuals``, classes by position in
``class_hierarchy(onto).iris``. "Entailed" here means: through the hierarchies, inverse, symmetric
and transitive properties, domains and ranges. That is the fast path of
:mod:`workbench.reasoning.facts`, which others ask.
"""

from scipy import sparse

from workbench.core.sparse import incidence, transitive_closure
from workbench.ontology.axioms.model import Trait
from workbench.ontology.axioms.simple import roles_that_are
from workbench.ontology.entities import entities
from workbench.ontology.expressions import Inverse, Property, named
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.schema import domains, ranges
from workbench.ontology.store import Ontology, per_ontology, per_question
from workbench.ontology.terms import RDF
from workbench.reasoning.crisp.properties import implying_roles


@per_ontology
def asserted_types(onto: Ontology) -> sparse.csr_array:
    """Individual by class, as stated."""
    return incidence(entities(onto).individuals, entities(onto).classes, onto.pairs(RDF.type))


@per_ontology
def entailed_types(onto: Ontology) -> sparse.csr_array:
    """Individual by class, with superclasses, domains and ranges."""
    individuals, properties = entities(onto).individuals, property_hierarchy(onto).ids
    return (
        asserted_types(onto) @ class_hierarchy(onto).closure
        + incidence(individuals, properties, (onto.s, onto.p)) @ domains(onto)
        + incidence(individuals, properties, (onto.o, onto.p)) @ ranges(onto)
    )


@per_question
def asserted_links(onto: Ontology, iri: str) -> sparse.csr_array:
    """Individual by individual, as stated for one object property."""
    individuals = entities(onto).individuals
    return incidence(individuals, individuals, onto.pairs(iri))


def entailed_links(onto: Ontology, iri: str) -> sparse.csr_array:
    """Individual by individual, with what sub-properties, inverses and transitivity add."""
    if iri not in property_hierarchy(onto).position:
        return asserted_links(onto, iri)
    transitive = roles_that_are(onto, Trait.TRANSITIVE)

    def stated(role: Property) -> sparse.csr_array:
        links = asserted_links(onto, named(role))
        return links.T.tocsr() if isinstance(role, Inverse) else links

    links = stated(iri)
    for role in implying_roles(onto, iri):
        if role in transitive:
            links = links + transitive_closure(
                sum(map(stated, implying_roles(onto, role)), stated(role))
            )
        elif role != iri:
            links = links + stated(role)
    return links
