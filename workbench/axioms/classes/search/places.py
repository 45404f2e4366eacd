"""The places in a definition at which it can change, and what a change does to the examples."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from workbench.axioms.classes.search import kernels
from workbench.axioms.classes.search.groups import Group
from workbench.axioms.classes.search.pools import Pool
from workbench.axioms.classes.search.shapes import Joined, Linked, Negated, Shape, joined
from workbench.axioms.classes.tuning import TUNING
from workbench.core.sparse import Ints, Mask


@dataclass(frozen=True)
class Labels:
    """Which of the examples are ``positive``, and which ``negative``. The others are held out."""

    positive: Mask
    negative: Mask


@dataclass(frozen=True)
class Place:
    """A gap in a definition, which ``fill`` closes with a part about ``group``.

    The expression around the gap, up to the nearest restriction, has the truth ``high`` for those
    who are in that part, and else ``low``. That restriction is ``within``, and stands at ``outer``.
    The rest of the definition has a ``cost`` and a ``size``. Under an odd number of negations, the
    gap is ``denied``.
    """

    group: Group
    labels: Labels
    low: Mask
    high: Mask
    fill: Callable[[Shape], Shape]
    cost: float = 0
    size: int = 0
    denied: bool = False
    within: Linked | None = None
    outer: Place | None = None

    @property
    def depth(self) -> int:
        return 1 + self.outer.depth if self.outer else 0

    @cached_property
    def deciding(self) -> Mask:
        """Those on whose truth in the gap some example depends."""
        if self.outer is None or self.within is None:
            return (self.low != self.high) & (self.labels.positive | self.labels.negative)
        return (self.low != self.high) & (self.within.step.backwards @ self.outer.deciding > 0)

    def beside(self, part: Shape, conjunction: bool) -> Place:
        """The gap that is left if this one takes ``part`` and, or or, something more."""
        now = np.where(part.holds, self.high, self.low)
        return replace(
            self,
            low=self.low if conjunction else now,
            high=now if conjunction else self.high,
            fill=lambda more: self.fill(joined(conjunction, [part, more])),
            cost=self.cost + part.cost + TUNING.connective,
            size=self.size + part.sizes[self.denied] + 1,
        )

    def outcomes(self, pool: Pool, sides: tuple[bool, ...]) -> Iterator[tuple[Ints, Ints]]:
        """The positives and the negatives that each candidate would take.

        There is a pair of arrays for each of ``sides``: for the negated candidates if it is True.
        """
        if self.outer is None:
            counts = self._tallies(pool.bits, pool.words)
            yield from (self._taken(counts, side) for side in sides)
            return
        for side in sides:
            place, bits = self, pool.bits
            low, high = (self.high, self.low) if side else (self.low, self.high)
            while place.outer and place.within:
                step, count, place = place.within.step, place.within.count, place.outer
                rows = np.flatnonzero(place.deciding)
                bits = kernels.at_least(*step.lists, rows, count, bits, pool.words, low, high)
                low, high = place.low, place.high
            yield place._taken(place._tallies(bits, pool.words), False)

    @cached_property
    def _undecided(self) -> list[Ints]:
        sides = self.labels.positive, self.labels.negative
        return [np.flatnonzero(self.deciding & side) for side in sides]

    def _tallies(self, bits: kernels.Bits, words: int) -> list[Ints]:
        return [kernels.tallies(bits, words, rows) for rows in self._undecided]

    def _taken(self, counts: list[Ints], negated: bool) -> tuple[Ints, Ints]:
        base, sides = self.high if negated else self.low, self.labels
        hits, misses = (np.count_nonzero(base & side) for side in (sides.positive, sides.negative))
        if (base & self.deciding).any():
            return hits - counts[0], misses - counts[1]
        return hits + counts[0], misses + counts[1]


def whole(group: Group, labels: Labels) -> Place:
    """The gap that a whole definition fills."""
    nobody = np.zeros(len(group.rows), bool)
    return Place(group, labels, nobody, ~nobody, lambda shape: shape)


def places(place: Place, shape: Shape) -> Iterator[tuple[Place, Shape, Shape | None]]:
    """Each part of a shape that fills a place, with its own place and the part that holds it."""
    pending: list[tuple[Place, Shape, Shape | None]] = [(place, shape, None)]
    while pending:
        yield (entry := pending.pop())
        place, shape, _ = entry
        pending += [(_inside(place, shape, i), part, shape) for i, part in enumerate(shape.parts)]


def _inside(place: Place, shape: Shape, index: int) -> Place:
    def fill(part: Shape) -> Shape:
        parts = [*shape.parts[:index], part, *shape.parts[index + 1 :]]
        return place.fill(shape.with_parts(parts))

    part = shape.parts[index]
    changed = partial(replace, fill=fill, cost=place.cost + shape.cost - part.cost)
    if isinstance(shape, Negated):
        return changed(place, low=place.high, high=place.low, denied=not place.denied)
    if isinstance(shape, Joined):
        others = joined(shape.conjunction, [*shape.parts[:index], *shape.parts[index + 1 :]])
        return changed(place.beside(others, shape.conjunction))
    assert isinstance(shape, Linked)
    group, nobody = place.group.around.behind(shape.step), np.zeros(len(part.holds), bool)
    size = place.size + shape.sizes[place.denied] - part.sizes[0]
    inner = Place(group, place.labels, nobody, ~nobody, fill, size=size, within=shape, outer=place)
    return changed(inner)
