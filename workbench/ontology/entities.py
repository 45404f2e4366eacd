"""Which terms are classes, properties, datatypes and individuals, declared or merely used."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.ontology.store import Ids, Ontology, per_ontology
from workbench.ontology.terms import OWL, RDF, RDFS, is_built_in

Mask = NDArray[np.bool_]

_OF_LINKS = (
    "InverseFunctional",
    "Symmetric",
    "Asymmetric",
    "Transitive",
    "Reflexive",
    "Irreflexive",
)
_CLASS_LINKS = (RDFS.subClassOf, OWL.equivalentClass, OWL.disjointWith, OWL.complementOf)
_CLASS_SUBJECTS = (OWL.disjointUnionOf, OWL.intersectionOf, OWL.unionOf, OWL.onProperty, OWL.hasKey)
_CLASS_VALUES = (
    RDF.type,
    RDFS.domain,
    RDFS.range,
    OWL.someValuesFrom,
    OWL.allValuesFrom,
)
_RECORDS = (OWL.Ontology, OWL.Axiom, OWL.Annotation, OWL.Restriction, RDF.Statement)


@dataclass(frozen=True)
class Entities:
    """Ascending term ids by kind. Only individuals may be blank; an IRI may have several kinds."""

    classes: Ids
    object_properties: Ids
    data_properties: Ids
    annotation_properties: Ids
    datatypes: Ids
    individuals: Ids


@per_ontology
def literal_mask(onto: Ontology) -> Mask:
    """For each term id, whether it is a literal."""
    return onto.terms.astype("U1") == '"'


@per_ontology
def blank_mask(onto: Ontology) -> Mask:
    """For each term id, whether it is a blank node."""
    return onto.terms.astype("U1") == "_"


@per_ontology
def entities(onto: Ontology) -> Entities:
    """Sort an ontology's terms into kinds, leaving out the terms of OWL itself."""
    literals = literal_mask(onto)
    own = ~literals & ~np.fromiter(map(is_built_in, onto.terms), bool, len(onto.terms))
    named = own & ~blank_mask(onto)
    datatypes = _typed(onto, RDFS.Datatype)
    classes = _typed(onto, OWL.Class, RDFS.Class) | ~datatypes & _mask(
        onto,
        *(end for link in _CLASS_LINKS for end in onto.pairs(link)),
        *(onto.pairs(link)[1] for link in (*_CLASS_VALUES, OWL.onClass)),
        *(onto.pairs(link)[0] for link in _CLASS_SUBJECTS),
        _listed(
            onto, (OWL.unionOf, OWL.intersectionOf, OWL.disjointUnionOf), OWL.AllDisjointClasses
        ),
    )
    objects, data, annotations = _properties(onto, named, classes | datatypes)
    members, kinds = onto.pairs(RDF.type)
    asserted = (objects | data)[onto.p] & own[onto.p]
    individuals = _typed(onto, OWL.NamedIndividual, OWL.Thing) | _mask(
        onto,
        members[own[kinds]],
        onto.s[asserted],
        onto.o[asserted & objects[onto.p]],
        *onto.pairs(OWL.sameAs),
        *onto.pairs(OWL.differentFrom),
        onto.pairs(OWL.hasValue)[1],
        _listed(onto, (OWL.oneOf, OWL.distinctMembers), OWL.AllDifferent),
    )
    individuals &= own & ~_typed(onto, *_RECORDS)
    masks = [mask & named for mask in (classes, objects, data, annotations, datatypes)]
    return Entities(*(np.flatnonzero(mask).astype(np.int32) for mask in (*masks, individuals)))


def _listed(onto: Ontology, links: tuple[str, ...], axiom_type: str) -> Ids:
    """The members of the lists behind these links, and of the axioms of this type."""
    heads = [head for link in links for head in onto.objects(None, link)]
    for axiom in onto.subjects(RDF.type, axiom_type):
        heads += onto.objects(axiom, OWL.members)
    return onto.ids(member for head in heads for member in onto.items(head))


def _properties(onto: Ontology, named: Mask, schema: Mask) -> tuple[Mask, Mask, Mask]:
    """Object, data and annotation properties. Use decides for those that are not declared."""
    objects = _typed(onto, OWL.ObjectProperty, *(OWL[f"{c}Property"] for c in _OF_LINKS))
    objects |= _mask(onto, *onto.pairs(OWL.inverseOf))
    data = _typed(onto, OWL.DatatypeProperty)
    objects &= ~data | _typed(onto, OWL.ObjectProperty)
    annotations = _typed(onto, OWL.AnnotationProperty)
    declared = objects | data | annotations
    mentioned = _typed(onto, RDF.Property, OWL.FunctionalProperty) | _mask(
        onto,
        onto.pairs(RDFS.domain)[0],
        onto.pairs(RDFS.range)[0],
        onto.pairs(OWL.onProperty)[1],
        *onto.pairs(RDFS.subPropertyOf),
        *onto.pairs(OWL.equivalentProperty),
    )
    used = _mask(onto, onto.p)
    about_schema = (schema | declared | mentioned | _typed(onto, *_RECORDS))[onto.s]
    to_literal = literal_mask(onto)[onto.o]
    links = _mask(onto, onto.p[~about_schema & ~to_literal])
    values = _mask(onto, onto.p[~about_schema & to_literal]) & ~links
    ranged, ranges = onto.pairs(RDFS.range)
    valued = _mask(onto, ranged[~named[ranges] & ~blank_mask(onto)[ranges]]) & ~used
    undeclared = named & ~declared
    return (
        objects | undeclared & (links | mentioned & ~used & ~valued),
        data | undeclared & (values | valued),
        annotations | undeclared & used & ~links & ~values,
    )


def _mask(onto: Ontology, *groups: Ids) -> Mask:
    mask = np.zeros(len(onto.terms), bool)
    for ids in groups:
        mask[ids] = True
    return mask


def _typed(onto: Ontology, *kinds: str) -> Mask:
    members, types = onto.pairs(RDF.type)
    return _mask(onto, members[np.isin(types, onto.ids(kinds))])
