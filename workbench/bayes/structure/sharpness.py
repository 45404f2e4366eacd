"""How abruptly the target changes along a measurement: at thresholds, or over one long slope."""

from __future__ import annotations

import math

import numpy as np

from workbench.bayes.model.network import Floats
from workbench.bayes.structure.dependence import Codes
from workbench.bayes.structure.tuning import TUNING
from workbench.core.kernels import kernel
from workbench.fuzzy.partitions import Partition, Ramp, from_ramps, rounded_ramps, stretched
from workbench.fuzzy.term_names import SLOPE_NAMES

_FACTORS = np.array([1, 0.5, 0.2, 0.05])
_ROUNDS, _SLOPE_ROUNDS = 5, 12
"""A slope's states are its two ends. "Over 50" would promise the risk of all who are over 50."""


def shaped(ramps: list[Ramp], values: Floats, classes: Floats, *, tuned: bool) -> Partition:
    """The states of these ramps at their best widths, or of one slope if it fits about as well.

    A slope is laid without a look at the classes, so it cannot follow their noise. It is only for
    tables that will be ``tuned``: counting shares each case between its ends, and flattens it.
    """
    known = np.isfinite(values + classes)
    x, y = values[known], np.unique(classes[known], return_inverse=True)[1]
    ramps = [_sharpened(ramps, place, x, y) for place in range(len(ramps))]
    start, end = np.quantile(x, [TUNING.slope_tail, 1 - TUNING.slope_tail])
    varied = ((start < x) & (x < end)).mean() > TUNING.slope_share
    if not (tuned and varied):
        return from_ramps(ramps)
    slope, price = rounded_ramps([(start, end)]), (TUNING.cut_margin + y.max()) * len(ramps)
    gain = _fit(ramps, x, y, _SLOPE_ROUNDS) - _fit(slope, x, y, _SLOPE_ROUNDS)
    return from_ramps(ramps) if gain > price - y.max() else from_ramps(slope, SLOPE_NAMES)


def is_slope(column: Floats) -> bool:
    """Whether these degrees, rows by states, are those of one ramp over most of the values."""
    graded, known = column.all(axis=1).sum(), column.any(axis=1).sum()
    return column.shape[1] == 2 and graded > TUNING.slope_share * known


def _sharpened(ramps: list[Ramp], place: int, x: Floats, y: Codes) -> Ramp:
    """One ramp at the width that fits best, if that is clearly better than it was."""
    knots, cut = [-math.inf, *np.ravel(ramps), math.inf], sum(ramps[place]) / 2
    near = (knots[2 * place] <= x) & (x <= knots[2 * place + 3])
    x, y, reaches = x[near], y[near], _FACTORS * (ramps[place][1] - cut)
    reaches = np.maximum(reaches, abs(x - cut).min(initial=reaches[0]))
    fits = np.array([_fit([(cut - reach, cut + reach)], x, y, _ROUNDS) for reach in reaches])
    below, above = y[x < cut], y[x > cut]
    if not (_stands_out(below, above) or _stands_out(above, below)):
        fits[0] += TUNING.sharpness_margin
    return stretched(ramps[place], reaches[fits.argmax()])


def _stands_out(side: Codes, across: Codes) -> bool:
    """Whether one class has a side of a cut to itself, though it is far from that ``across`` it."""
    pure = len(side) >= TUNING.pure_cases and np.ptp(side) == 0
    return bool(pure and (across == side[0]).sum() < TUNING.pure_rival * len(across))


def _fit(ramps: list[Ramp], x: Floats, y: Codes, rounds: int) -> float:
    """The classes' log-likelihood when each ramp blends those of its two sides."""
    places = np.interp(x, np.ravel(ramps), np.arange(1, 2 * len(ramps) + 1) // 2)
    return _blended(places, y, np.ones((len(ramps) + 2, y.max(initial=0) + 1)), rounds)


@kernel
def _blended(places: Floats, classes: Codes, shares: Floats, rounds: int) -> float:
    """EM for the ``shares`` of the classes in each state. A place of 1.5 is between two states."""
    fit = 0.0
    for turn in range(rounds):
        counts = np.full(shares.shape, 0.5)
        for row in range(len(places)):
            state, own = int(places[row]), classes[row]
            above = places[row] - state
            low, high = (1 - above) * shares[state, own], above * shares[state + 1, own]
            counts[state, own] += low / (low + high)
            counts[state + 1, own] += high / (low + high)
            if turn == rounds - 1:
                fit += math.log(low + high)
        for state in range(len(shares)):
            total = counts[state].sum()
            for k in range(shares.shape[1]):
                shares[state, k] = counts[state, k] / total
    return fit
