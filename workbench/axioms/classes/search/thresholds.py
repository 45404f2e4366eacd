"""Moving a threshold: to where it does best, and then to a round number in the gap around it."""

import numpy as np

from workbench.axioms.classes.search import pools
from workbench.axioms.classes.search.places import Place, places
from workbench.axioms.classes.search.pools import Pool
from workbench.axioms.classes.search.shapes import Shape, Threshold
from workbench.core.sparse import Floats

_NEAR, _FAR = 48, 32
_WIDTHS = 0.05, 0.1, 0.2, 0.4, 0.8
"""Half the width of a fuzzy edge, in interquartile ranges."""
_ALONG = np.linspace(-0.9, 0.9, 10)


def other_limits(part: Threshold) -> tuple[Floats, Pool]:
    """The values next to a threshold and some from all over, ascending, each as a threshold."""
    measure, at_most, values = part.measure, part.at_most, part.measure.values
    near = values.searchsorted(part.limit) + np.arange(-_NEAR, _NEAR)
    far = np.linspace(0, len(values) - 1, _FAR).astype(int)
    limits = values[np.union1d(near.clip(0, len(values) - 1), far)]
    truths, costs = measure.within(limits, at_most), np.full(len(limits), part.cost)
    pool = pools.variants(part, truths, costs, lambda i: Threshold(measure, at_most, limits[i]))
    return limits, pool


def centred(top: Place, shape: Shape) -> Shape:
    """The definition with each threshold amid those that give the examples the same verdicts."""
    for turn in range(sum(isinstance(part, Threshold) for part in shape.walk())):
        found = [(at, part) for at, part, _ in places(top, shape) if isinstance(part, Threshold)]
        place, part = found[turn]
        shape = place.fill(Threshold(part.measure, part.at_most, _middle(place, part)))
    return shape


def _middle(place: Place, part: Threshold) -> float:
    values = part.measure.values
    first, last = (_furthest(place, part, upwards) for upwards in (False, True))
    if part.at_most:
        low, high = values[first], values[min(last + 1, len(values) - 1)]
    else:
        low, high = values[max(first - 1, 0)], values[last]
    if high - low < 1.5 * _finest(values):
        return part.limit
    middle = roundest(low + (high - low) / 4, high - (high - low) / 4)
    if (values % 1).any():
        return middle
    return np.floor(middle) if part.at_most else np.ceil(middle)


def ramps(top: Place, shape: Shape) -> dict[Shape, tuple[float, float]]:
    """For each threshold, the two ends of a fuzzy edge whose degrees fit the examples best.

    An example's degree is the share of the thresholds along the edge under which it is a member.
    The edge passes 0.5 at the threshold, so that the members stay the same.
    """
    found: dict[Shape, tuple[float, float]] = {}
    for place, part, _ in places(top, shape):
        if isinstance(part, Threshold) and not part.measure.date:
            values, outwards = part.measure.values, 1 if part.at_most else -1
            middle = part.limit + (part.limit in values) * outwards * _finest(values) / 2
            spread = max(np.subtract(*np.quantile(values, [0.75, 0.25])), _finest(values))
            errors = {}
            for half in (roundest(0.8 * share * spread, share * spread) for share in _WIDTHS):
                moved = (Threshold(part.measure, part.at_most, x) for x in middle + half * _ALONG)
                degrees = np.mean([place.fill(other).holds for other in moved], axis=0)
                errors[half] = ((degrees - top.labels.positive) ** 2).sum()
            half = min(errors, key=errors.__getitem__)
            found[part] = float(f"{middle - half:.12g}"), float(f"{middle + half:.12g}")
    return found


def _finest(values: Floats) -> float:
    return float(np.diff(values).min())


def _furthest(place: Place, part: Threshold, upwards: bool) -> int:
    """The place among the values up to which the threshold can move without any effect."""
    while True:
        limits, pool = other_limits(part)
        ((hits, misses),) = place.outcomes(pool, (False,))
        now = limits.searchsorted(part.limit)
        same = limits[((hits == hits[now]) & (misses == misses[now]))[: len(limits)]]
        if (end := same[-1 if upwards else 0]) == part.limit:
            return int(part.measure.values.searchsorted(end))
        part = Threshold(part.measure, part.at_most, end)


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits from ``low`` to ``high``; of several, the middle one.

    >>> roundest(6.82, 7.31), roundest(151, 158), roundest(-0.26, -0.21)
    (7.0, 155.0, -0.25)
    """
    middle = float(low + high) / 2
    coarsest = -int(np.floor(np.log10(max(abs(low), abs(high)) or 1))) - 1
    for digits in range(coarsest, coarsest + 17):
        for found in (round(middle, digits), round(round(2 * middle, digits) / 2, digits + 1)):
            if low <= found <= high:
                return found + 0.0
    return middle
