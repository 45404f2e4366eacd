"""The types and links that follow from an ontology, and who is in an expression.

Individuals are indexed by position in ``entities(onto).individuals``, classes by position in
``class_hierarchy(onto).iris``. Crisp matrices give the answer wherever they give the reasoner's.
"""

import numpy as np

from workbench.core.sparse import Mask, Matrix, row
from workbench.fuzzy.labels import fuzzy_layer
from workbench.fuzzy.membership import Degrees
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.reading import stated
from workbench.ontology.entities import entities
from workbench.ontology.expressions import (
    CONSTRUCTORS,
    And,
    Expression,
    Inverse,
    Or,
    Property,
    Some,
    is_data_property,
    walk,
)
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.store import Ontology, per_ontology, per_question
from workbench.ontology.terms import OWL, RDFS
from workbench.reasoning.crisp.facts import entailed_links, entailed_types
from workbench.reasoning.reasoner import Reasoner, reasoner_for

_ROUNDING = 1e-9
_BEYOND = (*CONSTRUCTORS, OWL.sameAs, OWL.propertyChainAxiom, OWL.disjointUnionOf)


@per_ontology
def needs_reasoner(onto: Ontology) -> bool:
    """Whether anything may follow beyond what the crisp matrices give."""
    layer = fuzzy_layer(onto)
    return (
        bool(layer.concepts or layer.roles or layer.degrees)
        or any(len(onto.pairs(predicate)[0]) for predicate in _BEYOND)
        or any(axiom.trait == ax.Trait.REFLEXIVE for axiom in stated(onto, ax.Characteristic))
        or bool(onto.triples(OWL.Thing, RDFS.subClassOf))
    )


def types(onto: Ontology, at_least: float = 0) -> Matrix:
    """Individual by class: who belongs above degree 0, and to at least ``at_least``."""
    if len(entities(onto).individuals) and needs_reasoner(onto):
        return _cut(reasoner_for(onto).degree_matrix, at_least)
    return entailed_types(onto)


@per_question
def links(onto: Ontology, role: Property, at_least: float = 0) -> Matrix:
    """Individual by individual, as :func:`types`, for an object property or its inverse."""
    if isinstance(role, Inverse):
        return links(onto, role.property, at_least).T.tocsr()
    if needs_reasoner(onto) and role in property_hierarchy(onto).position:
        return _cut(reasoner_for(onto).links(role), at_least)
    return entailed_links(onto, role)


def extension(onto: Ontology, expression: Expression) -> Degrees:
    """Every individual's degree in an expression. Asking leaves no trace in any kept reasoner.

    >>> from workbench.ontology.terms import RDF
    >>> onto = Ontology.from_triples([("x:ann", "x:owns", "x:rex"), ("x:rex", RDF.type, "x:Dog")])
    >>> extension(onto, Some("x:owns", "x:Dog")).tolist()
    [1.0, 0.0]
    """
    plain = all(
        isinstance(part, str | And | Or)
        or (isinstance(part, Some) and not is_data_property(onto, part.property))
        for part in walk(expression)
    )
    if plain and not needs_reasoner(onto):
        return evident_members(onto, expression).astype(float)
    return Reasoner(onto).lower(expression)


def evident_members(onto: Ontology, expression: Expression) -> Mask:
    """Those whose :func:`types` and :func:`links` put them in an expression above degree 0."""
    individuals = entities(onto).individuals
    found = np.full(len(individuals), expression == OWL.Thing)
    match expression:
        case str(iri) if iri in class_hierarchy(onto).position:
            found[row(_members(onto), class_hierarchy(onto).position[iri])] = True
        case And(parts) | Or(parts):
            combine = np.all if isinstance(expression, And) else np.any
            found = combine([evident_members(onto, part) for part in parts], axis=0)
        case Some(str(role), OWL.Thing) if is_data_property(onto, role):
            below = onto.ids(property_hierarchy(onto).descendants(role))
            found = np.isin(individuals, onto.s[np.isin(onto.p, below)])
        case Some(role, filler) if not is_data_property(onto, role):
            found = links(onto, role) @ evident_members(onto, filler)
    return found


def _cut(degrees: Matrix, at_least: float) -> Matrix:
    return degrees >= max(at_least - _ROUNDING, _ROUNDING)


@per_ontology
def _members(onto: Ontology) -> Matrix:
    return types(onto).T.tocsr()
