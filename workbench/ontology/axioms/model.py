"""The logical axioms of OWL 2 as frozen values.

Object and data properties share one set of axioms; the ontology tells which kind a property is.

>>> SubClassOf("urn:x:Dog", "urn:x:Animal").sup
'urn:x:Animal'
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from workbench.ontology.expressions import Expression, Property
from workbench.ontology.terms import Triple


class Trait(StrEnum):
    """What can be said of a property by itself."""

    FUNCTIONAL = "Functional"
    INVERSE_FUNCTIONAL = "InverseFunctional"
    SYMMETRIC = "Symmetric"
    ASYMMETRIC = "Asymmetric"
    TRANSITIVE = "Transitive"
    REFLEXIVE = "Reflexive"
    IRREFLEXIVE = "Irreflexive"


@dataclass(frozen=True)
class Axiom:
    """``origin`` is the main triple of an axiom that was read; it plays no part in equality."""

    origin: Triple | None = field(default=None, kw_only=True, compare=False, repr=False)

    @property
    def parts(self) -> list[Any]:
        """What the axiom is about, in the order of its fields."""
        names: tuple[str, ...] = self.__match_args__
        return [getattr(self, name) for name in names]


@dataclass(frozen=True)
class SubClassOf(Axiom):
    sub: Expression
    sup: Expression


@dataclass(frozen=True)
class EquivalentClasses(Axiom):
    first: Expression
    second: Expression


@dataclass(frozen=True)
class DisjointClasses(Axiom):
    members: tuple[Expression, ...]


@dataclass(frozen=True)
class DisjointUnion(Axiom):
    whole: str
    members: tuple[Expression, ...]


@dataclass(frozen=True)
class SubPropertyOf(Axiom):
    sub: Property
    sup: Property


@dataclass(frozen=True)
class PropertyChain(Axiom):
    steps: tuple[Property, ...]
    sup: Property


@dataclass(frozen=True)
class EquivalentProperties(Axiom):
    first: Property
    second: Property


@dataclass(frozen=True)
class InverseProperties(Axiom):
    first: Property
    second: Property


@dataclass(frozen=True)
class DisjointProperties(Axiom):
    members: tuple[Property, ...]


@dataclass(frozen=True)
class Domain(Axiom):
    role: Property
    expression: Expression


@dataclass(frozen=True)
class Range(Axiom):
    role: Property
    expression: Expression


@dataclass(frozen=True)
class Characteristic(Axiom):
    role: Property
    trait: Trait


@dataclass(frozen=True)
class HasKey(Axiom):
    owner: Expression
    keys: tuple[Property, ...]


@dataclass(frozen=True)
class DatatypeDefinition(Axiom):
    datatype: str
    expression: Expression


@dataclass(frozen=True)
class ClassAssertion(Axiom):
    individual: str
    expression: Expression


@dataclass(frozen=True)
class PropertyAssertion(Axiom):
    individual: str
    role: Property
    value: str


@dataclass(frozen=True)
class NegativeAssertion(Axiom):
    individual: str
    role: Property
    value: str


@dataclass(frozen=True)
class SameIndividual(Axiom):
    first: str
    second: str


@dataclass(frozen=True)
class DifferentIndividuals(Axiom):
    members: tuple[str, ...]
