"""Features that sum up what a case is linked to: a count, a share, an extreme, a mean or a sum."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from workbench.bayes.model.binding import Binding, Kind
from workbench.bayes.model.network import Node
from workbench.bridge.binding.aggregates.evaluation import aggregated, reach
from workbench.bridge.binding.aggregates.syntax import (
    COUNT,
    OF_NUMBERS,
    QUANTIFIERS,
    SHARE,
    SUM,
    Aggregate,
    Step,
    measure_in,
    parse_aggregate,
    write_aggregate,
)
from workbench.bridge.binding.aggregates.wording import aggregate_title
from workbench.bridge.binding.features.base import PROPOSED, YES_NO, Mask, Observed
from workbench.bridge.binding.features.classes import graded
from workbench.bridge.binding.features.formulas import (
    NAMELESS,
    Formula,
    asked_in,
    settling_statements,
    stated_of,
)
from workbench.bridge.binding.fuzzy_states import datatype_states
from workbench.core.errors import WorkbenchError
from workbench.core.sparse import widths
from workbench.fuzzy.partitions import from_ramps
from workbench.fuzzy.states import declared_range
from workbench.ontology.details import unit_of
from workbench.ontology.entities import entities
from workbench.ontology.expressions import Expression, Some
from workbench.ontology.store import Ontology, per_question
from workbench.ontology.terms import OWL, RDFS, Triple
from workbench.reasoning.closed_world import data_values

_UNCUT = from_ramps([(0.0, 1.0)])


class Aggregated(Formula):
    """A measurement that is missing where there is nothing to measure."""

    kind: ClassVar[Kind] = "aggregate"

    @staticmethod
    def node_for(onto: Ontology, aggregate: Aggregate) -> Node:
        """The node with the ontology's own terms as states, or else with some that await a cut."""
        measure, value = aggregate.measure, aggregate.value
        binding = Binding(Aggregated.kind, write_aggregate(NAMELESS, aggregate))
        if measure in (COUNT, SUM):
            binding = replace(binding, kind=Total.kind, unstated="no")
        name, label = write_aggregate(onto, aggregate), aggregate_title(onto, aggregate)
        if measure in QUANTIFIERS:
            return graded(Node(name, YES_NO, label=label, binding=binding))
        curves, span, unit = _UNCUT, None, ""
        if measure == SHARE:
            span, unit = (0.0, 1.0), "out of 1"
        elif value and measure != COUNT:
            unit = unit_of(onto, value)
            if measure != SUM:
                curves = dict(datatype_states(onto, value)) or _UNCUT
                span = declared_range(onto, value)
        shapes = curves.values()
        return Node(
            name, curves, memberships=shapes, range=span, label=label, unit=unit, binding=binding
        )

    def parsed(self, onto: Ontology) -> Aggregate:
        return _parsed(onto, self.entity)

    def title(self, onto: Ontology) -> str:
        return write_aggregate(onto, self.parsed(onto)) if self.applies(onto) else self.entity

    @property
    def origin(self) -> str:
        if measure_in(self.entity) in QUANTIFIERS:
            return "fuzzy quantifier"
        terms = any(curve.iri for curve in self.node.memberships)
        return "fuzzy datatypes" if terms else PROPOSED

    @property
    def measured(self) -> str | None:
        on_its_scale = measure_in(self.entity) in set(OF_NUMBERS) - {SUM}
        return self.entity.rpartition("<")[2].removesuffix(">)") if on_its_scale else None

    def observe(self, onto: Ontology, closed_world: bool) -> Observed:
        if not self.node.fuzzy:
            raise WorkbenchError(
                f"{self.node.title} stands for a number, so it needs fuzzy states. Give it some, "
                "or unbind it."
            )
        numbers, linked = aggregated(onto, self.parsed(onto)), self._linked(onto)
        return Observed(np.where(linked | closed_world, numbers, np.nan), linked)

    def _linked(self, onto: Ontology) -> Mask:
        """Of whom the first property is stated at all."""
        aggregate = self.parsed(onto)
        if not aggregate.steps:
            return widths(data_values(onto, str(aggregate.value)).degrees) > 0
        starts = reach(onto, (Step(aggregate.steps[0].role),)).starts
        return np.bincount(starts, minlength=len(entities(onto).individuals)) > 0

    def settling(self, onto: Ontology, rows: NDArray[np.intp]) -> list[Triple]:
        """What is read at the end of the path: the values, the class, or else the last links."""
        aggregate = self.parsed(onto)
        steps, asked = aggregate.steps, aggregate.condition
        if aggregate.value:
            return stated_of(onto, aggregate.value, _ends(onto, steps, rows))
        if asked:
            return settling_statements(onto, asked, _ends(onto, steps, rows))
        last = Some(steps[-1].role, steps[-1].among or OWL.Thing)
        return settling_statements(onto, last, _ends(onto, steps[:-1], rows))

    def asked(self, onto: Ontology) -> set[str]:
        aggregate = self.parsed(onto)
        if aggregate.value:
            return {aggregate.value}
        last = aggregate.steps[-1]
        return asked_in(onto, aggregate.condition or Some(last.role, last.among or OWL.Thing))


class Total(Aggregated):
    """A count or a sum, which is 0 for a case without links unless those are taken as unknown."""

    kind = "total"
    nothing, silence = "0", "counted as 0"

    def claim(self, onto: Ontology) -> Expression | None:
        aggregate = self.parsed(onto)
        if aggregate.steps:
            return Some(aggregate.steps[0].role, OWL.Thing)
        return Some(str(aggregate.value), RDFS.Literal)

    def needs_closing(self, onto: Ontology) -> bool:
        return True


def _ends(onto: Ontology, steps: tuple[Step, ...], rows: NDArray[np.intp]) -> NDArray[np.intp]:
    starts, ends, _ = reach(onto, steps)
    return np.unique(ends[np.isin(starts, rows)])


@per_question
def _parsed(onto: Ontology, text: str) -> Aggregate:
    return parse_aggregate(onto, text)
