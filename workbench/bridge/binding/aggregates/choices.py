"""The parts from which a user can put an aggregate together, without writing it."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from workbench.bridge.binding.aggregates.pool import DEPTH
from workbench.bridge.binding.aggregates.proposals import MOST_TRIED, Proposer, Steps, among
from workbench.bridge.binding.aggregates.syntax import COUNT, OF_NUMBERS, Aggregate, Step
from workbench.bridge.binding.aggregates.wording import things
from workbench.bridge.binding.listed import members_of
from workbench.bridge.binding.naming import title
from workbench.ontology.expressions import Expression
from workbench.ontology.store import Ontology


class Group(NamedTuple):
    """Those at the end of a path: their ``kinds`` and their measured ``values``, with titles."""

    title: str
    kinds: dict[Expression, str]
    values: dict[str, str]


def linked_groups(onto: Ontology, population: str | None) -> dict[Steps, Group]:
    """By path, what the cases have several of."""
    rows, found = np.flatnonzero(members_of(onto, population)), dict[Steps, Group]()
    for aggregate in islice(Proposer(onto, rows, DEPTH).aggregates(), MOST_TRIED):
        path = tuple(Step(step.role) for step in aggregate.steps)
        if path and path[:-1] == aggregate.steps[:-1]:
            group = found.setdefault(path, Group(things(onto, path), {}, {}))
            if aggregate.measure == COUNT and (kind := aggregate.steps[-1].among):
                group.kinds[kind] = things(onto, aggregate.steps)
            if aggregate.value:
                group.values[aggregate.value] = title(onto, aggregate.value)
    return found


def assembled(
    measure: str, path: Steps, kind: Expression | None, value: str | None
) -> Aggregate | None:
    """The aggregate of these parts, or None while one that the measure needs is lacking."""
    narrowed = among(path, kind) if kind else path
    if measure == COUNT:
        return Aggregate(measure, narrowed)
    if measure in OF_NUMBERS:
        return Aggregate(measure, narrowed, value) if value else None
    return Aggregate(measure, path, condition=kind) if kind else None
