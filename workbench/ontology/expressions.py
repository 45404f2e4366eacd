"""OWL 2 class expressions and data ranges as frozen values, and their RDF form.

A named class, datatype or property is its IRI. ``And``, ``Or``, ``Not`` and ``OneOf`` serve both
classes and data ranges; the property above them tells which.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench import limits
from workbench.core.errors import TooLarge, WorkbenchError
from workbench.ontology.entities import entities
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import (
    OWL,
    RDF,
    RDFS,
    XSD,
    Triple,
    blank,
    is_blank,
    is_iri,
    is_literal,
    lexical,
    literal,
    number,
)


@dataclass(frozen=True)
class Inverse:
    """An object property read backwards."""

    property: str


Property = str | Inverse


@dataclass(frozen=True)
class And:
    parts: tuple[Expression, ...]


@dataclass(frozen=True)
class Or:
    parts: tuple[Expression, ...]


@dataclass(frozen=True)
class Not:
    part: Expression


@dataclass(frozen=True)
class OneOf:
    """Exactly these individuals, or these literals."""

    members: tuple[str, ...]


@dataclass(frozen=True)
class Some:
    property: Property
    filler: Expression


@dataclass(frozen=True)
class Only:
    property: Property
    filler: Expression


@dataclass(frozen=True)
class Value:
    """Linked to one individual or literal."""

    property: Property
    value: str


@dataclass(frozen=True)
class HasSelf:
    property: Property


@dataclass(frozen=True)
class Count:
    """A cardinality restriction. Without a filler, every value counts."""

    property: Property
    bound: Literal["min", "max", "exactly"]
    count: int
    filler: Expression | None = None


@dataclass(frozen=True)
class Facets:
    """A datatype narrowed by (facet IRI, literal) pairs, such as ``xsd:minInclusive``."""

    datatype: str
    facets: tuple[tuple[str, str], ...]


Restriction = Some | Only | Value | HasSelf | Count
Expression = str | And | Or | Not | OneOf | Restriction | Facets

_BUILT_IN_DATATYPES = {
    *(RDF[name] for name in ("PlainLiteral", "XMLLiteral", "langString")),
    RDFS.Literal,
    OWL.real,
    OWL.rational,
}
_COUNTS: dict[Literal["min", "max", "exactly"], tuple[str, str]] = {
    "min": (OWL.minCardinality, OWL.minQualifiedCardinality),
    "max": (OWL.maxCardinality, OWL.maxQualifiedCardinality),
    "exactly": (OWL.cardinality, OWL.qualifiedCardinality),
}
CONSTRUCTORS = (
    OWL.intersectionOf,
    OWL.unionOf,
    OWL.complementOf,
    OWL.oneOf,
    OWL.onProperty,
    OWL.onDatatype,
    OWL.datatypeComplementOf,
)
"""The predicates that make their subject an expression."""
STRUCTURE = {
    *CONSTRUCTORS,
    *(OWL[name] for name in ("someValuesFrom", "allValuesFrom", "hasValue", "hasSelf")),
    *(OWL[name] for name in ("onClass", "onDataRange", "withRestrictions", "inverseOf")),
    *(predicate for pair in _COUNTS.values() for predicate in pair),
    *(XSD[end + kind] for end in ("min", "max") for kind in ("Inclusive", "Exclusive", "Length")),
    *(XSD.length, XSD.pattern, RDF.langRange, RDF.first, RDF.rest),
}
"""The predicates that spell out expressions and lists."""


def invert(role: Property) -> Property:
    return role.property if isinstance(role, Inverse) else Inverse(role)


def named(role: Property) -> str:
    """The property's IRI, whichever way it is read."""
    return role.property if isinstance(role, Inverse) else role


def children(expression: Expression) -> tuple[Expression, ...]:
    """The expressions directly inside one."""
    match expression:
        case And(parts) | Or(parts):
            return parts
        case Not(part) | Some(_, part) | Only(_, part) | Count(_, _, _, part) if part:
            return (part,)
    return ()


def walk(expression: Expression) -> Iterator[Expression]:
    """The expression and all inside it, outermost first."""
    pending = [expression]
    while pending:
        yield (current := pending.pop())
        pending += reversed(children(current))


@per_ontology
def _data_terms(onto: Ontology) -> tuple[set[str], set[str]]:
    found = entities(onto)
    properties = {
        *onto.terms[found.data_properties],
        *onto.subjects(RDF.type, OWL.DatatypeProperty),
    }
    properties -= set(onto.terms[found.object_properties])
    return properties, set(onto.terms[found.datatypes]) | _BUILT_IN_DATATYPES


def is_data_property(onto: Ontology, role: Property) -> bool:
    return role in _data_terms(onto)[0]


def counted_properties(onto: Ontology) -> set[str]:
    """The properties on which there is a cardinality or ``Self`` restriction."""
    counting = {OWL.hasSelf, *(predicate for pair in _COUNTS.values() for predicate in pair)}
    said = _structure(onto)
    roles = (node.get(OWL.onProperty, "") for node in said.values() if counting & node.keys())
    return {
        said.get(role, {}).get(OWL.inverseOf, role) if is_blank(role) else role for role in roles
    }


def is_data_range(onto: Ontology, expression: Expression) -> bool:
    """Whether the expression describes values rather than individuals."""
    match expression:
        case str(iri):
            return iri in XSD or iri in _data_terms(onto)[1]
        case OneOf(members):
            return any(map(is_literal, members))
        case And() | Or() | Not():
            return any(is_data_range(onto, part) for part in children(expression))
    return isinstance(expression, Facets)


def read_expression(onto: Ontology, term: str) -> Expression:
    """The expression that a term stands for: an IRI is itself, and a blank node is unfolded."""
    return term if is_iri(term) else _Reader(onto).unfold(term, 1)


def read_definition(onto: Ontology, triple: Triple) -> Expression:
    """One definition of a name in OWL 1's way, ``:A owl:intersectionOf (...)``."""
    name, constructor, value = triple
    rest = {p: o for p, o in _structure(onto).get(name, {}).items() if p not in CONSTRUCTORS}
    return _Reader(onto).unfold(name, 1, rest | {constructor: value})


def overloaded(onto: Ontology) -> list[str]:
    """The nodes that spell out several expressions at once, of which only one is read."""
    counts = [predicate for pair in _COUNTS.values() for predicate in pair]
    demands = [OWL.someValuesFrom, OWL.allValuesFrom, OWL.hasValue, OWL.hasSelf, *counts]

    def repeated(predicates: Iterable[str]) -> list[str]:
        times = np.bincount(np.concatenate([onto.pairs(p)[0] for p in predicates]))
        return onto.terms[np.flatnonzero(times > 1)].tolist()

    return sorted({*repeated(demands), *filter(is_blank, repeated(CONSTRUCTORS))})


def read_property(onto: Ontology, term: str) -> Property:
    """A named property, or the inverse that a blank node stands for."""
    if is_iri(term):
        return term
    if (other := onto.value(term, OWL.inverseOf)) and is_iri(other):
        return Inverse(other)
    raise WorkbenchError("A property is neither named nor the inverse of a named property.")


def too_deep() -> TooLarge:
    return TooLarge(
        f"An expression contains itself or is nested more than {limits.EXPRESSION_DEPTH} deep. "
        "Name its inner parts as classes, or raise workbench.limits.EXPRESSION_DEPTH."
    )


@per_ontology
def _structure(onto: Ontology) -> dict[str, dict[str, str]]:
    """What is said of each node of an expression."""
    said: dict[str, dict[str, str]] = {}
    for predicate in STRUCTURE - {RDF.first, RDF.rest}:
        for node, value in zip(*(onto.terms[ids] for ids in onto.pairs(predicate)), strict=True):
            said.setdefault(node, {})[predicate] = value
    return said


class _Reader:
    def __init__(self, onto: Ontology) -> None:
        self.onto = onto
        # Blank nodes that are shared could otherwise unfold into an exponentially large tree.
        self.budget = len(onto) + 1000

    def unfold(self, node: str, depth: int, said: dict[str, str] | None = None) -> Expression:
        self.budget -= 1
        if depth > limits.EXPRESSION_DEPTH or self.budget < 0:
            raise too_deep()
        said = said or _structure(self.onto).get(node, {})
        if OWL.onProperty in said:
            return self._restriction(said, depth)
        for predicate, connective in ((OWL.intersectionOf, And), (OWL.unionOf, Or)):
            if members := predicate in said and self.onto.items(said[predicate]):
                return connective(tuple([self._part(member, depth) for member in members]))
        if other := said.get(OWL.complementOf) or said.get(OWL.datatypeComplementOf):
            return Not(self._part(other, depth))
        if OWL.oneOf in said:
            return OneOf(tuple(self.onto.items(said[OWL.oneOf])))
        if OWL.onDatatype in said:
            cells = self.onto.items(said.get(OWL.withRestrictions))
            facets = [(p, o) for c in cells for _, p, o in self.onto.triples(c) if is_literal(o)]
            return Facets(said[OWL.onDatatype], tuple(facets)) if facets else said[OWL.onDatatype]
        raise WorkbenchError("An expression is incomplete: it has no constructor of OWL 2.")

    def _part(self, term: str, depth: int) -> Expression:
        if is_literal(term):
            raise WorkbenchError(f"The value {lexical(term)!r} stands where a class should.")
        return self.unfold(term, depth + 1) if is_blank(term) else term

    def _restriction(self, said: dict[str, str], depth: int) -> Restriction:
        role = read_property(self.onto, said[OWL.onProperty])
        for predicate, quantifier in ((OWL.someValuesFrom, Some), (OWL.allValuesFrom, Only)):
            if predicate in said:
                return quantifier(role, self._part(said[predicate], depth))
        if OWL.hasValue in said:
            return Value(role, said[OWL.hasValue])
        if OWL.hasSelf in said:
            return HasSelf(role)
        filler = said.get(OWL.onClass) or said.get(OWL.onDataRange)
        for bound, (plain, qualified) in _COUNTS.items():
            count = number(said.get(qualified) or said.get(plain, ""))
            if count >= 0 and count.is_integer():
                return Count(role, bound, int(count), filler and self._part(filler, depth))
        raise WorkbenchError(f"A restriction on {named(role)} has no filler, value or count.")


def expression_triples(onto: Ontology, expression: Expression) -> tuple[str, list[Triple]]:
    """The term that stands for an expression, and the triples that spell it out."""
    writer = _Writer(onto)
    return writer.expression(expression), writer.triples


def property_triples(role: Property) -> tuple[str, list[Triple]]:
    """As :func:`expression_triples`, for a property or its inverse."""
    if isinstance(role, str):
        return role, []
    node = blank()
    return node, [(node, OWL.inverseOf, role.property)]


def list_triples(members: Iterable[str]) -> tuple[str, list[Triple]]:
    """The head of a new RDF list, and its triples."""
    head, triples = RDF.nil, []
    for member in reversed(list(members)):
        cell = blank()
        triples += [(cell, RDF.first, member), (cell, RDF.rest, head)]
        head = cell
    return head, triples


class _Writer:
    def __init__(self, onto: Ontology) -> None:
        self.onto = onto
        self.triples: list[Triple] = []

    def expression(self, expression: Expression) -> str:
        data = is_data_range(self.onto, expression)
        kind = RDFS.Datatype if data else OWL.Class
        match expression:
            case str(iri):
                return iri
            case And(parts) | Or(parts):
                predicate = OWL.intersectionOf if isinstance(expression, And) else OWL.unionOf
                said = {predicate: self._list([self.expression(part) for part in parts])}
            case Not(part):
                predicate = OWL.datatypeComplementOf if data else OWL.complementOf
                said = {predicate: self.expression(part)}
            case OneOf(members):
                said = {OWL.oneOf: self._list(members)}
            case Facets(datatype, facets):
                cells = [self._node({facet: value}) for facet, value in facets]
                said = {OWL.onDatatype: datatype, OWL.withRestrictions: self._list(cells)}
            case _:
                role, triples = property_triples(expression.property)
                self.triples += triples
                kind, said = OWL.Restriction, {OWL.onProperty: role, **self._demand(expression)}
        return self._node({RDF.type: kind, **said})

    def _demand(self, restriction: Restriction) -> dict[str, str]:
        match restriction:
            case Some(_, filler):
                return {OWL.someValuesFrom: self.expression(filler)}
            case Only(_, filler):
                return {OWL.allValuesFrom: self.expression(filler)}
            case Value(_, value):
                return {OWL.hasValue: value}
            case HasSelf():
                return {OWL.hasSelf: literal(True)}
        plain, qualified = _COUNTS[restriction.bound]
        count = literal(restriction.count, XSD.nonNegativeInteger)
        if restriction.filler is None:
            return {plain: count}
        on = OWL.onDataRange if is_data_range(self.onto, restriction.filler) else OWL.onClass
        return {qualified: count, on: self.expression(restriction.filler)}

    def _node(self, said: dict[str, str]) -> str:
        node = blank()
        self.triples += [(node, predicate, value) for predicate, value in said.items()]
        return node

    def _list(self, members: Iterable[str]) -> str:
        head, triples = list_triples(members)
        self.triples += triples
        return head
