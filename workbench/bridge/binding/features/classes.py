"""Features of a case's classes: whether it is in one, or which of several it is in."""

from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from workbench.bayes.model.binding import Binding, Kind
from workbench.bayes.model.network import Floats, Node
from workbench.bridge.binding.disjoint_groups import state_families
from workbench.bridge.binding.features.base import OTHER, YES_NO, Feature, Observed, Path
from workbench.bridge.binding.naming import comparable, short_names, way
from workbench.fuzzy.membership import Membership
from workbench.ontology.expressions import Expression, Not, read_expression, walk
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDF, Triple, is_blank, is_literal
from workbench.reasoning.case_reasoner import case_reasoner
from workbench.reasoning.reasoner import subsumptions

_CLOSE = 1e-9
_DEGREE = Membership("rightshoulder", (0, 1), (0, 1)), Membership("leftshoulder", (0, 1), (0, 1))


def graded(node: Node) -> Node:
    """A yes-or-no node as one that measures a degree."""
    return replace(node, memberships=_DEGREE, range=(0, 1), unit="out of 1")


class _OfClasses(Feature):
    @property
    def predicate(self) -> str:
        return RDF.type

    def concept(self, onto: Ontology, value: str) -> Expression | None:
        return value if onto.id(value) >= 0 and not is_literal(value) else None

    def settling(self, onto: Ontology, rows: NDArray[np.intp]) -> list[Triple]:
        """The stated types that lie under a state's class, or rule it out."""
        ends, reasoner = set(self.ends(onto, rows)), case_reasoner(onto)
        typed = [triple for triple in onto.triples(p=RDF.type) if triple[0] in ends]
        states = [value for value in self.values if self.concept(onto, value)]
        kinds = dict.fromkeys(kind for _, _, kind in typed)
        settled: set[Expression] = {
            kind
            for kind in filter(is_blank, kinds)
            if any(part in states for part in walk(read_expression(onto, kind)))
        }
        left: list[Expression] = [kind for kind in kinds if kind in class_hierarchy(onto).position]
        for side in (side for state in states for side in (state, Not(state))):
            if left := [kind for kind in left if kind not in settled]:
                settled.update(compress(left, subsumptions(reasoner, left, side)))
        return [triple for triple in typed if triple[2] in settled]

    @classmethod
    def bind(cls, onto: Ontology, node: Node, iri: str) -> Node:
        keys = [comparable(state) for state in node.states]
        if node.fuzzy or keys == [1, 0]:
            return replace(node, binding=Binding("class", iri))
        if keys == [0, 1]:
            return replace(node, binding=Binding("subclasses", iri, (), (OTHER, iri)))
        return WhichSubclass.bind_among(onto, node, iri, class_hierarchy(onto).children(iri))


class InClass(_OfClasses):
    """Member or not. On a fuzzy node, the degree of membership."""

    kind: ClassVar[Kind] = "class"

    @classmethod
    def suggest(cls, onto: Ontology, iri: str, path: Path = ()) -> Node:
        node = cls.new_node(onto, iri, path, YES_NO)
        if path:
            node = replace(node, label=f"{way(onto, path)}: {node.title}")
        if iri in class_hierarchy(onto).position and case_reasoner(onto).is_fuzzy(iri):
            return graded(node)
        return node

    @cached_property
    def values(self) -> Path:
        if len(self.node.states) != 2:
            return super().values
        rising = self.node.fuzzy and self.node.degrees([1.0])[0].argmax() == 1
        return (OTHER, self.entity) if rising else (self.entity, OTHER)

    @property
    def origin(self) -> str:
        return "degree of membership" if self.node.fuzzy else "membership"

    def observe(self, onto: Ontology, closed_world: bool) -> Observed:
        if not self.node.fuzzy:
            return super().observe(onto, closed_world)
        return self.between(*case_reasoner(onto).bounds(self.along(self.entity)), closed_world)

    def between(self, lower: Floats, upper: Floats, closed_world: bool) -> Observed:
        """Where the ontology can fix degrees exactly but only bounds this one, for want of a
        measurement, each state weighs as much as it could anywhere between the bounds.
        """
        exact = upper - lower < _CLOSE
        measurable = (exact & (lower > 0) & (lower < 1)).any()
        settled = exact | closed_world | ((lower > 0) & (upper == 1) & ~measurable)
        bounded = np.flatnonzero(~settled & ((lower > 0) | (upper < 1)))
        cells: NDArray[Any] = np.where(settled, lower, np.nan)
        if len(bounded):
            knots = [0, 1, *(knot for curve in self.node.memberships for knot in curve.knots)]
            points = np.clip(knots, lower[bounded, None], upper[bounded, None])
            cells = cells.astype(object)
            cells[bounded] = self.cells(self.node.degrees(points).max(axis=1))
        return Observed(cells, lower > 0)


class WhichSubclass(_OfClasses):
    """Which of several classes, as a rule disjoint ones, a case belongs to."""

    kind = "subclasses"
    choices = "disjoint subclasses"

    @classmethod
    def suggest(cls, onto: Ontology, iri: str, path: Path = ()) -> Node:
        """A class without disjoint subclasses gives a yes or a no."""
        if families := state_families(onto, iri):
            return cls.new_node(onto, iri, path, short_names(onto, families[0]), families[0])
        return InClass.suggest(onto, iri, path)

    @property
    def required(self) -> Path:
        """The class above the states only gives the node its name."""
        return self.path
