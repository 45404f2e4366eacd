"""Finding the table in a grid: titles above it, its header if any, totals and notes below."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.errors import Remedy, UnreadableFile, listing
from workbench.core.reading import note
from workbench.tables.cells import is_number, unguarded
from workbench.tables.grid import Column, Grid, Rows
from workbench.tables.headers import CERTAIN, evidence_of_header, resembles_a_case, units_row
from workbench.tables.totals import without_totals

_NOTE = re.compile(r"[*†#(].* |\w+: |(\S+ ){3}")
_RULE = re.compile(r"(:?[-=_]{3,}:?)?")
_FOOT = 12
_LOOKED_AT = 100


class Layout(NamedTuple):
    """``titles`` and ``units`` have an entry for each column, blank where the file has none.

    ``skipped`` has, for each blank row that was left out, the place of the case after it.
    """

    titles: list[str]
    units: list[str]
    body: Grid
    skipped: tuple[int, ...] = ()


def stacked(grids: dict[str, Grid], header: bool | None, name: str, blank_rows: bool) -> Layout:
    """The table in one grid, or the tables of several sheets below each other."""
    layouts = {title: _split(grid, header, name, blank_rows) for title, grid in grids.items()}
    first, *others = layouts.values()
    if not others:
        return first
    if any((other.titles, other.units) != (first.titles, first.units) for other in others):
        reason = f"the sheets {listing(grids)} differ in their columns. Read one at a time."
        raise UnreadableFile(name, reason)
    bodies = [found.body for found in layouts.values()]
    sheets = np.repeat(np.arange(len(bodies), dtype=np.int32), [len(body.rows) for body in bodies])
    columns = [*map(Column.joined, zip(*(body.columns for body in bodies), strict=True))]
    rows = np.concatenate([body.rows for body in bodies])
    body = Grid([*columns, Column(sheets, pa.array(list(grids)))], rows, np.zeros_like(rows), "")
    return Layout([*first.titles, "sheet"], [*first.units, ""], body)


def _split(grid: Grid, header: bool | None, name: str, blank_rows: bool) -> Layout:
    """The header, and the cases below it. Whatever else the grid holds goes into the report."""
    filled = np.flatnonzero(np.any([column.filled for column in grid.columns], axis=0))
    if not len(filled):
        raise UnreadableFile(name, "it is empty. Check that it is the right file.")
    top = grid.cells(filled[:_LOOKED_AT])
    if start := _titles(top, grid.lengths[filled[:_LOOKED_AT]], header):
        _leave_out(grid, filled[:start], "a title above the table")
    top, filled = top[start:], filled[start:]
    evidence = evidence_of_header(top)
    if header is None:
        header = evidence >= 0
        _note_header(header, evidence, top, grid.where(filled[:1]))
    titles = list(top[0]) if header else [""] * len(grid.columns)
    units, head = _below_header(grid, top, filled) if header else (titles, 0)
    body = _without_notes(grid.take(filled[head:]))
    if header and evidence == CERTAIN:
        body = _without_repeats(body, titles)
    body = without_totals(body)
    length = int(grid.lengths[filled[0]] if header else np.bincount(body.lengths).argmax())
    if header and _has_row_names(body, length):
        titles, units, length = ["", *titles[:-1]], ["", *units[:-1]], length + 1
    _check_lengths(body, length, name)
    # Without a header, only its place identifies a column, so an empty one within the table stays.
    used = [i for i, column in enumerate(body.columns) if titles[i] or column.filled.any()]
    kept = used if header else range(used[0], used[-1] + 1)
    if header and (unnamed := [f"column {n}" for n, i in enumerate(kept, 1) if not titles[i]]):
        note("changed", f"Columns without a name were called {listing(unnamed)}.")
    body, skipped = _blank_rows(grid, body, filled[max(head - 1, 0) :], blank_rows)
    body = replace(body, columns=[body.columns[i] for i in kept])
    return Layout([titles[i] for i in kept], [units[i] for i in kept], body, skipped)


def named(found: Sequence[object], given: Sequence[str] | None, name: str) -> list[str]:
    """The columns' final names: distinct, and none of them blank."""
    if given is not None and len(given) != len(found):
        raise UnreadableFile(
            name, f"it has {len(found)} columns, but {len(given)} names were given."
        )
    titles = (unguarded(" ".join(str(title).split())) for title in found)
    names = list(given or (title or f"column {place}" for place, title in enumerate(titles, 1)))
    if repeated := [title for title, count in Counter(names).items() if count > 1]:
        raise UnreadableFile(name, f"several columns are called {listing(repeated)}. Rename them.")
    return names


def _titles(top: Rows, lengths: np.ndarray, header: bool | None) -> int:
    """How many rows lie above the table. They are sparser than the header that follows them."""
    counts = [sum(map(bool, row)) for row in top]
    if header is False:
        return next((i for i, row in enumerate(top) if lengths[i] > 1 or is_number(row[0])), 0)
    remarks = next((i for i, row in enumerate(top) if not row[0].startswith("#")), 0)
    if remarks and evidence_of_header(top[remarks:]) == CERTAIN:
        return remarks + _titles(top[remarks:], lengths[remarks:], header)
    usual = np.bincount(lengths).argmax()
    first = int((lengths == usual).argmax())
    if first and evidence_of_header(top[first:]) == CERTAIN:  # Titles that hold the separator.
        return first
    margin = min(next(i for i, cell in enumerate(row) if cell) for row in top)
    # The corner above a column of row names may be blank.
    sizes = [count + (not row[margin]) for count, row in zip(counts, top, strict=True)]
    for enough in (max(counts), max(counts) // 2 + 1):
        start = next(i for i, size in enumerate(sizes) if size >= enough)
        needed = max(counts[:start], default=0) > 1
        if lengths[start] <= usual and evidence_of_header(top[start:]) >= needed:
            return start
    return 0


def _leave_out(grid: Grid, places: Sequence[int] | np.ndarray, why: str) -> None:
    text = " ".join(filter(None, grid.cells(places[:1])[0]))
    shown = text if len(text) <= 60 else f"{text[:60]}…"
    note("dropped", f"Left out as {why}: {shown!r}.", grid.where(places))


def _note_header(header: bool, evidence: int, top: Rows, place: str) -> None:
    if not header:
        note("guessed", "It looks like a case, so the columns have no header.", place)
    elif evidence != CERTAIN and resembles_a_case(top):
        note("guessed", "It was taken as the header, though it could be a case.", place)


def _below_header(grid: Grid, top: Rows, filled: np.ndarray) -> tuple[list[str], int]:
    """The units, and how many rows the header takes with them and with a line of dashes."""
    head = 1
    if len(top) > 2 and all(map(_RULE.fullmatch, top[1])):
        _leave_out(grid, filled[1:2], "a line below the header")
        head = 2
    if (units := units_row(top[head:])) is None:
        return [""] * len(grid.columns), head
    what = f"It was read as units or remarks, not as a case: {listing(filter(None, top[head]))}."
    note("guessed", what, grid.where(filled[head : head + 1]))
    return units, head + 1


def _without_notes(body: Grid) -> Grid:
    """Footnotes follow an empty row, and are sentences with nothing beside them."""
    start = end = len(body.rows)
    places = list(range(end - 1, 0, -1)[:_FOOT])
    for place, row in zip(places, body.cells(places) if places else (), strict=True):
        first, *others = (" ".join(row).strip(), "") if body.separator == " " else row
        if not others or any(others) or not _NOTE.match(first) or is_number(row[0]):
            break
        if body.rows[place] > body.rows[place - 1] + 1:
            start = place
    if start == end:
        return body
    _leave_out(body, np.arange(start, end), "notes below the table")
    return body.take(slice(start))


def _without_repeats(body: Grid, titles: list[str]) -> Grid:
    """Joined files repeat the header. Only a title above numbers tells that from a case."""
    places = np.arange(len(body.rows))
    for column, title in zip(body.columns, titles, strict=True):
        if not len(places := places[np.asarray(pc.equal(column.words, title))[column.ids[places]]]):
            return body
    _leave_out(body, places, "a repeat of the header")
    return body.without(places)


def _check_lengths(body: Grid, length: int, name: str) -> None:
    """A long row is refused. So is a short one among spaces, which hide which cell it lacks."""
    short = np.flatnonzero(body.lengths < length)
    long = [column.filled.argmax() for column in body.columns[length:] if column.filled.any()]
    spaced = body.separator == " "
    for row in [*long, *(short if spaced else ())][:1]:
        reason = f"the row has {body.lengths[row]} cells where {length} are expected."
        line = int(body.rows[row])
        if not spaced:
            raise UnreadableFile(name, f"{reason} Quote cells that hold the separator.", line)
        reason += " Spaces part the columns, so write ? for a missing cell."
        whole = Remedy("If it has only one column, keep its lines whole", "separator", "\t")
        raise UnreadableFile(name, reason, line).offering(whole)
    if len(short):
        note("guessed", "The cells that are lacking were taken to be the last.", body.where(short))


def _blank_rows(
    grid: Grid, body: Grid, filled: np.ndarray, keep: bool
) -> tuple[Grid, tuple[int, ...]]:
    """Blank rows among the cases, put back or reported. Double spacing is neither."""
    if not len(body.rows) or not (gaps := np.diff(filled) - 1).any():
        return body, ()
    if len(gaps) > 2 and (gaps == 1).all():
        return body, ()
    places = np.searchsorted(grid.rows, body.rows)
    blank = np.setdiff1d(np.arange(filled[0], places[-1]), filled)
    if keep:
        return grid.take(np.union1d(places, blank)), ()
    if len(blank):
        note("dropped", "Left out as blank.", grid.where(blank))
    return body, tuple(np.searchsorted(places, blank).tolist())


def _has_row_names(body: Grid, header_length: int) -> bool:
    """R's ``write.table`` gives its first column, the distinct names of the rows, no title."""
    if not len(body.rows) or (body.lengths != header_length + 1).any() or header_length < 2:
        return False
    first = body.columns[0]
    distinct = len(np.unique(first.ids)) == len(first.ids)
    return distinct and bool(body.columns[header_length].filled.any())
