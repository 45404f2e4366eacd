"""An ontology's facts as crisp sparse matrices.

Individuals are indexed by position in ``entities(onto).individuals``, classes by position in
``class_hierarchy(onto).iris``. "Entailed" here means: through the hierarchies, inverse, symmetric
and transitive properties, domains and ranges. That is the fast path of
:mod:`workbench.reasoning.facts`, which others ask.
"""

import numpy as np
from scipy import sparse

from workbench.core.sparse import incidence, transitive_closure
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.schema import directed_closure, domains, properties_that_are, ranges
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import RDF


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


def asserted_links(onto: Ontology, iri: str) -> sparse.csr_array:
    """Individual by individual, as stated for one object property."""
    individuals = entities(onto).individuals
    return incidence(individuals, individuals, onto.pairs(iri))


def entailed_links(onto: Ontology, iri: str) -> sparse.csr_array:
    """Individual by individual, with what sub-properties, inverses and transitivity add."""
    properties = property_hierarchy(onto)
    if iri not in properties.position:
        return asserted_links(onto, iri)
    count, implied_by = len(properties), directed_closure(onto).tocsc()
    transitive = properties_that_are(onto, "Transitive")

    def sources(place: int) -> np.ndarray:
        return implied_by.indices[implied_by.indptr[place] : implied_by.indptr[place + 1]]

    def stated(place: int) -> sparse.csr_array:
        links = asserted_links(onto, properties.iris[place % count])
        return links if place < count else links.T.tocsr()

    links = asserted_links(onto, iri)
    for place in sources(properties.position[iri]):
        if properties.iris[place % count] in transitive:
            links += transitive_closure(sum(map(stated, sources(place)), stated(place)))
        else:
            links += stated(place)
    return links
