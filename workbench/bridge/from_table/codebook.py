"""Codebooks: what somebody who knows the data says about each column."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from workbench.core import files
from workbench.core.errors import UnknownName, WorkbenchError, listing
from workbench.core.reading import note, recording
from workbench.core.words import pieces
from workbench.tables import load_table, sheet_names
from workbench.tables.cells import MISSING_AMONG_NUMBERS, Key, cleaned, is_empty, number_text
from workbench.tables.columns import CATEGORIES, KINDS, LEFT_OUT, MEASUREMENT
from workbench.tables.units import is_unit, same_unit, unbracketed, unit_of

Codebook = dict[str, dict[str, str]]
"""By column, the text of some of ``FIELDS``."""
Interval = tuple[float, float]

_NORMAL = "(?:normal|reference|ref)(?: range| interval| values?)?"
_RANGE = "(?:plausible|valid|allowed|possible)(?: range| interval)?"
_LOW, _HIGH = "(?:low|lower|from|min|minimum)", "(?:high|upper|to|max|maximum)"
_HEADINGS = {
    "label": "(?:variable |field )?label|title|(?:full|long|display) name|meaning",
    "description": "description|definition|explanation|comments?|notes?",
    "unit": "units?(?: of measure(?:ment)?)?|uom",
    "kind": "kind|read as|(?:data |variable |field )?type|measure",
    "normal": _NORMAL,
    "range": f"{_RANGE}|range",
    "values": "(?:allowed |possible )?values|value labels|codes|coding|levels|categories|choices",
    "missing": "missing(?: values?| codes?)?|means missing",
    "normal from": f"{_NORMAL} {_LOW}|{_LOW}(?: limit)?(?: of)? {_NORMAL}|low|lower( limit)?|lln",
    "normal to": f"{_NORMAL} {_HIGH}|{_HIGH}(?: limit)?(?: of)? {_NORMAL}|high|upper( limit)?|uln",
    "range from": f"{_RANGE} {_LOW}|{_LOW} {_RANGE}|min|minimum|lowest",
    "range to": f"{_RANGE} {_HIGH}|{_HIGH} {_RANGE}|max|maximum|highest",
}
FIELDS = tuple(name for name in _HEADINGS if " " not in name)
_MOST_HEADINGS, _MOST_ROWS = 20, 2000
_KINDS = {
    **dict.fromkeys((MEASUREMENT, "continuous"), MEASUREMENT),
    **dict.fromkeys((CATEGORIES, "categorical", "nominal", "ordinal", "binary"), CATEGORIES),
    **dict.fromkeys((LEFT_OUT, "ignore", "exclude"), LEFT_OUT),
}
_NUMBER = r"([-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d+)?)"
_INTERVAL = re.compile(
    rf"(?:{_NUMBER} ?(?:to|-|–|—|\.\.+) ?{_NUMBER}|(?:<=?|≤|under|below|up to) ?{_NUMBER}"
    rf"|(?:>=?|≥|over|above|from) ?{_NUMBER}) ?(\D.*)?",
    re.IGNORECASE,
)
_EITHER_MARK = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_NEXT_CODE = re.compile(r"[;|\n]|,(?=\s*[^\s,=:]+\s*[=:])")
_NOT_KNOWN = re.compile(r"missing|unknown|not (?:known|measured|recorded|done|available)")


@dataclass(frozen=True)
class Entry:
    """What is said of one column. An open end of an interval is infinite."""

    label: str = ""
    description: str = ""
    unit: str = ""
    kind: str | None = None
    normal: Interval | None = None
    range: Interval | None = None
    values: Mapping[Key, str] = field(default_factory=dict)
    missing: Collection[Key] = ()

    @classmethod
    def of(cls, texts: Mapping[str, str]) -> Entry:
        """Read the fields as they were written.

        >>> entry = Entry.of({"normal": "3,5–5 mmol/L", "values": "-9 = not measured"})
        >>> entry.normal, entry.unit, entry.missing
        ((3.5, 5.0), 'mmol/L', [-9.0])
        """
        text = {name: texts.get(name, "").strip() for name in FIELDS}
        if text["kind"] and text["kind"].casefold() not in _KINDS:
            raise UnknownName("kind of column", text["kind"], KINDS)
        (normal, first), (span, second) = _interval(text["normal"]), _interval(text["range"])
        unit, *others = [unit for unit in (text["unit"], first, second) if unit] or [""]
        if unlike := [other for other in others if not same_unit(unit, other)]:
            raise WorkbenchError(f"The unit is {unit}, but an interval is in {unlike[0]}.")
        if normal and span and not (normal[0] < span[1] and span[0] < normal[1]):
            raise WorkbenchError("No normal value lies within the plausible range.")
        labels = _labels(text["values"])
        unknown = [code for code, label in labels.items() if _NOT_KNOWN.fullmatch(label.casefold())]
        marks = (mark.partition("=")[0] for mark in re.split(r"[;,|\n]| or ", text["missing"]))
        return cls(
            text["label"],
            text["description"],
            unit,
            _KINDS.get(text["kind"].casefold()),
            normal,
            span,
            {code: label for code, label in labels.items() if code not in unknown},
            [*unknown, *(cleaned(mark) for mark in marks if mark.strip())],
        )


def read_codebook(
    source: pd.DataFrame | Mapping[Any, Mapping[str, Any]] | files.Source, columns: Iterable[str]
) -> Codebook:
    """A codebook for these columns, from a dictionary, a table or a table's file."""
    known = list(columns)
    if isinstance(source, Mapping):
        return {_own_column(name, known): _given(name, said) for name, said in source.items()}
    sheet = source if isinstance(source, pd.DataFrame) else _as_text(source, None)
    if (key := _naming_heading(sheet, known)) is None:
        raise WorkbenchError(
            f"The codebook names none of the table's columns, which are {listing(known)}. "
            "It needs a row for each column that it describes."
        )
    return _from_sheet(sheet, key, known)


def workbook_codebook(source: files.Source, columns: Iterable[str]) -> tuple[str, Codebook]:
    """The sheet of a workbook that describes these columns, if one does, and what it says."""
    known, titles = list(columns), sheet_names(source)
    for title in titles if len(titles) > 1 else ():
        with suppress(WorkbenchError):  # A sheet that is no table is no codebook.
            sheet = _as_text(source, title)
            key = _naming_heading(sheet, known)
            if key is not None and any(_field(name) for name in sheet if name != key):
                return title, _from_sheet(sheet, key, known)
    return "", {}


def _as_text(source: files.Source, title: str | None) -> pd.DataFrame:
    """A codebook's own notes, such as that its title was skipped, would only confuse."""
    with recording("") as notes:
        sheet = load_table(source, sheet=title, text=True)
        if not any(map(_field, sheet)):  # A table of words alone may seem to have no header.
            sheet = load_table(source, sheet=title, text=True, header=True)
        notes.clear()
    return sheet


def _naming_heading(sheet: pd.DataFrame, columns: list[str]) -> Hashable | None:
    """The heading under which most of the columns are named."""
    wanted = set(map(_plain, columns))
    hits = {
        heading: len(wanted & {_plain(_text(cell)) for cell in cells[:_MOST_ROWS].unique()})
        for heading, cells in sheet.iloc[:, :_MOST_HEADINGS].items()
    }
    best = max(hits, key=lambda heading: (hits[heading], not _field(heading)), default=None)
    return best if any(hits.values()) else None


def _from_sheet(sheet: pd.DataFrame, key: Hashable, columns: list[str]) -> Codebook:
    fields = {heading: _field(heading) for heading in sheet if heading != key}
    if unread := [heading for heading, name in fields.items() if not name]:
        known = ", ".join(FIELDS)
        note("dropped", f"The codebook's {listing(unread)} was not read. It may have: {known}.")
    book: Codebook = {}
    for _, row in sheet.iterrows():
        texts = {
            name: text
            for heading, name in reversed(fields.items())
            if name and (text := _text(row[heading])).casefold() not in MISSING_AMONG_NUMBERS
        }
        if (column := _column(name := _text(row[key]), columns)) is None:
            if texts:
                note("dropped", f"The codebook's row {name!r} names no column of the table.")
        elif column in book:
            raise WorkbenchError(f"The codebook has two rows for {column!r}. Keep one.")
        else:
            book[column] = _readable(column, _joined(texts))
    return book


def _joined(texts: dict[str, str]) -> dict[str, str]:
    """With each interval in one field, and without a type that says nothing, such as "number"."""
    for name in ("normal", "range"):
        low, high = texts.pop(f"{name} from", ""), texts.pop(f"{name} to", "")
        if low or high:
            texts.setdefault(name, _between(low, high))
    if kind := _KINDS.get(texts.pop("kind", "").casefold()):
        texts["kind"] = kind
    return texts


def _readable(column: str, texts: dict[str, str]) -> dict[str, str]:
    """People write freely in codebooks. A cell that cannot be read is reported, and left out."""
    kept: dict[str, str] = {}
    for name in filter(texts.__contains__, FIELDS):
        try:
            Entry.of({**kept, name: texts[name]})
            kept[name] = texts[name]
        except WorkbenchError as error:
            note("dropped", f"The codebook's {name!r} was not used. {error}", column)
    return kept


def _given(column: object, said: Mapping[str, Any]) -> dict[str, str]:
    texts = {}
    for name, value in said.items():
        if name not in FIELDS:
            raise UnknownName("field of a codebook", name, FIELDS)
        if isinstance(value, Mapping):
            texts[name] = "\n".join(f"{code} = {label}" for code, label in value.items())
        elif not isinstance(value, list | tuple | set):
            texts[name] = _text(value)
        elif name in ("normal", "range") and len(value) == 2:
            texts[name] = _between(*map(_text, value))
        else:
            texts[name] = "; ".join(map(_text, value))
    try:
        Entry.of(texts)
    except WorkbenchError as error:
        raise WorkbenchError(f"In the codebook, for {column!r}: {error}") from error
    return texts


def _field(heading: Hashable) -> str | None:
    words = " ".join(pieces(str(heading))).casefold()
    return next((name for name, form in _HEADINGS.items() if re.fullmatch(form, words)), None)


def _column(name: str, columns: list[str]) -> str | None:
    """The column of this name, whatever its case, its spacing and the unit that it ends in."""
    if name in columns:
        return name
    alike = [column for column in columns if _plain(column) == _plain(name)]
    return alike[0] if len(alike) == 1 else None


def _own_column(name: object, columns: list[str]) -> str:
    if (found := _column(str(name), columns)) is None:
        raise UnknownName("column", name, columns)
    return found


def _plain(name: str) -> str:
    return re.sub(r"[\s_.]", "", quantity_name(name)).casefold()


def quantity_name(column: str) -> str:
    """A column's name without the unit that it ends in.

    >>> quantity_name("weight (kg)"), quantity_name("weight (before)")
    ('weight', 'weight (before)')
    """
    bare = re.sub(r"\s*[(\[][^()\[\]]+[)\]]$", "", column)
    return bare if bare != column and unit_of(pd.Series(), column) else column


def _text(cell: object) -> str:
    if is_empty(cell) or cell in (math.inf, -math.inf):
        return ""
    return number_text(cell) if isinstance(cell, float) else str(cell).strip()


def _between(low: str, high: str) -> str:
    return (
        f"{low} to {high}" if low and high else f"over {low}" if low else high and f"under {high}"
    )


def _interval(text: str) -> tuple[Interval | None, str]:
    """The interval, and the unit that follows it."""
    if not text:
        return None, ""
    found = _INTERVAL.fullmatch(" ".join(unbracketed(text).replace("−", "-").split()))
    if not found or (found[5] and not is_unit(found[5])):
        raise WorkbenchError(f"Write {text!r} as one interval: 3.5 to 5, under 200 or over 40.")
    ends = found[1] or found[4] or "-inf", found[2] or found[3] or "inf"
    if unclear := list(filter(_EITHER_MARK.fullmatch, ends)):
        raise WorkbenchError(f"{unclear[0]} could be thousands or a fraction. Leave out the comma.")
    low, high = (float(end.replace(",", ".")) for end in ends)
    if low >= high:
        raise WorkbenchError(f"The interval {text!r} must run from a lower value to a higher.")
    return (low, high), found[5] or ""


def _labels(text: str) -> dict[Key, str]:
    labels: dict[Key, str] = {}
    for part in filter(str.strip, _NEXT_CODE.split(text)):
        pair = re.fullmatch(r"\s*([^=:]+?)\s*[=:]\s*(\S.*?)\s*", part) or (
            "|" in text and re.fullmatch(r"\s*(\S+),\s*(\S.*?)\s*", part)
        )
        if not pair:
            raise WorkbenchError(f"Write {text!r} as codes with their meanings: 0 = no; 1 = yes.")
        codes: list[object] = [pair[1]]
        if run := re.fullmatch(r"(\d\d?) ?(?:-|–|to) ?(\d\d?)", pair[1]):
            codes += range(int(run[1]), int(run[2]) + 1)
        labels |= dict.fromkeys(map(cleaned, codes), " ".join(pair[2].split()))
    return labels
