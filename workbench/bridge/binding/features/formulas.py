"""Features that are worked out by a formula, and the first of them: any class expression.

The binding's entity is the formula's text, with every name written as a whole IRI.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.bayes.model.binding import Binding
from workbench.bayes.model.network import Node
from workbench.bridge.binding.aggregates.wording import expression_title
from workbench.bridge.binding.features.base import OTHER, YES_NO, Feature, Observed, Path
from workbench.bridge.binding.features.classes import InClass, graded
from workbench.bridge.binding.naming import comparable
from workbench.bridge.storage.vocabulary import PROB, UOFBN
from workbench.core.errors import WorkbenchError
from workbench.ontology.entities import entities
from workbench.ontology.expressions import (
    And,
    Count,
    Expression,
    Inverse,
    Not,
    OneOf,
    Only,
    Or,
    Property,
    Restriction,
    Some,
    Value,
    children,
    is_data_property,
    named,
    walk,
)
from workbench.ontology.hierarchy import property_hierarchy
from workbench.ontology.store import Ontology, per_question
from workbench.ontology.syntaxes.manchester import parse_expression, write_expression
from workbench.ontology.syntaxes.manchester.parsing import TOKEN
from workbench.ontology.terms import OWL, Triple, is_built_in, literal
from workbench.reasoning.case_reasoner import case_bounds, case_reasoner
from workbench.reasoning.closed_world import assumed_parts, closed_degrees

NAMELESS = Ontology.from_triples([])
"""It knows no short names, so what is written for it holds whole IRIs."""


class Formula(Feature):
    """What is shared by the features whose entity is a text."""

    counts_silence = True

    def parsed(self, onto: Ontology) -> object:
        raise NotImplementedError

    @cached_property
    def required(self) -> Path:
        iris = (match[0][1:-1] for match in TOKEN.finditer(self.entity) if match["iri"])
        return tuple(iri for iri in dict.fromkeys(iris) if not is_built_in(iri))

    def applies(self, onto: Ontology) -> bool:
        """Each name must also be of the kind that its place in the formula asks for."""
        try:
            return super().applies(onto) and bool(self.parsed(onto))
        except WorkbenchError:
            return False

    def lent_to(self, onto: Ontology, node: Node) -> Node:
        answers = [comparable(state) for state in node.states]
        fits = node.fuzzy or (not self.node.fuzzy and answers == [1, 0])
        return replace(node, binding=self.binding if fits else None)

    def subjects(self, onto: Ontology) -> set[str]:
        return set(self.required)

    def concept(self, onto: Ontology, value: str) -> Expression | None:
        return None

    def follows_from(self, onto: Ontology, target: Feature) -> bool:
        """Whether it reads the very class or property that the target is about."""
        return not target.asked(onto).isdisjoint(self.required)

    def record(self) -> Iterator[tuple[str, str]]:
        yield UOFBN.formula, literal(self.entity)
        yield from (said for said in super().record() if said[0] != UOFBN.defineProbKnowAbout)

    def clause(self, place: int) -> Iterator[tuple[str, str]]:
        yield PROB.predicate, PROB.formula
        yield PROB.formula, literal(self.entity)
        yield PROB.object, literal(self.node.states[place])

    def translated(self, pairs: Mapping[str, str]) -> Binding | None:
        def moved(match: re.Match[str]) -> str:
            return f"<{pairs.get(match[0][1:-1], match[0][1:-1])}>" if match["iri"] else match[0]

        binding = super().translated(pairs)
        return binding and replace(binding, entity=TOKEN.sub(moved, self.entity))


class InExpression(Formula, InClass):
    """Whether a case fits a class expression. On a fuzzy node, the degree to which it does."""

    kind = "expression"
    silence = "so whatever is not stated of them counts as “no”"

    @classmethod
    def node_for(cls, onto: Ontology, expression: Expression) -> Node:
        node = Node(
            write_expression(onto, expression),
            YES_NO,
            label=expression_title(onto, expression),
            binding=Binding(cls.kind, write_expression(NAMELESS, expression)),
        )
        return graded(node) if case_reasoner(onto).is_fuzzy(expression) else node

    def parsed(self, onto: Ontology) -> Expression:
        return _parsed(onto, self.entity)

    def concept(self, onto: Ontology, value: str) -> Expression | None:
        return self.parsed(onto) if value == self.entity and self.applies(onto) else None

    def title(self, onto: Ontology) -> str:
        if not self.applies(onto):
            return self.entity
        return write_expression(onto, self.parsed(onto), labels=True)

    @property
    def origin(self) -> str:
        return "degree in an expression" if self.node.fuzzy else "expression"

    def needs_closing(self, onto: Ontology) -> bool:
        """No statement about a case shows that it has no further links."""
        expression = self.parsed(onto)
        roles = (p.property for p in walk(expression) if isinstance(p, Some | Only | Count))
        if not all(is_data_property(onto, role) for role in roles):
            return True
        return any(assumed_parts(expression)) and not case_bounds(onto, expression)[0].any()

    def observe(self, onto: Ontology, closed_world: bool) -> Observed:
        lower, upper = case_bounds(onto, expression := self.parsed(onto))
        positive = lower > 0
        if closed_world:
            lower = upper = np.clip(closed_degrees(onto, expression), lower, upper)
        if self.node.fuzzy:
            return self.between(lower, upper, closed_world)._replace(positive=positive)
        room = np.where(lower > 0, lower, upper), np.where(upper < 1, 1 - upper, 1 - lower)
        weights = np.column_stack(room if self.values[1] == OTHER else room[::-1])
        return Observed(self.cells(weights), positive)

    def settling(self, onto: Ontology, rows: NDArray[np.intp]) -> list[Triple]:
        return settling_statements(onto, self.parsed(onto), rows)

    def asked(self, onto: Ontology) -> set[str]:
        return asked_in(onto, self.parsed(onto))

    def follows_from(self, onto: Ontology, target: Feature) -> bool:
        return super().follows_from(onto, target) or Feature.follows_from(self, onto, target)


def asked_in(onto: Ontology, expression: Expression) -> set[str]:
    """The classes and properties of which :func:`settling_statements` speak."""
    if isinstance(expression, str):
        return {expression}
    if isinstance(expression, Restriction) and not _looks_further(onto, expression):
        if isinstance(expression, Value) and not is_data_property(onto, expression.property):
            return {expression.value}
        return {named(expression.property)}
    return {term for part in children(expression) for term in asked_in(onto, part)}


def settling_statements(
    onto: Ontology, expression: Expression, rows: NDArray[np.intp]
) -> list[Triple]:
    """The statements by which these individuals fit an expression or fail to.

    Of "a visit that was an emergency", those are the kinds of the visits and not the visits.
    """
    if isinstance(expression, str):
        member = Node("member", YES_NO, binding=(binding := Binding("class", expression)))
        return InClass(member, binding).settling(onto, rows)
    if isinstance(expression, And | Or | Not):
        return [t for part in children(expression) for t in settling_statements(onto, part, rows)]
    if not isinstance(expression, Restriction):
        return []
    role = expression.property
    if _looks_further(onto, expression):
        ends = np.unique(case_reasoner(onto).links(role)[rows].indices)
        return settling_statements(onto, children(expression)[0], ends)
    said = stated_of(onto, role, rows)
    if isinstance(expression, Value) and not is_data_property(onto, role):
        return [triple for triple in said if expression.value in triple]
    return said


def stated_of(onto: Ontology, role: Property, rows: NDArray[np.intp]) -> list[Triple]:
    """What a property, or one below it, states of these individuals."""
    owners = set(onto.terms[entities(onto).individuals[rows]])
    below = {named(role), *property_hierarchy(onto).descendants(named(role))}
    side = 2 if isinstance(role, Inverse) else 0
    return [t for each in below for t in onto.triples(p=each) if t[side] in owners]


def _looks_further(onto: Ontology, restriction: Restriction) -> bool:
    """Whether it asks what the linked individuals are like, and not only who they are."""
    fillers = [f for f in children(restriction) if f != OWL.Thing and not isinstance(f, OneOf)]
    return bool(fillers) and not is_data_property(onto, restriction.property)


@per_question
def _parsed(onto: Ontology, text: str) -> Expression:
    return parse_expression(onto, text)
