"""The one judge of a column: categories, tick marks, a measurement, or the names of the rows."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.errors import UnknownName, WorkbenchError, listing
from workbench.core.words import tokens
from workbench.tables.cells import (
    MISSING_AMONG_WORDS,
    MISSING_WORDS,
    REPORT,
    Key,
    as_report,
    cleaned,
    is_number,
    number_text,
    truths,
)
from workbench.tables.grid import Flags
from workbench.tables.units import unit_of

CATEGORIES, MEASUREMENT, LEFT_OUT = KINDS = "categories", "measurement", "left out"

MOST_CODES = 7
"""So many distinct numbers may be codes, as on a seven-point scale. More are measurements."""
_MOST_MARKS = 50
_MOST_CLASSES = 20
_VALUES_JUDGED = 20_000
_FEW_WORDS, _MOST_WORDS = 30, 100
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{2,4}\b|\d{1,2}[- ][a-z]{3,9}[- ]\d{2,4}\b")
_IDENTIFYING = {"id", "identifier", "mrn", "uuid", "unnamed", "code", "key", "pid", "patientid"}
_COUNTS = {"count", "counts", "n", "freq", "frequency", "cases"}
_NAMING_HEADER = re.compile(r"(?i)|column 1|id|name|object|unnamed.*")
_IDENTIFIER = "It identifies rows, so it says nothing about new ones."


class ColumnKind(NamedTuple):
    """One of ``KINDS``, the states of categories, and a remark for the user."""

    kind: str
    states: tuple[str, ...] = ()
    note: str = ""


def column_kind(column: pd.Series, *, target: bool = False, kind: str | None = None) -> ColumnKind:
    """Judge a column for a model of new rows, unless the user has named its ``kind``.

    A few numbers of which one is seen only once count as a measurement too, since new rows will
    bring others. A ``target`` is never an identifier, and may have up to 20 numbered classes.

    >>> column_kind(pd.Series(["yes", " Yes", "no", "?", "yes"]))
    ColumnKind(kind='categories', states=('no', 'yes'), note='')
    """
    if kind is not None and kind not in KINDS:
        raise UnknownName("kind of column", kind, KINDS)
    if kind == LEFT_OUT:
        return ColumnKind(LEFT_OUT, note="Left out as you asked.")
    if (reports := uncertain_reports(column)).any():
        return _kind_with_reports(column, reports, target, kind)
    counts, spellings = _values(column)
    if len(counts) < 2:
        return ColumnKind(LEFT_OUT, note="It never varies." if counts else "It is empty.")
    numbers = {key: count for key, count in counts.items() if isinstance(key, float)}
    if kind is None:
        if reason := _useless(column, counts, numbers, target):
            return ColumnKind(LEFT_OUT, note=reason)
        kind = MEASUREMENT if _is_measured(column, counts, numbers, target) else CATEGORIES
    if kind == CATEGORIES:
        states = _states(column, counts, spellings)
        once = [state for state in states if counts[cleaned(state)] == 1 and len(column) >= 30]
        note = f"Only one row has {listing(once, 'or', 3)}. Is that a slip?" if once else ""
        return ColumnKind(CATEGORIES, states, note)
    if len(numbers) < 2:
        raise WorkbenchError(f"{column.name!r} has too few numbers to be a measurement.")
    return ColumnKind(MEASUREMENT, note=_remark(column, counts, numbers, spellings))


def uncertain_reports(column: pd.Series) -> Flags:
    """Where a cell gives weights to several states."""
    if column.dtype == "str":
        return column.str.match(REPORT, na=False).to_numpy(bool)
    if column.dtype != object:
        return np.zeros(len(column), bool)
    return np.array([isinstance(cell, Mapping) for cell in column], bool)


def _kind_with_reports(
    column: pd.Series, reports: Flags, target: bool, kind: str | None
) -> ColumnKind:
    """What a report names are states of the column. The report itself is none."""
    named = pd.Series(
        [state for report in column[reports] for state in as_report(report)], dtype=object
    )
    plain = column[~reports]
    if kind != CATEGORIES and (found := column_kind(plain, target=target, kind=kind)).kind == (
        MEASUREMENT
    ):
        note = (
            f"It also holds uncertain reports of {listing(named.unique(), most=3)}. Give the node "
            "fuzzy states of those names, or mark the reports missing before learning."
        )
        return found._replace(note=f"{found.note} {note}".strip())
    return column_kind(pd.concat([plain, named]).rename(column.name), target=target, kind=kind)


def names_counts(header: Hashable) -> bool:
    """Whether a column is named as one that says how many cases each row stands for."""
    return str(header).strip().lower() in _COUNTS


def is_measurement(column: pd.Series) -> bool:
    """Whether a column holds numbers that are too varied to be codes."""
    return column.dtype.kind in "iuf" and column.nunique() > MOST_CODES


def numbers_in(column: pd.Series) -> NDArray[np.float64]:
    """A column's numbers, with NaN for every other cell."""
    if column.dtype.kind not in "biuf":
        column = pd.to_numeric(column.astype(str), errors="coerce")
    return column.to_numpy(float, na_value=np.nan)


def tick_marks(column: pd.Series) -> Flags | None:
    """Where a column of ticks, or of yes and no, says yes; None for any other column.

    >>> tick_marks(pd.Series(["x", None, "-", "X"])).tolist()
    [True, False, False, True]
    """
    if column.dtype in (bool, pd.SparseDtype(bool)):
        return column.to_numpy(bool)
    codes, values = pd.factorize(column)
    if len(values) > _MOST_MARKS:
        return None
    others = _unmarked(values)
    if not others:
        return np.isin(codes, np.flatnonzero(np.array(truths(values, marks=True), bool)))
    stray, word = np.flatnonzero(np.isin(codes, others)), str(values[others[0]])
    if len(stray) == 1 < len(values) < len(column) - 1 and not word.strip()[0].isdigit():
        (row,) = column.index[stray].tolist()
        raise WorkbenchError(
            f"Column {column.name!r} holds tick marks, but row {row!r} has {word!r}. Correct it, "
            "or give the column the scale 'nominal'."
        )
    return None


def naming_column(frame: pd.DataFrame) -> int | None:
    """The place of the column that names the rows, if one does and the index does not."""
    if not isinstance(frame.index, pd.RangeIndex):
        return None
    for place, (header, column) in enumerate(frame.items()):
        if column.dtype.kind == "b" or (place and column.dtype.kind != "O"):
            continue
        if place == 0 and _NAMING_HEADER.fullmatch(str(header)):
            return place
        words = [str(value).strip() for value in column.dropna().unique()]
        if all(is_number(word) or word.lower() in MISSING_AMONG_WORDS for word in words):
            if place == 0 and _numbers_rows(column):
                return place
        elif (len(words) == len(column) > 3 if place else len(words) > 0.8 * len(column)) and (
            _unmarked(words[:_MOST_MARKS])
        ):
            return place
    return None


def _numbers_rows(column: pd.Series) -> bool:
    counting = len(column) > 2 and bool((np.diff(numbers_in(column)) == 1).all())
    numbers = {key: count for key, count in _values(column)[0].items() if isinstance(key, float)}
    return counting or (column.is_unique and numbers_identify(str(column.name), numbers))


def _unmarked(values: Any) -> list[int]:
    """The places of the values that are neither a tick, nor a yes or no, nor missing."""
    return [
        place
        for place, meaning in enumerate(truths(values, marks=True))
        if meaning is None and cleaned(values[place]) not in MISSING_AMONG_WORDS
    ]


def _values(column: pd.Series) -> tuple[dict[Key, int], dict[Key, str]]:
    """The cells of each known value, and the commonest spelling of each word."""
    if column.dtype.kind in "iuf":
        numbers = column.to_numpy(float, na_value=np.nan)
        values, sizes = np.unique(numbers[np.isfinite(numbers)], return_counts=True)
        lowest = slice(_VALUES_JUDGED)
        return dict(zip(values[lowest].tolist(), sizes[lowest].tolist(), strict=True)), {}
    counts: Counter[Key] = Counter()
    spellings: dict[Key, str] = {}
    cells = column if column.dtype == "str" else column.dropna().astype(str)
    for text, count in cells.value_counts().items():
        counts[key := cleaned(text)] += count
        spellings.setdefault(key, " ".join(text.split()))
    # As in none, mild and severe.
    worded = any(isinstance(key, str) and key not in MISSING_WORDS for key in counts)
    graded = worded and sum(isinstance(key, float) for key in counts) <= MOST_CODES
    missing = MISSING_AMONG_WORDS if graded else MISSING_WORDS
    return {key: count for key, count in counts.items() if key not in missing}, spellings


def _useless(
    column: pd.Series, counts: dict[Key, int], numbers: dict[float, int], target: bool
) -> str:
    cells, distinct = sum(counts.values()), len(counts)
    if _mostly(numbers, counts):
        measured = target or unit_of(column, column.name)
        return _IDENTIFIER if not measured and numbers_identify(str(column.name), numbers) else ""
    if sum(n for key, n in counts.items() if _DATE.match(str(key))) > 0.8 * cells:
        return "It holds dates. Turn them into an age or a duration to use them."
    if cells >= 10 and distinct > 0.9 * cells:
        return _IDENTIFIER
    if distinct > _MOST_WORDS or (distinct > _FEW_WORDS and cells < 10 * distinct):
        return f"It has {distinct:,} different values. Group them into a few to use it."
    return ""


def _mostly(numbers: dict[float, int], counts: dict[Key, int]) -> bool:
    return len(numbers) > 1 and sum(numbers.values()) > sum(counts.values()) / 2


def numbers_identify(name: str, numbers: dict[float, int]) -> bool:
    """Whether numbers, each given with how often it occurs, only tell the cases apart."""
    cells = sum(numbers.values())
    if len(numbers) <= MOST_CODES or not all(number.is_integer() for number in numbers):
        return False
    if not _IDENTIFYING.isdisjoint(tokens(name)):
        return len(numbers) > min(cells / 2, _FEW_WORDS)
    # Measured whole numbers this close together would repeat, as birthdays do.
    expected_repeats = cells**2 / 2 / (max(numbers) - min(numbers))
    return len(numbers) == cells and expected_repeats > 6


def _is_measured(
    column: pd.Series, counts: dict[Key, int], numbers: dict[float, int], target: bool
) -> bool:
    if not _mostly(numbers, counts) or len(numbers) == 2:
        return False
    whole = all(number.is_integer() for number in numbers)
    if len(numbers) <= _MOST_CLASSES:
        if isinstance(column.dtype, pd.CategoricalDtype):
            return False
        if target and whole and sum(numbers.values()) >= 5 * len(numbers):
            return False
    if len(numbers) > MOST_CODES:
        return True
    # A value seen once is the tail of a count, and other rows will bring others.
    return (
        len(counts) == len(numbers) and 1 in numbers.values() and not (whole and len(numbers) == 3)
    )


def _states(
    column: pd.Series, counts: dict[Key, int], spellings: dict[Key, str]
) -> tuple[str, ...]:
    keys = sorted(counts, key=lambda key: (isinstance(key, str), key))
    if isinstance(column.dtype, pd.CategoricalDtype):
        keys = [key for key in dict.fromkeys(map(cleaned, column.cat.categories)) if key in counts]
    names = {key: number_text(key) if isinstance(key, float) else spellings[key] for key in keys}
    commonest = sorted(keys, key=counts.__getitem__)[-2:]
    pair = [key for key in keys if key in commonest]
    only_spellings = set(truths(pair)) == {True, False} and None not in truths(keys)
    return tuple(names[key] for key in (pair if only_spellings else keys))


def _remark(
    column: pd.Series, counts: dict[Key, int], numbers: dict[float, int], spellings: dict[Key, str]
) -> str:
    if words := [key for key in counts if isinstance(key, str)]:
        row = column.index[[cleaned(cell) in words for cell in column].index(True)]
        return (
            f"It also holds {listing((spellings[word] for word in words), most=3)} (first in row "
            f"{row}). Correct that, or mark it missing before learning."
        )
    values = sorted(numbers)
    if len(values) > _FEW_WORDS and values[0] == 0 and values[1] > (values[-1] - values[1]) / 8:
        return (
            f"Apart from 0 ({numbers[0]:,}×), values start at {values[1]:g}. Does 0 mean missing?"
        )
    return ""
