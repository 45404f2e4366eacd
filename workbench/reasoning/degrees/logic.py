"""The connectives of Zadeh's and Łukasiewicz's logics, and the normal form that both allow."""

from dataclasses import dataclass

import numpy as np

from workbench.fuzzy.membership import Degrees
from workbench.ontology.expressions import (
    And,
    Count,
    Expression,
    Not,
    OneOf,
    Only,
    Or,
    Property,
    Some,
    Value,
    is_data_property,
    is_data_range,
)
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDFS
from workbench.reasoning.degrees.ledger import TOLERANCE, Ints

_OPPOSITES = {OWL.Thing: OWL.Nothing, OWL.Nothing: OWL.Thing}


@dataclass(frozen=True)
class Logic:
    """``strict`` is Zadeh's own reading of an inclusion, in which its degree has no effect.

    With ``all_values``, the data values that an individual is stated to have are all that it has.
    Classical logic is Zadeh's with every degree above 0 raised to 1.
    """

    name: str
    strict: bool = False
    all_values: bool = False

    @property
    def zadeh(self) -> bool:
        return self.name != "lukasiewicz"

    @property
    def classical(self) -> bool:
        return self.name == "classical"

    def both(self, p: Degrees, q: Degrees) -> Degrees:
        return np.minimum(p, q) if self.zadeh else np.maximum(p + q - 1, 0)

    def all_of(self, degrees: Degrees, starts: Ints) -> Degrees:
        """The conjunction of each stretch of ``degrees``."""
        if self.zadeh:
            return np.minimum.reduceat(degrees, starts)
        return np.maximum(1 - np.add.reduceat(1 - degrees, starts), 0)

    def consequence(self, implication: Degrees, premise: Degrees) -> Degrees:
        """The least q for which "premise implies q" holds to the given degree, inside ``only``."""
        if self.zadeh:
            return implication * (implication + premise > 1 + TOLERANCE)
        return self.both(implication, premise)


class NormalForm:
    """Rewrites class expressions so that equal meanings share a form.

    ``not`` moves inwards, ``value`` becomes ``some``, ``exactly`` splits, counts get a filler, and
    the parts of ``and`` and ``or`` are sorted. Data ranges stay as they are.
    """

    def __init__(self, onto: Ontology, logic: Logic) -> None:
        self.onto, self.logic = onto, logic

    def __call__(self, expression: Expression, negated: bool = False) -> Expression:
        match expression:
            case str(iri) if not negated:
                return OWL.Thing if iri == RDFS.Resource else iri
            case Not(part):
                return self(part, not negated)
            case And(parts) | Or(parts):
                conjunction = isinstance(expression, And) != negated
                return self._connect([self(part, negated) for part in parts], conjunction)
            case Value(role, value):
                return self(Some(role, OneOf((value,))), negated)
            case Some(role, filler) | Only(role, filler):
                filler = self._filler(role, filler, negated)
                if isinstance(expression, Some) != negated:
                    return OWL.Nothing if filler == OWL.Nothing else Some(role, filler)
                return OWL.Thing if filler in (OWL.Thing, RDFS.Literal) else Only(role, filler)
            case Count():
                return self._count(expression, negated)
            case OneOf(members):
                expression = OneOf(tuple(sorted(set(members))))
        if negated and isinstance(expression, str) and expression in _OPPOSITES:
            return _OPPOSITES[expression]
        return Not(expression) if negated else expression

    def of_values(self, role: Property, filler: Expression) -> bool:
        """Whether a restriction's filler is a data range."""
        return is_data_property(self.onto, role) or is_data_range(self.onto, filler)

    def anything(self, role: Property) -> str:
        """The filler that every value of the property satisfies."""
        return RDFS.Literal if is_data_property(self.onto, role) else OWL.Thing

    def _filler(self, role: Property, filler: Expression, negated: bool) -> Expression:
        if not self.of_values(role, filler):
            return self(filler, negated)
        filler = RDFS.Literal if filler == OWL.Thing else filler
        if not negated:
            return filler
        return filler.part if isinstance(filler, Not) else Not(filler)

    def _connect(self, parts: list[Expression], conjunction: bool) -> Expression:
        kind, neutral = (And, OWL.Thing) if conjunction else (Or, OWL.Nothing)
        flat = [p for part in parts for p in (part.parts if isinstance(part, kind) else [part])]
        flat = [part for part in (set(flat) if self.logic.zadeh else flat) if part != neutral]
        if len(flat) < 2:
            return flat[0] if flat else neutral
        return kind(tuple(sorted(flat, key=repr)))

    def _count(self, restriction: Count, negated: bool) -> Expression:
        role, count = restriction.property, restriction.count
        filler = restriction.filler or self.anything(role)
        if restriction.bound == "exactly":
            ends = Count(role, "min", count, filler), Count(role, "max", count, filler)
            return self(And(ends), negated)
        if restriction.bound == "max":
            count, negated = count + 1, not negated
        if count < 2:
            return self(Some(role, filler) if count else OWL.Thing, negated)
        filler = self._filler(role, filler, False)
        return (
            Count(role, "max", count - 1, filler) if negated else Count(role, "min", count, filler)
        )
