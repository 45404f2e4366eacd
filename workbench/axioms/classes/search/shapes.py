"""A definition while it is searched for: a tree whose parts know who is in them.

Each part speaks of one group of individuals: the examples, or those to whom a property leads.
``holds`` has a place for each of that group, ``cost`` is explained in ``tuning.py``, and ``sizes``
counts the symbols of the part and of its negation, as they will be written.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from workbench.axioms.classes.search import kernels
from workbench.axioms.classes.tuning import TUNING
from workbench.core.sparse import Floats, Ints, Mask, Matrix
from workbench.ontology.expressions import Expression, Inverse, Property
from workbench.ontology.terms import OWL

RESTRICTION = 3
"""The symbols of "age some [> 60]" or of "takes value insulin"."""


@dataclass(frozen=True, eq=False)
class Step:
    """The ``links`` of a property, from one group to the group of its values."""

    role: Property
    links: Matrix
    cost: float

    @cached_property
    def lists(self) -> tuple[Ints, Ints]:
        return self.links.indptr.astype(np.int64), self.links.indices.astype(np.int64)

    @cached_property
    def backwards(self) -> Matrix:
        return self.links.T.tocsr()

    @cached_property
    def most(self) -> int:
        """The most links that one individual has."""
        return int(np.diff(self.links.indptr).max())

    def counts(self, inside: Mask) -> Ints:
        return kernels.neighbours(*self.lists, inside)

    def price(self, count: int) -> float:
        """Of two counts that do equally well, the lower is taken."""
        return self.cost + (count > 1) * (TUNING.counting + math.log(count) / 4)

    def sizes(self, count: int, inside: Ints) -> Ints:
        """The symbols of a restriction and of its negation, given the filler's two."""
        own = 2 + isinstance(self.role, Inverse) + (count > 1)
        negated = inside[0] if count > 1 else np.minimum(inside[0] + 1, inside[1])
        return np.array([inside[0], negated]) + own


class Measure(NamedTuple):
    """A numeric property in a group: each one's extremes, NaN if none, and all ``values``.

    If the numbers stand for days, ``date`` is one of the property's values.
    """

    role: str
    lowest: Floats
    highest: Floats
    values: Floats
    cost: float
    date: str

    def within(self, limits: Floats | float, at_most: bool) -> Mask:
        """For each limit, those who have a value at most, or at least, so high."""
        limits = np.asarray(limits)[..., None]
        return self.lowest <= limits if at_most else self.highest >= limits


class Shape:
    holds: Mask
    cost: float
    sizes: tuple[int, int]
    parts: Sequence[Shape] = ()

    def with_parts(self, parts: Sequence[Shape]) -> Shape:
        return self

    def walk(self) -> Iterator[Shape]:
        yield self
        for part in self.parts:
            yield from part.walk()


class Test(Shape):
    """Being in a class, or having a value."""

    def __init__(self, expression: Expression, holds: Mask, cost: float) -> None:
        size = 1 if isinstance(expression, str) else RESTRICTION
        size += isinstance(getattr(expression, "property", None), Inverse)
        self.expression, self.holds, self.cost = expression, holds, cost
        self.sizes = size, size + 1


class Threshold(Shape):
    sizes = RESTRICTION, RESTRICTION + 1

    def __init__(self, measure: Measure, at_most: bool, limit: float) -> None:
        self.measure, self.at_most, self.limit = measure, at_most, float(limit)
        self.holds, self.cost = measure.within(limit, at_most), measure.cost


class Negated(Shape):
    def __init__(self, part: Shape) -> None:
        self.parts, self.holds = (part,), ~part.holds
        self.cost, self.sizes = part.cost + TUNING.negation, (part.sizes[1], part.sizes[0])

    def with_parts(self, parts: Sequence[Shape]) -> Shape:
        return negated(parts[0])


class Joined(Shape):
    """All of the parts if it is a ``conjunction``, and else any."""

    def __init__(self, conjunction: bool, parts: Sequence[Shape]) -> None:
        self.conjunction, self.parts, joins = conjunction, parts, len(parts) - 1
        self.holds = reduce(np.logical_and if conjunction else np.logical_or, _truths(parts))
        self.cost = sum(part.cost for part in parts) + joins * TUNING.connective
        plain, denied = zip(*[part.sizes for part in parts], strict=True)
        self.sizes = sum(plain) + joins, sum(denied) + joins

    def with_parts(self, parts: Sequence[Shape]) -> Shape:
        return joined(self.conjunction, parts)


class Linked(Shape):
    """Having at least ``count`` links to members of the one part."""

    def __init__(self, step: Step, count: int, filler: Shape) -> None:
        self.step, self.count, self.parts = step, int(count), (filler,)
        self.holds, self.cost = step.counts(filler.holds) >= count, step.price(count) + filler.cost
        self.sizes = tuple(step.sizes(count, np.array(filler.sizes)).tolist())

    def with_parts(self, parts: Sequence[Shape]) -> Shape:
        return Linked(self.step, self.count, parts[0])


def anything(size: int) -> Test:
    return Test(OWL.Thing, np.ones(size, bool), 0.0)


def is_anything(shape: Shape) -> bool:
    return isinstance(shape, Test) and shape.expression == OWL.Thing


def negated(shape: Shape) -> Shape:
    return shape.parts[0] if isinstance(shape, Negated) else Negated(shape)


def joined(conjunction: bool, parts: Sequence[Shape]) -> Shape:
    flat = [
        inner
        for part in parts
        for inner in (part.parts if getattr(part, "conjunction", None) == conjunction else [part])
    ]
    return flat[0] if len(flat) == 1 else Joined(conjunction, flat)


def _truths(parts: Sequence[Shape]) -> Iterator[Mask]:
    return (part.holds for part in parts)
