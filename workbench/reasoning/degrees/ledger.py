"""Sparse tables of degrees that only rise, and the joins that rules are fired with."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench import limits
from workbench.core.errors import TooLarge
from workbench.core.progress import heed
from workbench.fuzzy.membership import Degrees

Ints = NDArray[np.int64]

TOLERANCE = 1e-9
"""A smaller degree, or rise in a degree, is rounding."""


class Facts(NamedTuple):
    """Cells of a table in parallel arrays, each with the rule that gave it.

    ``via`` is the element at the far end of the link that the rule used, or -1.
    """

    row: Ints
    column: Ints
    degree: Degrees
    rule: NDArray[np.int32]
    via: NDArray[np.int32]

    @classmethod
    def of(
        cls,
        row: ArrayLike = (),
        column: ArrayLike = (),
        degree: ArrayLike = 1.0,
        rule: ArrayLike = -1,
        via: ArrayLike = -1,
    ) -> Facts:
        """Facts from arrays or single values, which are repeated."""
        types = np.int64, np.int64, np.float64, np.int32, np.int32
        given = row, column, degree, rule, via
        arrays = [np.asarray(values, kind) for values, kind in zip(given, types, strict=True)]
        return cls(*np.broadcast_arrays(*map(np.atleast_1d, arrays)))

    @classmethod
    def joined(cls, batches: Iterable[Facts]) -> Facts:
        return cls(*map(np.concatenate, zip(_NO_FACTS, *batches, strict=True)))

    @property
    def size(self) -> int:
        return len(self.row)

    def take(self, which: Any) -> Facts:
        return Facts(*(field[which] for field in self))

    def flipped(self) -> Facts:
        return self._replace(row=self.column, column=self.row)


_NO_FACTS = Facts.of()


def pair(high: Any, low: Any) -> Any:
    """One sortable key for two numbers."""
    return high << 32 | low


def unpair(keys: Ints) -> tuple[Ints, Ints]:
    return keys >> 32, keys & 0xFFFFFFFF


def spans(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every place inside the spans, after the number of the span that holds it."""
    sizes = stops - starts
    check_count(int(sizes.sum()))
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (stops - np.cumsum(sizes))[owners]


def matches(keys: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """Each pair of places, in ``wanted`` and in the ascending ``keys``, that hold the same key."""
    return spans(keys.searchsorted(wanted), keys.searchsorted(wanted, "right"))


def group_starts(keys: Ints) -> Ints:
    """Where each run of equal keys begins."""
    return np.flatnonzero(np.diff(keys, prepend=-1))


def distinct(keys: Ints) -> Ints:
    ordered = np.sort(keys)
    return ordered[group_starts(ordered)]


def check_count(count: int) -> None:
    if count > limits.ENTAILMENTS:
        raise TooLarge(
            f"Reasoning needs more than {limits.ENTAILMENTS:,} degrees. The usual cause is a "
            "transitive property over a very large group. Raise workbench.limits.ENTAILMENTS, "
            "or reason over part of the individuals."
        )


class Table:
    """Numbers filed under keys one at a time, and looked up many at a time."""

    def __init__(self) -> None:
        self._keys: list[int] = []
        self._values: list[int] = []
        self._sorted = np.empty((2, 0), np.int64)

    def add(self, key: int, value: int) -> None:
        self._keys.append(key)
        self._values.append(value)

    def find(self, wanted: Ints) -> tuple[Ints, Ints]:
        """For every match, its place in ``wanted`` and the number filed."""
        keys, values = self._arrays()
        owners, places = matches(keys, wanted if len(keys) else wanted[:0])
        return owners, values[places]

    def count(self, wanted: Ints) -> int:
        """How many matches ``find`` would give."""
        keys, _ = self._arrays()
        return int((keys.searchsorted(wanted, "right") - keys.searchsorted(wanted)).sum())

    def holds(self, wanted: Ints) -> NDArray[np.bool_]:
        keys, _ = self._arrays()
        return keys.searchsorted(wanted, "right") > keys.searchsorted(wanted)

    def _arrays(self) -> Ints:
        if (done := self._sorted.shape[1]) < len(self._keys):
            added = np.array([self._keys[done:], self._values[done:]], np.int64)
            both = np.hstack([self._sorted, added])
            self._sorted = both.take(np.argsort(both[0], kind="stable"), axis=1)
        return self._sorted


class _Run(NamedTuple):
    keys: Ints
    degree: Degrees
    rule: NDArray[np.int32]
    via: NDArray[np.int32]

    def take(self, which: Any) -> _Run:
        return _Run(*(field[which] for field in self))

    def locate(self, keys: Ints) -> tuple[Ints, Ints]:
        places = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        found = np.flatnonzero(self.keys[places] == keys)
        return found, places[found]

    def overwrite(self, places: Ints, cells: _Run) -> None:
        self.degree[places], self.rule[places], self.via[places] = cells[1:]

    def facts(self) -> Facts:
        return Facts(*unpair(self.keys), self.degree, self.rule, self.via)


class Ledger:
    """The best degree known for each (row, column).

    Cells lie in a few sorted runs of falling length, so that adding a few costs little however
    many are held. With ``whole``, any degree above 0 is recorded as 1.
    """

    def __init__(self, whole: bool = False) -> None:
        self._whole = whole
        self._runs: list[_Run] = []

    def __len__(self) -> int:
        return sum(len(run.keys) for run in self._runs)

    def record(self, facts: Facts) -> Facts:
        """Keep the facts that improve on what is known, and give those back in order."""
        heed()
        if self._whole:
            facts = facts._replace(degree=(facts.degree > TOLERANCE).astype(float))
        offered = _best_of(facts)
        better, new = np.ones((2, len(offered.keys)), bool)
        for run in self._runs:
            found, places = run.locate(offered.keys)
            rises = offered.degree[found] > run.degree[places] + TOLERANCE
            new[found], better[found] = False, rises
            run.overwrite(places[rises], offered.take(found[rises]))
        if new.any():
            self._append(offered.take(new))
        return offered.take(better).facts()

    def degrees(self, row: Any, column: Any) -> Degrees:
        keys = pair(row, column)
        degrees = np.zeros(len(keys))
        for run in self._runs:
            found, places = run.locate(keys)
            degrees[found] = run.degree[places]
        return degrees

    def cell(self, row: int, column: int) -> tuple[float, int, int]:
        """The degree, rule and ``via`` of one cell."""
        for run in self._runs:
            for place in run.locate(np.array([pair(row, column)]))[1]:
                return float(run.degree[place]), int(run.rule[place]), int(run.via[place])
        return 0.0, -1, -1

    def rows(self, rows: ArrayLike) -> Facts:
        """All the cells of some rows."""
        first = np.atleast_1d(np.asarray(rows, np.int64)) << 32
        return Facts.joined(
            run.take(spans(*run.keys.searchsorted([first, first + (1 << 32)]))[1]).facts()
            for run in self._runs
        )

    def everything(self) -> Facts:
        """All cells, by row and then by column."""
        while len(self._runs) > 1:
            self._merge()
        return Facts.joined(run.facts() for run in self._runs)

    def _append(self, run: _Run) -> None:
        self._runs.append(run)
        check_count(len(self))
        while len(self._runs) > 1 and len(self._runs[-2].keys) < 4 * len(self._runs[-1].keys) + 512:
            self._merge()

    def _merge(self) -> None:
        both = _Run(*map(np.concatenate, zip(*self._runs[-2:], strict=True)))
        self._runs[-2:] = [both.take(np.argsort(both.keys, kind="stable"))]


def _best_of(facts: Facts) -> _Run:
    """The first of the highest facts for each cell, in order."""
    kept = np.flatnonzero(facts.degree > TOLERANCE)
    keys = pair(facts.row, facts.column)
    kept = kept[np.argsort(keys[kept], kind="stable")]
    starts = group_starts(keys[kept])
    if len(starts) < len(kept):
        degree = facts.degree[kept]
        best = np.repeat(np.maximum.reduceat(degree, starts), np.diff(starts, append=len(kept)))
        kept = kept[degree >= best - TOLERANCE]
        kept = kept[group_starts(keys[kept])]
    return _Run(keys, facts.degree, facts.rule, facts.via).take(kept)


def crowds(facts: Facts, places: np.ndarray, keys: np.ndarray, most: int = 5) -> Iterator[Facts]:
    """The first few of ``facts[places]`` under each key that more than one of them has."""
    order = np.argsort(keys, kind="stable")
    starts = group_starts(keys[order])
    sizes = np.diff(starts, append=len(keys))
    for start, size in zip(starts[sizes > 1], sizes[sizes > 1], strict=True):
        yield facts.take(places[order[start : start + min(size, most)]])
