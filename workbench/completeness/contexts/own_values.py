"""The classes that an individual's own values deny, though logic leaves them open.

Nothing says that a patient has only one age, so one aged 30 could be given a second age over 65.
A curator would not do that: stated values are taken to be all there are, for data properties and
for object properties that nobody uses twice.
"""

from collections import defaultdict
from functools import cache

import numpy as np

from workbench.core.sparse import Mask, widths
from workbench.fuzzy.concepts import bases
from workbench.fuzzy.labels import fuzzy_layer
from workbench.ontology.axioms.simple import conditions
from workbench.ontology.entities import entities
from workbench.ontology.expressions import (
    And,
    Count,
    Expression,
    OneOf,
    Only,
    Or,
    Property,
    Some,
    Value,
    is_data_property,
)
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL
from workbench.reasoning.facts import evident_members, links, types
from workbench.reasoning.reasoner import reasoner_for

_DEPTH = 4
"""How many definitions deep a denial is looked for."""


class OwnValues:
    """Masks are over the individuals."""

    def __init__(self, onto: Ontology) -> None:
        self._onto, self._individuals = onto, entities(onto).individuals
        self._conditions: dict[str, list[Expression]] = defaultdict(list)
        for name, part in conditions(onto):
            self._conditions[name].append(part)
        self._nobody = np.zeros(len(self._individuals), bool)
        self._failing = cache(self._find_failing)

    def deny(self, expression: Expression, depth: int = _DEPTH) -> Mask:
        """Those whose values keep them out of an expression."""
        match expression:
            case str(iri) if depth:
                above = class_hierarchy(self._onto).ancestors(iri)
                needed = [part for name in above for part in self._conditions.get(name, ())]
                found = self.deny(And(tuple(needed)), depth - 1)
                if (concept := fuzzy_layer(self._onto).concepts.get(iri)) and bases(concept):
                    return found | self.deny(Or(tuple(bases(concept))), depth - 1)
                return found
            case And(parts) if parts:
                return np.any([self.deny(part, depth) for part in parts], axis=0)
            case Or(parts) if parts:
                return np.all([self.deny(part, depth) for part in parts], axis=0)
            case Some() | Value() | Only() | Count():
                return self._failing(expression, depth)
        return self._nobody

    def _find_failing(self, restriction: Some | Value | Only | Count, depth: int) -> Mask:
        onto, role = self._onto, restriction.property
        if is_data_property(onto, role):
            if not isinstance(restriction, Some | Value):
                return self._nobody
            valued = evident_members(onto, Some(role, OWL.Thing))
            return valued & (reasoner_for(onto).lower(restriction) == 0) if valued.any() else valued
        linked = links(onto, role)
        match restriction:
            case Only(_, filler):
                return linked @ self._outside(filler, depth)
            case Count(_, "max" | "exactly", most, None):
                return widths(linked) > most
            case Count(_, "max" | "exactly", most, filler) if filler:
                return linked @ evident_members(onto, filler).astype(int) > most
            case Some(_, filler) if self._used_once(role):
                return linked @ self._outside(filler, depth)
            case Value(_, value) if self._used_once(role):
                return linked @ self._outside(OneOf((value,)), depth)
        return self._nobody

    def _used_once(self, role: Property) -> bool:
        return widths(links(self._onto, role)).max(initial=0) == 1

    def _outside(self, filler: Expression, depth: int) -> Mask:
        """Values that are plainly something else: others by name, or of a kind apart."""
        onto = self._onto
        if isinstance(filler, OneOf):
            return ~np.isin(self._individuals, onto.ids(filler.members))
        found = self.deny(filler, depth)
        if isinstance(filler, str) and (members := evident_members(onto, filler)).any():
            return found | types(onto) @ ~(members @ types(onto))
        return found
