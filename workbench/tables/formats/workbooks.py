"""Excel and OpenDocument workbooks, through calamine."""

import re
import zipfile
from io import BytesIO
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from workbench.core import files
from workbench.core.errors import UnknownName
from workbench.tables.grid import Column, Grid, check_cells

_ZIP = b"PK\x03\x04"
MAGIC = (_ZIP, b"\xd0\xcf\x11\xe0")
_WORKBOOK = "a workbook that can be opened"
_FAR_CELL = re.compile(rb""" r=["'][A-Z](?:[A-Z]|[0-9]{7})""")
_FILLED_CELL = re.compile(rb""" r=["']([A-Z]{1,7})([0-9]{1,10})["'][^<>]*+(?<!/)>""")


def read(content: bytes, name: str, sheet: str | None) -> Grid:
    """The named sheet, or else the first that holds more than a column of notes."""
    with files.reading(name, _WORKBOOK):
        book = _open(content, name)
        if sheet is not None and sheet not in book.sheet_names:
            raise UnknownName("sheet", sheet, book.sheet_names)
        # calamine cannot list the merged cells of OpenDocument.
        found, merges = None, b"META-INF/manifest.xml" not in content
        for title in [sheet] if sheet else _visible(book):
            candidate = book.get_sheet_by_name(title, load_merged_cells=merges)
            if candidate.height and (found is None or candidate.width > 1):
                found = candidate
            if found and found.width > 1:
                break
        if found:
            check_cells(name, found.height, found.width, "SHEET_CELLS")
        rows = _rows(found, merges) if found else []
    columns = [Column.of(_texts(cells)) for cells in zip(*rows, strict=True)]
    first = found.start[0] + 1 if found and found.start else 1
    return Grid(columns, first + np.arange(len(rows)), np.full(len(rows), len(columns)), "certain")


def _open(content: bytes, name: str) -> CalamineWorkbook:
    if content.startswith(_ZIP):
        with zipfile.ZipFile(BytesIO(content)) as archive:
            files.check_unpacked(name, len(content), sum(m.file_size for m in archive.infolist()))
            for member in archive.namelist():
                if member.startswith("xl/worksheets/"):
                    _check_span(archive.read(member), name)
    return CalamineWorkbook.from_filelike(BytesIO(content))


def _check_span(sheet: bytes, name: str) -> None:
    """calamine sets aside the whole rectangle around a sheet's cells, however few they are."""
    if not _FAR_CELL.search(sheet):
        return
    height, last = 0, b""
    for cell in _FILLED_CELL.finditer(sheet):
        letters, row = cell.groups()
        height, last = max(height, int(row)), max(last, letters.rjust(7))
    width = sum((letter - 64) * 26**place for place, letter in enumerate(last.strip()[::-1]))
    check_cells(name, height, width, "SHEET_CELLS")


def _rows(sheet: CalamineSheet, merges: bool) -> list[list[Any]]:
    """A cell that is merged down several rows holds for each of them."""
    rows: list[list[Any]] = sheet.to_python(preserve_errors=True)
    top, left = sheet.start or (0, 0)
    for (first, column), (last, _) in sheet.merged_cell_ranges if merges else ():
        if first >= top and 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return rows


def _visible(book: CalamineWorkbook) -> list[str]:
    wanted = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
    return [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == wanted]


def _texts(cells: tuple[Any, ...]) -> pa.Array:
    """Numbers, dates and errors as CSV would hold them, so that one set of rules reads both."""
    return pa.array(
        [
            repr(cell).removesuffix(".0")
            if type(cell) is float
            else str(getattr(cell, "value", cell))
            for cell in cells
        ],
        pa.string(),
    )
