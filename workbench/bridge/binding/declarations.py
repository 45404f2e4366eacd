"""What an ontology's axioms declare of one class or property, looked up by its IRI."""

from collections import defaultdict

import numpy as np

from workbench.core.sparse import Mask
from workbench.fuzzy.concepts import bases
from workbench.fuzzy.labels import fuzzy_layer
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.reading import stated
from workbench.ontology.axioms.simple import conditions, simple
from workbench.ontology.entities import entities
from workbench.ontology.expressions import (
    And,
    Count,
    Expression,
    Not,
    OneOf,
    Or,
    Property,
    Restriction,
    Some,
    children,
    is_data_property,
)
from workbench.ontology.store import Ontology, per_ontology, per_question
from workbench.ontology.terms import RDFS
from workbench.reasoning.case_reasoner import case_reasoner


def declared(onto: Ontology, end: type[ax.Domain | ax.Range], role: str) -> list[str]:
    """The named classes or datatypes that are stated as a property's domain, or as its range."""
    return [kind for kind in _index(onto).get((end, role), ()) if isinstance(kind, str)]


def definitions(onto: Ontology, name: Expression) -> list[Expression]:
    """What a class or a datatype is stated to be equivalent to."""
    return _index(onto).get((ax.EquivalentClasses, name), [])


def enumerated(onto: Ontology, role: str) -> tuple[str, ...]:
    """The individuals or literals that a property's range lists."""
    for kind in _index(onto).get((ax.Range, role), ()):
        for expression in (kind, *definitions(onto, kind)):
            if isinstance(expression, OneOf) and len(expression.members) > 1:
                return expression.members
    return ()


@per_ontology
def restrictions(onto: Ontology) -> dict[Property, list[tuple[str, Restriction]]]:
    """By property, each restriction on it, with the named class that lies under it."""
    found = defaultdict(list)
    for owner, condition in conditions(onto):
        if isinstance(condition, Restriction):
            found[condition.property].append((owner, condition))
    return dict(found)


@per_ontology
def _index(onto: Ontology) -> dict[tuple[type, object], list[Expression]]:
    found: dict[tuple[type, object], list[Expression]] = defaultdict(list)
    for end in simple(onto, ax.Domain) + simple(onto, ax.Range):
        found[type(end), end.role].append(end.expression)
    pairs = [(axiom.first, axiom.second) for axiom in stated(onto, ax.EquivalentClasses)]
    pairs += [(axiom.datatype, axiom.expression) for axiom in stated(onto, ax.DatatypeDefinition)]
    for name, definition in (*pairs, *(pair[::-1] for pair in pairs)):
        found[ax.EquivalentClasses, name].append(definition)
    return dict(found)


def measured_for(onto: Ontology, concept: Expression) -> Mask:
    """Who has all the measurements by which a class is defined."""
    found = np.ones(len(entities(onto).individuals), bool)
    for role in grounds(onto, concept)[0]:
        found &= _valued(onto, role)
    return found


@per_question
def _valued(onto: Ontology, role: str) -> Mask:
    """Who has a value of a data property."""
    found = np.zeros(len(entities(onto).individuals), bool)
    found[case_reasoner(onto).values(role).individual] = True
    return found


def grounds(onto: Ontology, concept: Expression) -> tuple[set[str], list[Expression]]:
    """The data properties in use by which a class is defined, and its definitions' other parts."""
    others: list[Expression] = []
    measurements, parts = set(), [concept]
    labelled = fuzzy_layer(onto).concepts
    for part in parts:
        inner: list[Expression] = []
        if isinstance(part, And | Or | Not):
            inner = [*children(part)]
        elif isinstance(part, str):
            inner = [*definitions(onto, part), *(bases(labelled[part]) if part in labelled else ())]
        if isinstance(part, Restriction) and is_data_property(onto, part.property):
            if _only_counts(part):
                others.append(part)
            elif _valued(onto, str(part.property)).any():
                measurements.add(str(part.property))
        elif not inner:
            others.append(part)
        parts += [each for each in inner if each not in parts]
    return measurements, others


def _only_counts(restriction: Restriction) -> bool:
    """Whether it asks how many values there are, which is answered by having none."""
    return isinstance(restriction, Some | Count) and restriction.filler in (None, RDFS.Literal)
