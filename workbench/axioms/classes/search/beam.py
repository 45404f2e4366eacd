"""A beam search over definitions. A round tries every condition at every place of a few."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, islice, repeat
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from scipy.special import entr, xlogy

from workbench.axioms.classes.search import kernels, pools
from workbench.axioms.classes.search.groups import Group
from workbench.axioms.classes.search.places import Labels, Place, places, whole
from workbench.axioms.classes.search.pools import Pool
from workbench.axioms.classes.search.shapes import (
    Joined,
    Linked,
    Negated,
    Shape,
    Threshold,
    anything,
    is_anything,
    negated,
)
from workbench.axioms.classes.search.thresholds import other_limits
from workbench.axioms.classes.tuning import TUNING

_F1_STEPS, _STRAIGHT_FROM = 2**14, 0.35
_MOST_COUNTS, _ROUNDING = 128, 1e-9


class Aim(NamedTuple):
    """The most symbols, the ``weight`` of a negative beside a positive, and the share of F1."""

    longest: int
    weight: float
    f1_share: float


_Offer = tuple[float, Callable[[Any], Shape], Any]
"""A score, and the function and the argument that build its definition."""


class Beam:
    """Has two measures of merit, each less a price for the definition's cost.

    The likelihood of the labels favours parts that a good definition can be built from. Mixed with
    F1, it is the score by which definitions are ranked.
    """

    def __init__(self, examples: Group, labels: Labels, aim: Aim) -> None:
        self.top, self.labels, self.aim = whole(examples, labels), labels, aim
        self._seen = labels.positive | labels.negative
        positives, everyone = labels.positive.sum(), self._seen.sum()
        self._caution = float(np.interp(everyone, TUNING.cautious_at, TUNING.caution))
        counts = np.arange(everyone + 1.0)
        # F1 is put on the scale of a log-likelihood, as if its errors were noise in the labels.
        wrong = np.linspace(2 * positives / everyone, 0, _F1_STEPS)
        bent = np.minimum(wrong, _STRAIGHT_FROM)
        loss = entr(bent) + entr(1 - bent) + (wrong - bent) * np.log(1 / _STRAIGHT_FROM - 1)
        totals = np.array([positives, everyone - positives, aim.weight, aim.f1_share], float)
        self._tables = totals, xlogy(counts, counts), everyone * loss
        self._cheapest: dict[bytes, Shape] = {}
        self._best, self._flawless = -np.inf, np.packbits(labels.positive[self._seen]).tobytes()

    def run(self, go_on: Callable[[], bool]) -> list[Shape]:
        """Definitions that differ in which examples they take, best first."""
        self._admit(start := anything(len(self._seen)))
        beam: list[Shape] = [start]
        idle = 0
        for _ in range(TUNING.rounds):
            offers: tuple[list[_Offer], list[_Offer]] = [], []
            for shape in beam:
                if shape is start or go_on():
                    self._refine(shape, offers)
            width, before = TUNING.beam * (2 if beam == [start] else 1), self._best
            beam = [shape for each in offers for shape in islice(self._new(each), width)]
            idle = 0 if self._best > before + _ROUNDING else idle + 1
            if idle >= (1 if self._flawless in self._cheapest else TUNING.patience):
                break
        return sorted(self._cheapest.values(), key=lambda shape: -self._merits(shape)[1])

    def _merits(self, shape: Shape) -> tuple[float, float]:
        hits = np.count_nonzero(shape.holds & self.labels.positive)
        misses = np.count_nonzero(shape.holds & self.labels.negative)
        fit, score = kernels.merits(int(hits), int(misses), *self._tables)
        return fit - self._caution * shape.cost, score - self._caution * shape.cost

    def _new(self, offers: list[_Offer]) -> Iterator[Shape]:
        for score, build, argument in sorted(offers, key=itemgetter(0), reverse=True):
            if score > -np.inf and self._admit(shape := build(argument)):
                yield shape

    def _admit(self, shape: Shape) -> bool:
        key = np.packbits(shape.holds[self._seen]).tobytes()
        known = self._cheapest.get(key)
        if shape.sizes[0] > self.aim.longest or (known and known.cost <= shape.cost + _ROUNDING):
            return False
        self._cheapest[key], self._best = shape, max(self._best, self._merits(shape)[1])
        return True

    def _refine(self, shape: Shape, offers: tuple[list[_Offer], ...]) -> None:
        picks = TUNING.picks * (4 if is_anything(shape) else 1)
        # Even without any error, a definition that costs more would not be the best.
        budget = max(-self._best / self._caution - TUNING.connective, _ROUNDING)
        for place, part, holder in places(self.top, shape):
            if place.cost > budget or not place.deciding.any():
                continue
            conditions = place.group.conditions(place.depth)
            tries: list[tuple[Place, Pool, tuple[bool, ...]]]
            tries = [(place, pool, (False,)) for pool in _retuned(part)]
            if not isinstance(holder, Negated):
                gaps = [] if isinstance(part, Joined) else [place]
                for conjunction in () if is_anything(part) else (True, False):
                    if getattr(holder, "conjunction", None) != conjunction:
                        gaps.append(place.beside(part, conjunction))
                tries += [(gap, conditions, (False, True)) for gap in gaps]
            for gap, pool, sides in tries:
                if gap.size < self.aim.longest and gap.cost < budget and gap.deciding.any():
                    self._try(gap, pool, sides, picks, offers)
            for simpler in map(place.fill, _simplified(part, holder)):
                for listed, score in zip(offers, self._merits(simpler), strict=True):
                    listed.append((score, self.top.fill, simpler))

    def _try(
        self,
        gap: Place,
        pool: Pool,
        sides: tuple[bool, ...],
        picks: int,
        offers: tuple[list[_Offer], ...],
    ) -> None:
        def build(side: bool, column: int) -> Shape:
            return gap.fill(negated(pool.shape(column)) if side else pool.shape(column))

        for side, (hits, misses) in zip(sides, gap.outcomes(pool, sides), strict=True):
            prices = self._caution * (pool.costs + (gap.cost + side * TUNING.negation))
            prices[pool.sizes[int(side != gap.denied)] > self.aim.longest - gap.size] = np.inf
            columns, scores = kernels.leaders(hits, misses, prices, picks, *self._tables)
            for listed, own, best in zip(offers, scores.tolist(), columns.tolist(), strict=True):
                listed += zip(own, repeat(partial(build, side)), best)


def _retuned(part: Shape) -> Iterator[Pool]:
    """The same part with other numbers in it."""
    if isinstance(part, Threshold):
        yield other_limits(part)[1]
    elif isinstance(part, Linked) and part.step.most > 1:
        step, (filler,) = part.step, part.parts
        counts = step.counts(filler.holds)
        tried = np.unique(counts) + 1
        tried = tried[np.argsort(abs(tried - part.count), kind="stable")[:_MOST_COUNTS]]
        costs = np.array([step.price(count) + filler.cost for count in tried])
        truths = counts >= tried[:, None]
        yield pools.variants(part, truths, costs, lambda i: Linked(step, tried[i], filler))


def _simplified(part: Shape, holder: Shape | None) -> Iterator[Shape]:
    """The part with one of its conditions left out."""
    if isinstance(part, Joined):
        yield from map(part.with_parts, combinations(part.parts, len(part.parts) - 1))
    if isinstance(holder, Linked) and not is_anything(part):
        yield anything(len(part.holds))
