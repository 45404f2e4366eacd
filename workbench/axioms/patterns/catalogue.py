"""The twelve axiom patterns of OWLearner (Zhang et al. 2018), and how each is written."""

from collections.abc import Iterable
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Pattern:
    """``kinds`` has a letter a term: ``c`` for a class, ``p`` for a property.

    ``slopes`` says for each term what becomes of the axiom when the term is made more specific:
    it says more (``+``), less (``-``), or something else (``~``). ``.`` is never compared.
    """

    name: str
    title: str
    form: str
    kinds: str
    slopes: str
    manchester: str
    sentence: str

    @property
    def two_way(self) -> bool:
        return "≡" in self.form


_ROWS = """
P1  | Subclass | C ⊑ D | cc | -+ | {0} SubClassOf {1} | Every {0} is {1:a}.
P2  | Equivalent classes | C ≡ D | cc | ~~ | {0} EquivalentTo {1} | Every {0} is {1:a}, \
and every {1} is {0:a}.
P3  | Sub-property | s ⊑ r | pp | -+ | {0} SubPropertyOf {1} | Whatever is linked by {0} \
is also linked by {1}.
P4  | Equivalent properties | s ≡ r | pp | .. | {0} EquivalentTo {1} | {0} and {1} link the \
same pairs.
P5  | Domain | ≥1 r ⊑ C | pc | .+ | {0} Domain {1} | Whatever has a value for {0} is {1:a}.
P6  | Range | ⊤ ⊑ ∀r.C | pc | .+ | {0} Range {1} | Every value of {0} is {1:a}.
P7  | Property chain | r1 ∘ r2 ⊑ s | ppp | --+ | {0} o {1} SubPropertyOf {2} | Following {0} \
and then {1} leads to a value of {2}.
P8  | Qualified domain | ∃r.C ⊑ D | pcc | --+ | {0} some {1} SubClassOf {2} | Whatever is \
linked by {0} to {1:a} is {2:a}.
P9  | Intersection | C ≡ D ⊓ E | ccc | .~~ | {0} EquivalentTo {1} and {2} | Something is {0:a} \
exactly when it is both {1:a} and {2:a}.
P10 | Definition | C ≡ D ⊓ ∃r.E | ccpc | .~~~ | {0} EquivalentTo {1} and ({2} some {3}) | \
Something is {0:a} exactly when it is {1:a} that is linked by {2} to {3:a}.
P11 | Nested restriction | C ⊑ ∃r.(∃s.D) | cppc | -+++ | {0} SubClassOf {1} some ({2} some {3}) \
| Every {0} is linked by {1} to something that is linked by {2} to {3:a}.
P12 | Inverse properties | s ≡ r⁻ | pp | .. | {0} InverseOf {1} | {0} is {1} read backwards.
"""
PATTERNS = {
    pattern.name: pattern
    for pattern in (Pattern(*map(str.strip, row.split("|"))) for row in _ROWS.strip().split("\n"))
}

_PREDICATES = {
    "P3": RDFS.subPropertyOf,
    "P4": OWL.equivalentProperty,
    "P5": RDFS.domain,
    "P6": RDFS.range,
    "P12": OWL.inverseOf,
}


def chosen_patterns(names: str | Iterable[str] | None) -> list[Pattern]:
    """The named patterns in their usual order; all twelve for ``None``."""
    names = PATTERNS if names is None else names.split(",") if isinstance(names, str) else names
    wanted = {str(name).strip().upper() for name in names}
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
