"""The twelve axiom patterns of OWLearner (Zhang et al. 2018), and how each is written."""

from collections.abc import Iterable

from workbench.axioms.patterns.classes import EquivalentClasses, Subclass
from workbench.axioms.patterns.descriptions import Definition, Intersection, NestedRestriction
from workbench.axioms.patterns.domains import Domain, QualifiedDomain, Range
from workbench.axioms.patterns.pattern import Pattern
from workbench.axioms.patterns.properties import (
    Chain,
    EquivalentProperties,
    InverseProperties,
    Subproperty,
)
from workbench.core.errors import UnknownName, WorkbenchError
from workbench.ontology.expressions import (
    And,
    Expression,
    Some,
    expression_triples,
    is_data_property,
    list_triples,
)
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, RDFS, Triple

_ALL = [
    *(Subclass(), EquivalentClasses(), Subproperty(), EquivalentProperties(), Domain(), Range()),
    *(Chain(), QualifiedDomain(), Intersection(), Definition(), NestedRestriction()),
    InverseProperties(),
]
PATTERNS: dict[str, Pattern] = {pattern.name: pattern for pattern in _ALL}

_PREDICATES = {
    "P3": RDFS.subPropertyOf,
    "P4": OWL.equivalentProperty,
    "P5": RDFS.domain,
    "P6": RDFS.range,
    "P12": OWL.inverseOf,
}


def chosen_patterns(names: Iterable[str] | None) -> list[Pattern]:
    """The named patterns in their usual order; all twelve for ``None``."""
    names = PATTERNS if names is None else names
    wanted = {name.strip().upper() for listed in names for name in listed.split(",")}
    if unknown := wanted - set(PATTERNS):
        raise UnknownName("pattern", min(unknown), PATTERNS)
    if not wanted:
        raise WorkbenchError("No pattern is chosen. Name at least one of P1 to P12.")
    return [pattern for name, pattern in PATTERNS.items() if name in wanted]


def class_sides(pattern: str, terms: tuple[str, ...]) -> tuple[Expression, Expression] | None:
    """The left and right sides of a subclass or equivalence axiom."""
    match pattern, terms:
        case "P1" | "P2", (c, d):
            return c, d
        case "P8", (r, c, d):
            return Some(r, c), d
        case "P9", (c, d, e):
            return c, And((d, e))
        case "P10", (c, d, r, e):
            return c, And((d, Some(r, e)))
        case "P11", (c, r, s, d):
            return c, Some(r, Some(s, d))
    return None


def axiom_triples(onto: Ontology, pattern: str, terms: Iterable[str]) -> list[Triple]:
    """The triples of an axiom, with the declarations that let them stand in a file alone."""
    terms, shape = tuple(terms), PATTERNS[pattern]
    declarations = [
        (term, RDF.type, OWL.Class if kind == "c" else _property_type(onto, term))
        for term, kind in dict.fromkeys(zip(terms, shape.kinds, strict=True))
    ]
    if sides := class_sides(pattern, terms):
        (left, inside_left), (right, inside_right) = (expression_triples(onto, s) for s in sides)
        link = OWL.equivalentClass if shape.two_way else RDFS.subClassOf
        return [*declarations, (left, link, right), *inside_left, *inside_right]
    if pattern == "P7":
        chain, cells = list_triples(terms[:2])
        return [*declarations, (terms[2], OWL.propertyChainAxiom, chain), *cells]
    return [*declarations, (terms[0], _PREDICATES[pattern], terms[1])]


def _property_type(onto: Ontology, iri: str) -> str:
    return OWL.DatatypeProperty if is_data_property(onto, iri) else OWL.ObjectProperty
