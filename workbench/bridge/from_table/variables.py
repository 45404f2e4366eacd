"""A column as a variable: what its cells mean, which values are plausible, and its terms.

Terms come from the codebook or from the column's own values. They never see the target, so an
ontology carries nothing into a cross-validation, and serves any other question as well.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from workbench.bayes.columns.cells import find_state
from workbench.bayes.columns.ranges import is_missing_code, spread
from workbench.bayes.model.network import Floats, Node
from workbench.bridge.binding.features.base import YES_NO
from workbench.bridge.from_table.codebook import Entry, Interval, quantity_name
from workbench.core.errors import WorkbenchError, listing
from workbench.core.words import counted, split_name
from workbench.fuzzy.partitions import Partition, from_ramps, propose_partition
from workbench.tables.cells import MISSING_AMONG_NUMBERS, Key, cleaned, number_text, truth
from workbench.tables.columns import (
    CATEGORIES,
    LEFT_OUT,
    MEASUREMENT,
    MOST_CODES,
    column_kind,
    numbers_in,
)
from workbench.tables.units import same_unit, unit_of

_TERMS = 3
"""They overlap by half, so a value is read between them, and more would predict no better."""
_RARE, _FEW_CODES = 0.05, 3
"""A range is believed if what lies outside it is rare, or may be codes for "missing"."""
_BLUR = 0.1
"""How far normal reaches past its limit, as a share of the interval, or of a lone limit."""


@dataclass(frozen=True)
class Variable:
    """``meanings`` gives the state of each cell of categories. ``notes`` are for the user:
    ``loss`` is the one on values that were dropped, and ``doubtful`` are the values of which they
    ask whether those mean missing."""

    column: str
    kind: str
    label: str
    entry: Entry
    states: tuple[str, ...] = ()
    meanings: Mapping[Key, str] = field(default_factory=dict)
    range: Interval | None = None
    terms: Partition = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    loss: str = ""
    doubtful: tuple[str, ...] = ()

    def read(self, column: pd.Series) -> pd.Series:
        """The cells as numbers or states; missing where they say nothing or are not believed."""
        column = _known(column, self.entry)
        if self.range:
            numbers = pd.Series(numbers_in(column), column.index)
            return numbers.where(numbers.between(*self.range))
        if self.kind == CATEGORIES:
            states = {cell: self.meanings.get(cleaned(cell)) for cell in column.dropna().unique()}
            return column.astype(object).map(states).astype("str")
        return column


def variable(name: str, column: pd.Series, entry: Entry, *, target: bool = False) -> Variable:
    """Judge one column, with what the codebook says of it."""
    unit = unit_of(column, column.name)
    if unit and entry.unit and not same_unit(unit, entry.unit):
        raise WorkbenchError(
            f"Column {name!r} is in {unit}, and the codebook says {entry.unit}. Convert one, or "
            "spell them alike if they are the same."
        )
    about = column.attrs.get("descriptions", {}).get(column.name, "")
    entry = replace(entry, unit=entry.unit or unit, description=entry.description or about)
    words = " ".join(split_name(quantity_name(name))) if "_" in name else quantity_name(name)
    column = _known(column, entry)
    judged = column_kind(column, target=target, kind=entry.kind or _implied_kind(column, entry))
    found = Variable(name, judged.kind, entry.label or words or name, entry)
    if judged.kind == MEASUREMENT:
        return _measured(found, column, judged.note)
    if judged.kind == CATEGORIES:
        return _categories(found, column, judged.states, judged.note)
    return replace(found, notes=() if entry.kind == LEFT_OUT else (judged.note,))


def reference_terms(normal: Interval, span: Interval) -> Partition:
    """Low, normal and high, each the truest on its side of a limit. One that cannot occur is left
    out.

    >>> {name: term.parameters for name, term in reference_terms((0, 5), (0, 90)).items()}
    {'normal': (4.5, 5.5), 'high': (4.5, 5.5)}
    """
    low, high = normal
    inner = {"low": low, "high": high}
    inner = {name: limit for name, limit in inner.items() if span[0] < limit < span[1]}
    if not inner:
        return {}
    sizes = [high - low, *(abs(limit) for limit in inner.values() if limit)]
    size = min(*sizes, span[1] - span[0])
    room = min(b - a for a, b in pairwise([span[0], *inner.values(), span[1]]))
    reach = float(f"{min(_BLUR * size, room / 3):.2g}")
    ramps = [(_short(limit - reach), _short(limit + reach)) for limit in inner.values()]
    names = [name for name in ("low", "normal", "high") if name in {*inner, "normal"}]
    return from_ramps(ramps, names, span)


def _known(column: pd.Series, entry: Entry) -> pd.Series:
    if not entry.missing:
        return column
    cells = column.dropna().unique()
    return column.mask(column.isin([cell for cell in cells if cleaned(cell) in entry.missing]))


def _implied_kind(column: pd.Series, entry: Entry) -> str | None:
    if entry.values:
        counts = column.value_counts()
        if (
            2 * counts[[cleaned(cell) in entry.values for cell in counts.index]].sum()
            > counts.sum()
        ):
            return CATEGORIES
    numbers = numbers_in(column)
    distinct = len(np.unique(numbers[np.isfinite(numbers)]))
    enough = 1 if entry.normal else MOST_CODES if entry.unit else math.inf
    return MEASUREMENT if distinct > enough else None


def _categories(found: Variable, column: pd.Series, codes: tuple[str, ...], said: str) -> Variable:
    labels = found.entry.values
    names = {code: labels.get(cleaned(code), code) for code in codes}
    states = tuple(dict.fromkeys([*labels.values(), *names.values()]))
    if len(states) < 2:
        raise WorkbenchError(f"The codebook gives all values of {found.column!r} one meaning.")
    worded = all(isinstance(cleaned(state), str) for state in states)
    if worded and len(states) == 2 and set(map(truth, states)) == {True, False}:
        names, states = {code: YES_NO[not truth(name)] for code, name in names.items()}, YES_NO
    node, meanings = Node(found.column, codes), {}
    for cell in column.dropna().unique():
        if (place := find_state(node, cell)) is not None:
            meanings[cleaned(cell)] = names[codes[place]]
    plain = [code for code in codes if cleaned(code) not in labels and code not in labels.values()]
    odd = [c for c in plain if isinstance(key := cleaned(c), float) and is_missing_code(key)]
    notes = (
        said,
        f"The codebook gives no meaning for {listing(plain, 'or')}." if labels and plain else "",
        f"Does {listing(odd, 'or')} mean missing?" if odd else "",
    )
    found = replace(found, doubtful=tuple(odd))
    return replace(found, states=states, meanings=meanings, notes=tuple(filter(None, notes)))


def _measured(found: Variable, column: pd.Series, said: str) -> Variable:
    numbers, entry = numbers_in(column), found.entry
    others = column[np.isnan(numbers)].dropna().unique()
    if words := [cell for cell in others if cleaned(cell) not in MISSING_AMONG_NUMBERS]:
        raise WorkbenchError(
            f"Column {found.column!r} holds {listing(words, most=3)} among its numbers. Correct "
            "that, or list it in the codebook as missing."
        )
    numbers = numbers[np.isfinite(numbers)]
    low, high = entry.range or (-math.inf, math.inf)
    judged = spread(numbers)
    vouched = np.where(numbers < np.median(numbers), low > -math.inf, high < math.inf)
    believed = (low <= numbers) & (numbers <= high) & (vouched | ~np.isin(numbers, judged.slips))
    kept, slips = numbers[believed], numbers[~believed]
    many = len(slips) > _RARE * len(numbers) and len(np.unique(slips)) > _FEW_CODES
    if entry.range and (many or not len(kept)):
        raise WorkbenchError(
            f"Column {found.column!r} has {counted(len(slips), 'value')} outside its plausible "
            f"range of {low:g} to {high:g}, too many for slips. Is that the normal range, or in "
            "another unit?"
        )
    span = _plausible(kept, slips, entry)
    zeros = bool(said) and not len(others) and not (slips == 0).any()
    found, notes = replace(found, doubtful=("0",) * zeros), [said] * zeros
    if len(slips):
        loss = (
            f"Counted as missing: {counted(len(slips), 'value')} outside {span[0]:g} to "
            f"{span[1]:g} ({listing(map(number_text, np.unique(slips)), most=3)})."
        )
        found, notes = replace(found, loss=loss), [*notes, loss]
    if not entry.range:
        notes.append(judged._replace(slips=slips[:0]).note)
    terms = reference_terms(entry.normal, span) if entry.normal else {}
    if entry.normal and not (terms and terms["normal"](kept).any()):
        notes.append(f"{'No' if terms else 'Every'} value is normal. Is the interval's unit right?")
    if not terms:
        proposed = propose_partition(kept, _TERMS, "quantiles")
        knots = [knot for term in proposed.values() for knot in term.knots]
        wide = min(span[0], *knots), max(span[1], *knots)
        terms = {name: replace(term, range=wide) for name, term in proposed.items()}
    return replace(
        found, states=tuple(terms), range=span, terms=terms, notes=tuple(filter(None, notes))
    )


def _plausible(values: Floats, slips: Floats, entry: Entry) -> Interval:
    """The codebook's range, or else that of the values and as much again on each side.

    It stays above 0 if they do, and stops short of a slip or of a code for "missing".
    """
    marks = [
        *values[[values.argmin(), values.argmax()]],
        *filter(math.isfinite, entry.normal or ()),
    ]
    least, most = float(min(marks)), float(max(marks))
    width = most - least or abs(most) or 1.0
    low, high = _round(least - width, width, math.floor), _round(most + width, width, math.ceil)
    low = max(low, 0.0) if least >= 0 else low
    for code in {*slips.tolist(), *(c for c in entry.missing if isinstance(c, float))}:
        if low <= code < least:
            low = min(least, _round(code + (gap := (least - code) / 10), gap, math.ceil))
        elif most < code <= high:
            high = max(most, _round(code - (gap := (code - most) / 10), gap, math.floor))
    given = entry.range or (-math.inf, math.inf)
    return given[0] if given[0] > -math.inf else low, given[1] if given[1] < math.inf else high


def _round(value: float, beside: float, towards: Callable[[float], int]) -> float:
    step = 10.0 ** math.floor(math.log10(beside))
    return _short(towards(value / step) * step)


def _short(value: float) -> float:
    """Without the noise of arithmetic in its last digits."""
    return float(f"{value:.14g}")
