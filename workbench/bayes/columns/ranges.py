"""The range of a column of measurements, and the values that lie far from all the others."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.bayes.columns.encoding import Fixes
from workbench.bayes.columns.observations import measurements
from workbench.bayes.columns.sources import WEIGHT
from workbench.bayes.model.network import Floats, Network
from workbench.bayes.model.node import altered
from workbench.core.errors import listing
from workbench.tables.cells import number_text
from workbench.tables.columns import MOST_CODES

_ENOUGH = 10
"""Fewer values than this say nothing of a range."""
_LONE, _CROWD = 2, 20
"""So many rows are slips if they lie far from so many other values. More may be a rare class."""
_ENDS, _MIDDLE = 200, 1000
_NINES = re.compile(r"-9|-?99+(\.9+)?")


class Spread(NamedTuple):
    """The ``span`` of a column without its ``slips``. The ``far`` values are odd, but believed."""

    span: tuple[float, float] | None
    slips: Floats
    far: Floats

    @property
    def note(self) -> str:
        sentences = []
        for values, wording in (
            (self.slips, "Far from all other values, and so counted as missing: {}."),
            (self.far[self.far != 0], "Far from all other values: {}. Is that another unit?"),
        ):
            if len(values):
                sentences.append(wording.format(listing(map(number_text, values), most=3)))
        return " ".join(sentences)


def spread(numbers: Floats) -> Spread:
    """Judge a column. A slip is far off, and is negative, all nines, or nearly alone.

    >>> found = spread(np.array([*range(20, 80), -999, -999, -999, 610]))
    >>> found.span, found.slips.tolist()
    ((20.0, 79.0), [-999, 610])
    """
    values, counts = np.unique(numbers[np.isfinite(numbers)], return_counts=True)
    if counts.sum() < _ENOUGH or len(values) < 2:
        return Spread(None, values[:0], values[:0])
    low, high = _bulk(values)
    far = (values < low) | (values > high)
    lone = len(values) > _CROWD and counts[values > high].sum() <= _LONE
    slips = far & (((values < 0) & (low >= 0)) | ((values > high) & lone))
    slips[far] |= np.array([is_missing_code(value) for value in values[far]], bool)
    kept = values[~slips]
    return Spread((float(kept[0]), float(kept[-1])), values[slips], values[far & ~slips])


def is_missing_code(number: float) -> bool:
    """Whether a number looks like one that stands for "not known", such as -9 or 999."""
    return bool(_NINES.fullmatch(number_text(number)))


def _bulk(values: Floats) -> tuple[float, float]:
    """Grow the middle of some sorted, distinct values until a gap wider than its span stops it."""
    if len(values) <= MOST_CODES:
        usual = [value for value in values if not is_missing_code(value)]
        small = len(usual) > 1 and usual[0] >= 0 and usual[-1] <= _ENOUGH
        return (usual[0], usual[-1]) if small else (values[0], values[-1])
    trimmed = max(2, len(values) // 10)
    low, high, middle = values[trimmed], values[-1 - trimmed], values[len(values) // 2]
    while True:
        width = high - low
        # A long tail thins out by ratios, and a negative value must follow closely.
        top = max(high + width, high * high / middle if low >= 0 else high)
        bottom = low - width if low < 0 else max(low - width, min(0, low - width / 5))
        near = values[(values >= bottom) & (values <= top)]
        if (near[0], near[-1]) == (low, high):
            return low, high
        low, high = near[0], near[-1]


def unranged(network: Network, names: Iterable[str]) -> list[str]:
    """Those of the nodes that are measured, and whose range only data can tell."""
    return [name for name in names if network.nodes[name].fuzzy and not network.nodes[name].range]


def sketches(
    network: Network, frame: pd.DataFrame, fixes: Fixes | None, names: list[str]
) -> dict[str, Floats]:
    """For each of some nodes, enough of a part's numbers for :func:`spread` to judge them."""
    found = {}
    if fixes:  # What the nodes saw before must not hide a value now.
        network = network.with_nodes(*(altered(network.nodes[name], seen=None) for name in names))
    for name, numbers in measurements(network, frame, fixes, names).items():
        if WEIGHT in frame:
            numbers = numbers.repeat(frame[WEIGHT].to_numpy().round().clip(1, _ENOUGH).astype(int))
        values, counts = np.unique(numbers[np.isfinite(numbers)], return_counts=True)
        kept = np.zeros(len(values), bool)
        kept[:_ENDS] = kept[-_ENDS:] = kept[:: len(values) // _MIDDLE + 1] = True
        found[name] = values[kept].repeat(counts[kept].clip(max=_ENOUGH))
    return found


def with_ranges(network: Network, parts: Iterable[Mapping[str, Floats]]) -> Network:
    """The network whose nodes have seen these sketches. A frozen node also keeps what it saw."""
    gathered: dict[str, list[Floats]] = {}
    for part in parts:
        for name, numbers in part.items():
            gathered.setdefault(name, []).append(numbers)
    changed = []
    for name, pieces in gathered.items():
        node = network.nodes[name]
        if (span := spread(np.concatenate(pieces)).span) and span != node.seen:
            before = node.seen if node.frozen and node.seen else span
            changed.append(altered(node, seen=(min(span[0], before[0]), max(span[1], before[1]))))
    return network.with_nodes(*changed) if changed else network
