"""What the cells of one column say about one node."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.bayes.columns.state_lookup import Texts
from workbench.bayes.inference.engine.evidence_batch import LIKELIHOOD, MISSING, SHARES, Codes, pack
from workbench.bayes.model.network import Floats, Node
from workbench.core.errors import WorkbenchError
from workbench.tables.cells import MISSING_WORDS, as_report, cleaned, is_empty, number_text, truths

STATE, MEASURED, REPORT, BLANK = "state", "measured", "report", "missing"
UNKNOWN, IN_GAP, OUT_OF_RANGE = PROBLEMS = "unknown", "in gap", "out of range"
NEW_GRADE = "new grade"
OTHER_VALUES = "other values"

_GRADES_BEYOND = 2
_VALUES_NAMED = 20
_NO_POOL = np.empty(0)

Tally = dict[tuple[str, str, str], int]
"""Cells by their kind, their text where it matters, and the state that they were read as."""


def find_state(node: Node, value: object) -> int | None:
    """The state that a value names, if it names exactly one."""
    if isinstance(value, str) and value in node.states:
        return node.states.index(value)
    key, keys = cleaned(value), [cleaned(state) for state in node.states]
    if key not in keys and not node.fuzzy and (said := truths([key])[0]) is not None:
        meant = truths(keys)
        return meant.index(said) if meant in ([True, False], [False, True]) else None
    return keys.index(key) if keys.count(key) == 1 else None


def read_value(node: Node, value: object) -> tuple[str, Any]:
    """A single value's kind, with its state, its number or its weights."""
    if is_empty(value):
        return BLANK, None
    if node.fuzzy and isinstance(value, int | float | np.number):
        return MEASURED, float(value)
    if (state := find_state(node, value)) is not None:
        return STATE, state
    key = cleaned(value)
    if node.fuzzy and (isinstance(key, float) or key in ("true", "false")):
        return MEASURED, key if isinstance(key, float) else float(key == "true")
    if node.seen and isinstance(key, float) and (shares := _new_grade(node, key)) is not None:
        return NEW_GRADE, shares
    return BLANK if key in MISSING_WORDS else UNKNOWN, None


def grades(node: Node) -> Floats | None:
    """The numbers of a node's states, if they are three or more steps of a scale from 0 to 10."""
    keys = [cleaned(state) for state in node.states]
    graded = len(keys) > 2 and not node.fuzzy and all(key in range(11) for key in keys)
    return np.array(keys) if graded else None


def _new_grade(node: Node, number: float) -> Floats | None:
    """A grade that the data lacked is shared between its neighbours, or counts as the nearest."""
    if (known := grades(node)) is None or number not in range(11):
        return None
    if not known.min() - _GRADES_BEYOND <= number <= known.max() + _GRADES_BEYOND:
        return None
    order = known.argsort()
    return np.array([np.interp(number, known[order], own[order]) for own in np.eye(len(known))])


def beyond(node: Node) -> str:
    """Why a measurement is not believed, to follow it in a sentence."""
    low, high = node.range or node.seen or node.valid_range or (-math.inf, math.inf)
    where = "far outside the data's range" if node.seen and not node.range else "outside its range"
    return f"is {where} of {low:g} to {high:g} {node.unit}".strip()


def report_weights(node: Node, report: Mapping[Any, Any]) -> Floats:
    """A weight from 0 to 1 for each state. A state that the report leaves out has none."""
    weights = [0.0] * len(node.states)
    for state, weight in report.items():
        index = find_state(node, state)
        index = node.index(state) if index is None else index
        try:
            weights[index] = float(0 if weight is None else weight)
        except (TypeError, ValueError):
            weights[index] = math.nan
        if not 0 <= weights[index] < math.inf:
            raise WorkbenchError(
                f"The weight of {state!r} for {node.title} is {weight!r}; use a number, 0 or more."
            )
    if not any(weights):
        raise WorkbenchError(f"No state of {node.title} has any weight; give at least one some.")
    return np.array(weights) / max(1.0, *weights)


class Column(NamedTuple):
    """A column's codes, the pool that they point into, and what was found."""

    codes: Codes
    pool: Floats
    tally: Tally


@dataclass(frozen=True)
class CellReader:
    """Reads columns for a node, after the user's fixes.

    ``replacements`` maps values to states, or to ``None`` for missing. The ``dropped`` kinds of
    problem count as missing. ``reports`` is the kind of pool entry that a mapping becomes.
    """

    node: Node
    replacements: Mapping[str, Any] = field(default_factory=dict)
    dropped: Collection[str] = ()
    reports: float = LIKELIHOOD

    @cached_property
    def _replacements(self) -> dict[str | float, tuple[str, Any]]:
        found = {cleaned(old): read_value(self.node, new) for old, new in self.replacements.items()}
        for old, new in self.replacements.items():
            if found[cleaned(old)][0] in (UNKNOWN, NEW_GRADE):
                self.node.index(new)
        return found

    @cached_property
    def _names(self) -> dict[object, int]:
        """The cells that need no thought."""
        states = enumerate(self.node.states)
        kept = [(name, i) for i, name in states if cleaned(name) not in self._replacements]
        return dict([(None, MISSING), *kept])

    @cached_property
    def _texts(self) -> Texts:
        return Texts(self.node.states)

    def read(self, cells: Any, *, counting: bool = True) -> Column:
        """Encode a pandas array. Without ``counting``, the tally may leave out all but problems."""
        tally: Tally = defaultdict(int)
        if self.node.fuzzy and cells.dtype.kind in "biuf":
            numbers = cells.to_numpy(float, na_value=np.nan)
            return Column(*self._measure(numbers, np.ones(len(numbers), int), tally), tally)
        arrow = isinstance(cells, pd.arrays.ArrowStringArray) and not self.replacements
        found = self._texts.find(cells) if arrow else None
        if found is not None and not counting:
            return Column(found, _NO_POOL, tally)
        places, values = _distinct(cells) if found is None else (found, list(self.node.states))
        plain = [
            self._names.get(value) if isinstance(value, str | None) else None for value in values
        ]
        if not counting and None not in plain:
            return Column(np.array([*plain, MISSING], np.int32).take(places), _NO_POOL, tally)
        counts = np.bincount(places + 1, minlength=len(values) + 1)
        tally[BLANK, "", ""] = int(counts[0])
        codes, pool = self._read_values(values, counts[1:], tally)
        return Column(codes.take(places), pool, tally)

    def finding(self, value: object) -> Any:
        """A usable cell as a state, a number or weights by state."""
        kind, meaning = self._read_value(value)
        if kind in (REPORT, NEW_GRADE):
            return dict(zip(self.node.states, meaning.tolist(), strict=True))
        return self.node.states[meaning] if kind == STATE else meaning

    def remarks(self, cells: Any, codes: Codes) -> dict[int, str]:
        """By place, a sentence on each cell that was not read as it was written."""
        rows = np.flatnonzero((codes == MISSING if self.node.fuzzy else True) & ~pd.isna(cells))
        places, values = _distinct(cells.take(rows))
        said = np.array([*map(self._remark, values), ""], object)[places]
        return dict(zip(rows[said != ""].tolist(), said[said != ""], strict=True))

    def _remark(self, value: object) -> str:
        node, (kind, meaning) = self.node, self._read_value(value)
        shown = f"{node.title}: {number_text(value) if isinstance(value, float) else value}"
        if kind == NEW_GRADE:
            near = " and ".join(state for state, w in zip(node.states, meaning, strict=True) if w)
            return f"{shown} was not in the data, and counts as {'between ' * (' ' in near)}{near}."
        if kind == MEASURED:
            covered = math.isfinite(meaning) and node.degrees(meaning).any()
            kind = OUT_OF_RANGE if covered else IN_GAP
        if kind not in PROBLEMS or kind in self.dropped:
            return ""
        reason = beyond(node) if kind == OUT_OF_RANGE else "fits none of its states"
        return f"{shown} {reason}, and counts as missing."

    def _read_values(
        self, values: list[Any], counts: NDArray[np.int64], tally: Tally
    ) -> tuple[Codes, Floats]:
        """A code for each value and then one for a blank, and the pool."""
        codes = np.full(len(values) + 1, MISSING, np.int32)
        found: dict[str, dict[int, Any]] = {MEASURED: {}, REPORT: {}}
        for i, (value, count) in enumerate(zip(values, counts.tolist(), strict=True)):
            if not count:
                continue
            kind, meaning = self._read_value(value)
            if kind == NEW_GRADE:
                found[REPORT][i] = meaning
                tally[NEW_GRADE, "", ""] += count
            elif kind in found:
                found[kind][i] = meaning
            else:
                text = number_text(value) if isinstance(value, float) else str(value)
                text = "" if kind == BLANK and is_empty(value) else text
                tally[kind, text, self.node.states[meaning] if kind == STATE else ""] += count
                codes[i] = meaning if kind == STATE else MISSING
        pool = _NO_POOL
        if at := list(found[MEASURED]):
            codes[at], pool = self._measure(
                np.array([*found[MEASURED].values()]), counts[at], tally
            )
        if at := list(found[REPORT]):
            codes[at], entries = pack(np.array([*found[REPORT].values()]), self.reports, len(pool))
            pool = np.concatenate([pool, entries])
            tally[REPORT, "", ""] += int(counts[at].sum())
        return codes, pool

    def _read_value(self, value: object) -> tuple[str, Any]:
        if self._replacements and cleaned(value) in self._replacements:
            return self._replacements[cleaned(value)]
        if isinstance(value := as_report(value), Mapping):
            try:
                return (REPORT, report_weights(self.node, value)) if value else (BLANK, None)
            except WorkbenchError:
                kind, meaning = UNKNOWN, None
        else:
            kind, meaning = read_value(self.node, value)
        return (BLANK, None) if kind in self.dropped else (kind, meaning)

    def _measure(
        self, numbers: Floats, counts: NDArray[np.int64], tally: Tally
    ) -> tuple[Codes, Floats]:
        """Codes and a pool for numbers on a fuzzy node, each of which stands for some cells."""
        degrees, blank = self.node.degrees(numbers), np.isnan(numbers)
        low, high = self.node.plausible or (-np.inf, np.inf)
        outside = (numbers < low) | (numbers > high)
        for old, (kind, new) in self._replacements.items():
            hit = numbers == old if isinstance(old, float) else np.zeros_like(blank)
            outside &= ~hit
            if kind == BLANK:
                blank |= hit
            else:
                degrees[hit] = self.node.degrees(new) if kind == MEASURED else self._hot(new)
        if OUT_OF_RANGE in self.dropped:
            blank |= outside
        gap = ~blank & ((degrees @ np.ones(degrees.shape[1]) == 0) | np.isinf(numbers))
        if IN_GAP in self.dropped:
            blank |= gap
        usable = ~(blank | gap | outside)
        _tally_numbers(tally, IN_GAP, numbers, counts, gap & ~blank)
        _tally_numbers(tally, OUT_OF_RANGE, numbers, counts, outside & ~(blank | gap))
        tally[MEASURED, "", ""] += int(counts @ usable)
        tally[BLANK, "", ""] += int(counts @ blank)
        codes = np.full(len(numbers), MISSING, np.int32)
        codes[usable], pool = pack(degrees[usable], SHARES)
        return codes, pool

    def _hot(self, state: int) -> Floats:
        return np.eye(len(self.node.states))[state]


def _tally_numbers(
    tally: Tally, kind: str, numbers: Floats, counts: NDArray[np.int64], chosen: NDArray[np.bool_]
) -> None:
    if not chosen.any():
        return
    values, places = np.unique(numbers[chosen], return_inverse=True)
    totals = np.bincount(places, counts[chosen]).astype(int)
    order = np.argsort(-totals, kind="stable")
    for i in order[:_VALUES_NAMED]:
        tally[kind, number_text(values[i]), ""] += int(totals[i])
    if len(order) > _VALUES_NAMED:
        tally[kind, OTHER_VALUES, ""] += int(totals[order[_VALUES_NAMED:]].sum())


def _distinct(cells: Any) -> tuple[NDArray[np.integer], list[Any]]:
    """The different values, and each cell's place among them; a blank may have -1."""
    if isinstance(cells, pd.Categorical):
        return cells.codes.astype(np.intp), cells.categories.tolist()
    if isinstance(cells, pd.arrays.ArrowStringArray):
        encoded = cells.__arrow_array__().dictionary_encode(null_encoding="encode")
        encoded = encoded.chunk(0) if encoded.num_chunks == 1 else encoded.combine_chunks()
        return encoded.indices.to_numpy(), encoded.dictionary.to_pylist()
    try:
        places, values = pd.factorize(cells)
    except TypeError:  # Mappings cannot be hashed, so their text stands in for them.
        cells = np.asarray(cells, object)
        places, _ = pd.factorize(np.array([repr(cell) for cell in cells], object))
        return places, cells[np.unique(places, return_index=True)[1]].tolist()
    return places, values.tolist()
