"""Finding the table in a grid: titles above it, its header if any, totals and notes below."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import takewhile

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from workbench.core.errors import UnreadableFile, listing
from workbench.tables.cells import MISSING_WORDS, is_number, unguarded
from workbench.tables.grid import Grid

_SUMMARY = re.compile(
    r"((grand )?totals?|sum|mean|average|median|s\.?d\.?|std|min(imum)?|max(imum)?|count|n):?",
    re.IGNORECASE,
)
_NOTE = re.compile(r"[*†#(].* |\w+: |(\S+ ){3}")
_FOOT = 12
_LOOKED_AT = 100
_CERTAIN = sys.maxsize
Rows = list[tuple[str, ...]]


def split(grid: Grid, header: bool | None, name: str) -> tuple[list[str], Grid]:
    """The header's cells, blank where there are none, and the rows below it that hold anything."""
    filled = np.flatnonzero(reduce(np.logical_or, (column.filled for column in grid.columns)))
    top = list(zip(*(column.cells(filled[:_LOOKED_AT]) for column in grid.columns), strict=True))
    start = _titles(top, grid.lengths[filled[:_LOOKED_AT]], header)
    if header is None:
        header = _evidence_of_header(top[start:]) >= 0
    titles = list(top[start]) if header else [""] * len(grid.columns)
    body = grid.take(filled[start + header :])
    for end in (_start_of_notes, _start_of_totals):
        body = body.take(slice(end(body)))
    if header and _evidence_of_header(top[start:]) == _CERTAIN:
        body = _without_repeats(body, titles)
    length = grid.lengths[filled[start]] if header else np.bincount(body.lengths).argmax()
    if header and _has_row_names(body, int(length)):
        titles, length = ["", *titles[:-1]], length + 1
    for column in body.columns[length:]:
        if column.filled.any():
            row = column.filled.argmax()
            reason = f"the row has {body.lengths[row]} cells where {length} are expected."
            raise UnreadableFile(
                name, f"{reason} Quote cells that hold the separator.", int(body.rows[row])
            )
    # Without a header, only its place identifies a column, so an empty one within the table stays.
    used = [i for i, column in enumerate(body.columns) if titles[i] or column.filled.any()]
    kept = used if header else range(used[0], used[-1] + 1)
    return [titles[i] for i in kept], replace(body, columns=[body.columns[i] for i in kept])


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
    usual = np.bincount(lengths).argmax()
    first = int((lengths == usual).argmax())
    if first and _evidence_of_header(top[first:]) == _CERTAIN:  # Titles that hold the separator.
        return first
    margin = min(next(i for i, cell in enumerate(row) if cell) for row in top)
    # The corner above a column of row names may be blank.
    sizes = [count + (not row[margin]) for count, row in zip(counts, top, strict=True)]
    for enough in (max(counts), max(counts) // 2 + 1):
        start = next(i for i, size in enumerate(sizes) if size >= enough)
        needed = max(counts[:start], default=0) > 1
        if lengths[start] <= usual and _evidence_of_header(top[start:]) >= needed:
            return start
    return 0


def _evidence_of_header(rows: Rows) -> int:
    """Positive if the first row is unlike those below it, negative if it is like them."""
    numbers = [cell for cell in rows[0] if is_number(cell)]
    years = numbers == sorted(set(numbers)) and all(
        re.fullmatch(r"(19|20)\d\d", n) for n in numbers
    )
    if (years and len(numbers) > 1) or (
        len(numbers) > 3 and rows[0] == tuple(map(str, range(len(rows[0]))))
    ):
        return 1
    votes = 0
    for first, *below in zip(*rows, strict=True):
        if first.lower() in MISSING_WORDS:
            continue
        known = [cell.lower() for cell in below if cell.lower() not in MISSING_WORDS]
        numeric = 2 * sum(map(is_number, known[:20])) > len(known[:20])
        if numeric and not is_number(first):
            return _CERTAIN
        if first.lower() in known or (is_number(first) and (numeric or not known)):
            votes -= 1
        elif known and 2 * len(set(known)) <= len(known):
            votes += 1
    return votes


def _foot(body: Grid) -> list[tuple[int, tuple[str, ...]]]:
    """The last rows with their places, from the bottom up."""
    places = range(len(body.rows) - 1, 0, -1)[:_FOOT]
    cells = (column.cells(list(places)) for column in body.columns)
    return list(zip(places, zip(*cells, strict=True), strict=True))


def _start_of_notes(body: Grid) -> int:
    """Footnotes follow an empty row, and are sentences with nothing beside them."""
    start = len(body.rows)
    for place, (first, *others) in _foot(body):
        if not others or any(others) or not _NOTE.match(first):
            break
        if body.rows[place] > body.rows[place - 1] + 1:
            start = place
    return start


def _start_of_totals(body: Grid) -> int:
    """Last rows called Total, Mean and the like count if one does hold a column's sum or mean."""
    labelled = [*takewhile(lambda row: _SUMMARY.fullmatch(row[1][0]), _foot(body))]
    start = len(body.rows) - len(labelled)
    for column in body.columns[1:] if labelled else ():
        words = column.words.to_pandas().str.replace(",", ".")
        values = pd.to_numeric(words, errors="coerce").to_numpy(float)[column.ids]
        above = values[:start][~np.isnan(values[:start])]
        for place, (label, *_) in labelled if np.count_nonzero(above) > 1 else ():
            if re.match("mean|average", label, re.IGNORECASE):
                if np.isclose(values[place], above.mean(), rtol=0.01):  # It may be rounded.
                    return start
            elif re.search("total|sum", label, re.IGNORECASE) and np.isclose(
                values[place], above.sum()
            ):
                return start
    return len(body.rows)


def _without_repeats(body: Grid, titles: list[str]) -> Grid:
    """Joined files repeat the header. Only a title above numbers tells that from a case."""
    places = np.arange(len(body.rows))
    for column, title in zip(body.columns, titles, strict=True):
        if not len(places := places[np.asarray(pc.equal(column.words, title))[column.ids[places]]]):
            return body
    return body.take(np.delete(np.arange(len(body.rows)), places))


def _has_row_names(body: Grid, header_length: int) -> bool:
    """R's ``write.table`` gives its first column, the distinct names of the rows, no title."""
    if not len(body.rows) or (body.lengths != header_length + 1).any() or header_length < 2:
        return False
    first = body.columns[0]
    distinct = len(np.unique(first.ids)) == len(first.ids)
    return distinct and bool(body.columns[header_length].filled.any())
