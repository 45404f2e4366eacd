"""Fuzzy partitions of a column of numbers: named states whose degrees sum to 1 everywhere.

A partition is fixed by its ramps. Over the ramp (a, b) one state falls from 1 to 0 while the next
rises, and between ramps one state holds alone.
"""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.arguments import Numbers, Share, checked
from workbench.core.errors import UnknownName, WorkbenchError
from workbench.core.statistics import entropy
from workbench.fuzzy.membership import Degrees, Membership
from workbench.fuzzy.term_names import is_numbered, numbered_names

Partition = dict[str, Membership]
Ramp = tuple[float, float]

METHODS = ("c-means", "quantiles", "even", "entropy")
_SAMPLE = 1000
_SMALLEST_SHARE = 0.02


@checked
def propose_partition(
    values: Numbers,
    count: int = 3,
    method: str = "c-means",
    *,
    target: Iterable[object] | None = None,
    overlap: Share = 0.1,
) -> Partition:
    """Propose fuzzy states whose degrees sum to 1 at every value.

    - ``values``: numbers. Missing ones are ignored.
    - ``count``: the most states, from 2 up; ties leave fewer.
    - ``method``: "c-means", "quantiles" and "even" place the peaks of triangles. "entropy" cuts
      where that best separates classes, for as long as a cut pays for itself by Akaike's criterion.
    - ``target``: for "entropy", the class of each value.
    - ``overlap``: for "entropy", the share of the values over which each cut is blurred.

    Returns a dictionary from each state's name to its Membership, from low to high. A name gives
    the values between which its state is the truest.

    >>> import workbench as wb
    >>> {name: m.parameters for name, m in wb.propose_partition(range(9), 3, "even").items()}
    {'under 2': (0.0, 4.0), '2 to 6': (0.0, 4.0, 8.0), 'over 6': (4.0, 8.0)}
    """
    if method not in METHODS:
        raise UnknownName("partition method", method, METHODS)
    if count < 2:
        raise WorkbenchError(f"A partition needs at least 2 states, not {count}.")
    column = values.ravel()
    x = np.sort(column[np.isfinite(column)])
    if not len(x):
        raise WorkbenchError("There are no numbers to propose fuzzy states from.")
    if x[0] == x[-1]:
        margin = abs(x[0]) / 10 or 1.0
        return from_ramps([(x[0] - margin, x[0] + margin)])
    if method == "entropy" and (ramps := entropy_ramps(column, target, count, overlap)):
        return from_ramps(ramps)
    peaks = x[[0, -1]] if method == "entropy" else _peaks(x, count, method)
    return from_ramps(rounded_ramps(list(pairwise(peaks)) or [(x[0], x[-1])]))


def from_ramps(
    ramps: Sequence[Ramp], names: Sequence[str] | None = None, span: Ramp | None = None
) -> Partition:
    """The states that ascending ramps separate. ``span`` becomes the range of each."""
    knots = [knot for ramp in ramps for knot in ramp]
    if not ramps or knots != sorted(knots) or not all(a < b for a, b in ramps):
        raise WorkbenchError(
            "Each change from one state to the next must end after it starts, "
            "and before the next one starts."
        )
    names = numbered_names(ramps) if names is None else names
    if not (len(names) == len(set(names)) == len(ramps) + 1 and all(map(str.strip, names))):
        raise WorkbenchError(f"Give each of the {len(ramps) + 1} states a name of its own.")
    inner = [
        Membership("triangular", (a, b, d), span)
        if b == c
        else Membership("trapezoidal", (a, b, c, d), span)
        for (a, b), (c, d) in pairwise(ramps)
    ]
    first = Membership("leftshoulder", ramps[0], span)
    last = Membership("rightshoulder", ramps[-1], span)
    return dict(zip(names, (first, *inner, last), strict=True))


def ramps_of(states: Partition) -> list[Ramp] | None:
    """The ramps between states, or None where :func:`from_ramps` could not have made them."""
    curves = [replace(membership, range=None, iri=None) for membership in states.values()]
    ramps = [(curve.parameters[-2], curve.parameters[-1]) for curve in curves[:-1]]
    with suppress(WorkbenchError):
        rebuilt = from_ramps(ramps).values()
        x = np.ravel([curve.knots[end] for curve in curves for end in (0, 1, -2, -1)])
        x = np.concatenate([x - 1, x, x + 1, np.mean(ramps, axis=1)])
        if all(np.allclose(a(x), b(x)) for a, b in zip(curves, rebuilt, strict=True)):
            return ramps
    return None


def names_after(old: Iterable[str], curves: Iterable[Membership]) -> list[str]:
    """The names of states whose curves have moved. One that gives numbers gives the new ones.

    >>> names_after(["young", "over 45"], from_ramps([(50, 60)]).values())
    ['young', 'over 55']
    """
    states = dict(zip(old, curves, strict=True))
    if not (len(states) > 1 and (ramps := ramps_of(states))):
        return list(states)
    pairs = zip(states, numbered_names(ramps), strict=True)
    return [new if is_numbered(name) else name for name, new in pairs]


def make_room(ramps: Sequence[Ramp], moved: int, step: float) -> list[Ramp]:
    """Push the other ramps aside for one that was moved, leaving each at least ``step`` wide.

    >>> make_room([(0, 5), (3, 4)], 0, 1)
    [(0, 5), (5, 6)]
    """
    placed = [(ramps[moved][0], max(ramps[moved][1], ramps[moved][0] + step))]
    for start, end in ramps[moved + 1 :]:
        start = max(start, placed[-1][1])
        placed.append((start, end if end > start else start + step))
    for start, end in reversed(ramps[:moved]):
        end = min(end, placed[0][0])
        placed.insert(0, (start if start < end else end - step, end))
    return placed


def stretched(ramp: Ramp, reach: float) -> Ramp:
    """A ramp about the same cut. Its ends move by round steps, and no further than asked.

    >>> stretched((40, 50), 1.23)
    (43.7, 46.3)
    """
    half = (ramp[1] - ramp[0]) / 2
    step = 10.0 ** (math.floor(math.log10(min(reach, half))) - 1)
    change = math.trunc((reach - half) / step) * step
    return float(f"{ramp[0] - change:.14g}"), float(f"{ramp[1] + change:.14g}")


def with_ramps(states: Partition, ramps: Sequence[Ramp]) -> Partition:
    """The same states between other ramps."""
    return in_place_of(states, from_ramps(ramps, list(states)))


def in_place_of(old: Partition, new: Partition) -> Partition:
    """New curves with the IRIs of the old ones, and their ranges where those still fit."""
    kept = {}
    for before, (name, after) in zip(old.values(), new.items(), strict=True):
        span = before.range
        fits = span and span[0] <= after.knots[0] and after.knots[-1] <= span[1]
        kept[name] = replace(after, iri=before.iri, range=span if fits else None)
    return kept


def _peaks(x: Degrees, count: int, method: str) -> Degrees:
    if method == "even":
        return np.linspace(x[0], x[-1], count)
    distinct = np.unique(x)
    if len(distinct) <= count:
        return distinct
    shares = (np.arange(count) + 0.5) / count
    peaks = np.unique(np.quantile(x, shares))
    if len(peaks) < count:  # One value fills a large share of the column.
        peaks = np.quantile(distinct, np.linspace(0, 1 - 0.5 / count, count))
    return peaks if method == "quantiles" else _c_means(x, peaks)


def _c_means(x: Degrees, start: Degrees) -> Degrees:
    from skfuzzy.cluster import cmeans

    # Evenly spaced order statistics stand in for a long column, and keep outliers from a cluster.
    count = min(len(x), _SAMPLE)
    sample = x[((np.arange(count) + 0.5) * len(x) / count).astype(int)]
    scale = start[-1] - start[0]
    points, centres = (sample - start[0]) / scale, (start - start[0]) / scale
    nearness = 1 / (1e-6 + (points - centres[:, None]) ** 2)
    found = cmeans(points[None], len(start), 2, 1e-2, 100, init=nearness / nearness.sum(axis=0))[0]
    found = np.sort(found.ravel())
    return found * scale + start[0] if np.diff(found).min() > 1e-3 else start


def entropy_ramps(
    column: Degrees, target: Any, count: int, overlap: float, margin: float = 0
) -> list[Ramp]:
    """The ramps of the method "entropy"; none if no cut is possible.

    A cut after the first must gain its parameters, and as much again or ``margin`` for the search.
    """
    if target is None or len(target) != len(column):
        raise WorkbenchError("Entropy cuts need a target with one class for each value.")
    classes = pd.factorize(pd.Series(target))[0]
    known = np.isfinite(column) & (classes >= 0)
    distinct, places = np.unique(column[known], return_inverse=True)
    width = classes.max() + 1
    counts = np.bincount(places * width + classes[known], minlength=len(distinct) * width)
    below = np.cumsum(np.vstack([np.zeros(width), counts.reshape(len(distinct), width)]), axis=0)
    smallest = max(_SMALLEST_SHARE * known.sum(), min(5, known.sum() // 4), 1)
    price = width - 1 + max(width - 1, margin)
    cuts: list[int] = []
    while len(cuts) < count - 1:
        spans = pairwise([0, *cuts, len(distinct)])
        options = [cut for a, b in spans if (cut := _best_cut(below, a, b, smallest))]
        if not options or (cuts and max(options)[0] <= price):
            break
        cuts = sorted([*cuts, max(options)[1]])
    if not cuts:
        return []
    x = np.repeat(distinct, np.diff(below.sum(axis=1)).astype(int))
    middles = (distinct[np.array(cuts) - 1] + distinct[cuts]) / 2
    shares = below[cuts].sum(axis=1) / len(x)
    low, high = (np.quantile(x, np.clip(shares + side * overlap / 2, 0, 1)) for side in (-1, 1))
    gaps = np.diff(middles, prepend=-np.inf, append=np.inf) / 2.01
    reach = np.maximum(np.minimum(middles - low, high - middles), distinct[cuts] - middles)
    reach = np.minimum(reach, np.minimum(gaps[:-1], gaps[1:]))
    return rounded_ramps(list(zip(middles - reach, middles + reach, strict=True)))


def _best_cut(below: Degrees, start: int, stop: int, smallest: float) -> tuple[float, int] | None:
    """The gain in nats and the place of the cut."""
    whole = below[stop] - below[start]
    left = below[start + 1 : stop] - below[start]
    sizes, total = left.sum(axis=1), whole.sum()
    allowed = np.flatnonzero((sizes >= smallest) & (total - sizes >= smallest))
    if not len(allowed):
        return None
    left = left[allowed]
    gains = entropy(whole) - entropy(left) - entropy(whole - left)
    return gains.max(), start + 1 + allowed[gains.argmax()]


def rounded_ramps(ramps: list[Ramp]) -> list[Ramp]:
    """Keep only the digits that matter beside the narrowest ramp."""
    ramps = [(a, b) for a, b in ramps if a < b]
    digits = 1 - math.floor(math.log10(min(b - a for a, b in ramps)))
    return [(round(float(a), digits), round(float(b), digits)) for a, b in ramps]
