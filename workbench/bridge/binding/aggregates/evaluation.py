"""The value of an aggregate for every individual at once.

An individual that is reached in several ways counts once, by the best of them. One that is reached
to a degree counts by that degree; for an extreme it must be reached to at least a half.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench import limits
from workbench.bayes.model.network import Floats
from workbench.bridge.binding.aggregates.syntax import COUNT, QUANTIFIERS, SUM, Aggregate, Step
from workbench.bridge.binding.declarations import measured_for
from workbench.core.errors import TooLarge
from workbench.core.sparse import best_of_each, entries
from workbench.ontology.entities import entities
from workbench.ontology.expressions import Expression, named
from workbench.ontology.names import label
from workbench.ontology.store import Ontology, per_ontology
from workbench.reasoning.case_reasoner import case_reasoner
from workbench.reasoning.closed_world import closed_degrees, data_values, link_degrees
from workbench.reasoning.degrees.ledger import group_starts, pair, spans
from workbench.reasoning.degrees.world import DIGITS
from workbench.reasoning.reasoner import logic_of

Places = NDArray[np.intp]


class Reach(NamedTuple):
    """Pairs of places in ``entities(onto).individuals``, in order of ``starts``."""

    starts: Places
    ends: Places
    degrees: Floats


def aggregated(onto: Ontology, aggregate: Aggregate) -> Floats:
    """Everyone's value. A count or a sum of nothing is 0, and any other measure of it is NaN."""
    size, measure = len(entities(onto).individuals), aggregate.measure
    starts, ends, degrees = reach(onto, aggregate.steps)
    if aggregate.condition:
        shares = _shares(onto, Reach(starts, ends, degrees), aggregate.condition)
        known = QUANTIFIERS[measure](shares) if measure in QUANTIFIERS else shares
        return np.where(np.isnan(shares), np.nan, known).round(DIGITS)
    if not aggregate.value:
        return np.bincount(starts, degrees, size).astype(float).round(DIGITS)
    values, sample = data_values(onto, aggregate.value)
    i, j = _joined(onto, aggregate.value, values.indptr, ends)
    owners, numbers = starts[i], sample.numbers[values.indices[j]]
    weights = logic_of(onto).both(degrees[i], values.data[j])
    if measure == COUNT:
        return np.bincount(owners, weights, size).astype(float).round(DIGITS)
    usable = np.isfinite(numbers) & (weights > 0 if measure in (SUM, "mean") else weights >= 0.5)
    owners, numbers, weights = owners[usable], numbers[usable], weights[usable]
    found, first = np.full(size, np.nan), group_starts(owners)
    if measure == SUM and aggregate.steps:
        # Visits without a cost are not free, but no visit costs nothing.
        found[np.bincount(starts, minlength=size) == 0] = 0
    if measure in (SUM, "mean"):
        divisor = 1 if measure == SUM else np.add.reduceat(weights, first)
        found[owners[first]] = np.add.reduceat(numbers * weights, first) / divisor
    else:
        extreme = np.minimum if measure == "minimum" else np.maximum
        found[owners[first]] = extreme.reduceat(numbers, first)
    return found


def reach(onto: Ontology, steps: tuple[Step, ...]) -> Reach:
    """To whom these steps lead from each individual."""
    if not steps:
        everyone = np.arange(len(entities(onto).individuals))
        return Reach(everyone, everyone, np.ones(len(everyone)))
    role, among = steps[-1]
    starts, ends, degrees = _followed(onto)((*steps[:-1], Step(role)))
    if among is None:
        return Reach(starts, ends, degrees)
    degrees = logic_of(onto).both(degrees, _members(onto)(among)[ends])
    kept = np.flatnonzero(degrees > 0)
    return Reach(starts[kept], ends[kept], degrees[kept])


def _shares(onto: Ontology, reached: Reach, condition: Expression) -> Floats:
    """Those who lack a measurement on which the condition rests count on neither side."""
    size, members = len(entities(onto).individuals), _members(onto)(condition)
    judged = measured_for(onto, condition)
    if not judged[reached.ends].all():
        judged |= case_reasoner(onto).lower(condition) > 0
    degrees = reached.degrees * judged[reached.ends]
    part = np.bincount(reached.starts, logic_of(onto).both(degrees, members[reached.ends]), size)
    whole = np.bincount(reached.starts, degrees, size)
    return np.divide(part, whole, out=np.full(size, np.nan), where=whole > 0)


@per_ontology
def _members(onto: Ontology) -> Callable[[Expression], Floats]:
    return lru_cache(maxsize=8)(lambda expression: closed_degrees(onto, expression))


@per_ontology
def _followed(onto: Ontology) -> Callable[[tuple[Step, ...]], Reach]:
    """:func:`reach` without the last step's class. Many aggregates share the last few of these."""

    @lru_cache(maxsize=8)
    def followed(steps: tuple[Step, ...]) -> Reach:
        links = link_degrees(onto, role := steps[-1].role)
        if len(steps) == 1:
            return Reach(*entries(links))
        before = reach(onto, steps[:-1])
        i, j = _joined(onto, named(role), links.indptr, before.ends)
        starts, ends = before.starts[i], links.indices[j]
        degrees = logic_of(onto).both(before.degrees[i], links.data[j])
        best = best_of_each(pair(starts.astype(np.int64), ends), degrees)
        best = best[degrees[best] > 0]
        return Reach(starts[best], ends[best], degrees[best])

    return followed


def _joined(onto: Ontology, role: str, bounds: Places, ends: Places) -> tuple[Places, Places]:
    """Each of the ends with each of its values, as the places of both."""
    if (count := int(np.diff(bounds)[ends].sum())) > limits.PATH_PAIRS:
        raise TooLarge(
            f"Following {label(onto, role)!r} takes {count:,} steps, and the limit is "
            f"{limits.PATH_PAIRS:,}. Shorten the path, narrow it to a class, or raise "
            "workbench.limits.PATH_PAIRS."
        )
    return spans(bounds[ends], bounds[ends + 1])
