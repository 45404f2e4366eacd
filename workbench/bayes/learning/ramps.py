"""Fuzzy states as parameters: how far each ramp reaches from its cut."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from workbench.bayes.inference.engine.evidence_batch import FIRST_ENTRY, Cases, Codes
from workbench.bayes.inference.engine.flat_network import Ints, Model, starts
from workbench.bayes.learning.tuning import TUNING
from workbench.bayes.model.network import Floats
from workbench.core.kernels import kernel
from workbench.fuzzy.partitions import Ramp, stretched

_APART = 0.49
"""The share of the plateau between two ramps that each may take."""


class Ramps:
    """A parameter is the logarithm of the factor by which a ramp is stretched about its cut.

    Cuts stay where they are and ramps never meet, so "under 45" keeps its sense. ``values`` have a
    row for each node, with NaN where a cell is no measurement.
    """

    def __init__(self, model: Model, given: Mapping[str, list[Ramp]], values: Floats) -> None:
        self._given = given
        self.nodes = np.array([model.numbers[name] for name in given], np.int64)
        self._places = model.state_start[self.nodes]
        self._first = starts([2 * len(ramps) for ramps in given.values()])
        ends = np.array([ramp for ramps in given.values() for ramp in ramps]).reshape(-1, 2)
        self._cuts, self._reach = ends.mean(axis=1), (ends[:, 1] - ends[:, 0]) / 2
        room = [np.empty(0)]
        for ramps, column in zip(given.values(), values, strict=True):
            own = np.ravel(ramps)
            below = own[0] - np.nanmin(column, initial=own[0])
            above = np.nanmax(column, initial=own[-1]) - own[-1]
            gaps = np.r_[below, _APART * (own[2::2] - own[1:-1:2]), above]
            room.append(np.minimum(gaps[:-1], gaps[1:]))
        self.size = len(ends)
        self._low = np.full(self.size, math.log(TUNING.sharpest))
        self._high = np.log(np.minimum(1 + np.concatenate(room) / self._reach, TUNING.widest))

    def bounded(self, stretches: Floats) -> Floats:
        return stretches.clip(self._low, self._high)

    def _knots(self, stretches: Floats) -> Floats:
        reach = self._reach * np.exp(stretches)
        return np.column_stack([self._cuts - reach, self._cuts + reach]).ravel()

    def rounded(self, stretches: Floats) -> dict[str, list[Ramp]]:
        """The ramps of each node on which one moved, with ends that people can read."""
        reaches, found = self._reach * np.exp(stretches), {}
        for (name, ramps), first in zip(self._given.items(), self._first // 2, strict=False):
            own = [stretched(ramp, reaches[first + i]) for i, ramp in enumerate(ramps)]
            if own != ramps:
                found[name] = own
        return found

    def moved_cases(self, stretches: Floats, values: Floats, weights: Floats) -> dict[int, Floats]:
        """By node, the cases that each state gains when the ramps are stretched."""
        found, reaches = {}, self._reach * np.exp([0 * stretches, stretches])
        for node, column, first, end in zip(
            self.nodes, values, self._first // 2, self._first[1:] // 2, strict=False
        ):
            offsets = (column - self._cuts[first:end, None]) / reaches[:, first:end, None]
            above = np.nansum(offsets.clip(-1, 1) * weights, axis=-1) / 2
            found[node] = -np.diff(np.r_[0, above[1] - above[0], 0])
        return found

    def with_room(self, cases: Cases) -> Cases:
        """A copy whose pool ends with an entry for each cell of these nodes."""
        entries = self.size + 2 * len(self.nodes)
        return Cases(cases.codes.copy(), np.r_[cases.pool, np.zeros(entries * cases.rows)])

    def encode(self, stretches: Floats, values: Floats, cases: Cases) -> None:
        """Write the degrees of the ``values`` into cases that have room for them."""
        _encode(self.nodes, self._first, self._knots(stretches), values, cases.codes, cases.pool)

    def slopes(self, stretches: Floats, values: Floats, beliefs: Floats) -> Floats:
        """The gradient of the cases' weighted log P(e), from their weighted beliefs."""
        return _slopes(self._places, self._first, self._knots(stretches), values, beliefs)


@kernel
def _passed(knots: Floats, first: int, end: int, value: float) -> int:
    """How many of a node's knots a value has passed: an odd number if it lies within a ramp."""
    passed = 0
    for knot in range(first, end, 2):
        passed += (value > knots[knot]) + (value >= knots[knot + 1])
    return passed


@kernel
def _encode(
    nodes: Ints, first: Ints, knots: Floats, values: Floats, codes: Codes, pool: Floats
) -> None:
    entry = len(pool)
    for i in range(len(nodes)):
        size = (first[i + 1] - first[i]) // 2 + 1
        for row in range(values.shape[1]):
            value = values[i, row]
            if np.isnan(value):
                continue
            passed = _passed(knots, first[i], first[i + 1], value)
            codes[nodes[i], row] = state = passed // 2
            if passed % 2:
                entry -= size + 1
                start, end = knots[first[i] + passed - 1], knots[first[i] + passed]
                for place in range(entry, entry + size + 1):
                    pool[place] = 0.0
                pool[entry + 1 + state] = (end - value) / (end - start)
                pool[entry + 2 + state] = (value - start) / (end - start)
                codes[nodes[i], row] = FIRST_ENTRY - entry


@kernel
def _slopes(places: Ints, first: Ints, knots: Floats, values: Floats, beliefs: Floats) -> Floats:
    slopes = np.zeros(len(knots) // 2)
    for i in range(len(places)):
        for row in range(values.shape[1]):
            value = values[i, row]
            passed = _passed(knots, first[i], first[i + 1], value)
            if passed % 2:
                knot, state = first[i] + passed - 1, places[i] + passed // 2
                before, after = value - knots[knot], knots[knot + 1] - value
                rate = beliefs[state + 1, row] / before - beliefs[state, row] / after
                slopes[knot // 2] += rate * (after - before) / 2
    return slopes
