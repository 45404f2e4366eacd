"""Excel and OpenDocument workbooks, through calamine."""

import re
import zipfile
from collections.abc import Sequence
from functools import cache
from io import BytesIO
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from workbench.core import files
from workbench.core.errors import UnknownName, listing
from workbench.core.reading import note
from workbench.core.words import counted
from workbench.tables.formats import sheet_xml
from workbench.tables.formats.sheet_xml import Cell
from workbench.tables.grid import Column, Grid, check_cells

_WORKBOOK = "a workbook that can be opened"
_FAR_CELL = re.compile(rb""" r=["'][A-Z](?:[A-Z]|[0-9]{7})""")
_FILLED_CELL = re.compile(rb""" r=["']([A-Z]{1,7})([0-9]{1,10})["'][^<>]*+(?<!/)>""")
_ABOUT = re.compile(
    r"(?i)(read.?me|code.?book|(data.?)?dictionary|legend|variables?|meta.?data|notes?|about|info"
    r"|key|instructions?|contents|cover|summary|description)"
)
_MEANING = re.compile(r"(?i)meaning|description|definition|explanation|label|coding")
_AMPLE_ROWS = 1000
"""So long a sheet is the table, and the others are not opened to compare them with it."""
_DWARFED = 5


def sheet_names(content: bytes, name: str) -> list[str]:
    with files.reading(name, _WORKBOOK):
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        return [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]


def read(content: bytes, name: str, titles: Sequence[str]) -> dict[str, Grid]:
    """The named sheets, or else the one that seems to hold the cases."""
    with files.reading(name, _WORKBOOK):
        archive = zipfile.ZipFile(BytesIO(content)) if content.startswith(b"PK") else None
        calculates = archive is not None and _inspect(archive, len(content), name)
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        for absent in set(titles) - set(book.sheet_names):
            raise UnknownName("sheet", absent, book.sheet_names)
        # calamine cannot list the merged cells of OpenDocument.
        ods = archive is not None and "content.xml" in archive.namelist()
        sheet = cache(lambda title: book.get_sheet_by_name(title, load_merged_cells=not ods))
        grids = {}
        for title in titles or [_choose(book, sheet)]:
            check_cells(name, sheet(title).height, sheet(title).width, "SHEET_CELLS")
            if archive and ods:
                merges, formulas = sheet_xml.opendocument(archive, title)
            else:
                merges = sheet(title).merged_cell_ranges
                formulas = (
                    sheet_xml.excel_formulas(archive, title) if archive and calculates else []
                )
            grids[title] = _grid(sheet(title), merges, formulas)
    return grids


def _inspect(archive: zipfile.ZipFile, size: int, name: str) -> bool:
    """Refuse a workbook that is too large, and tell whether it has Excel formulas."""
    files.check_unpacked(name, size, sum(member.file_size for member in archive.infolist()))
    formulas = False
    for member in archive.namelist():
        if member.startswith("xl/worksheets/"):
            _check_span(sheet := archive.read(member), name)
            formulas |= b"</f>" in sheet
    return formulas


def _check_span(sheet: bytes, name: str) -> None:
    """calamine sets aside the whole rectangle around a sheet's cells, however few they are."""
    if not _FAR_CELL.search(sheet):
        return
    height, last = 0, b""
    for cell in _FILLED_CELL.finditer(sheet):
        letters, row = cell.groups()
        height, last = max(height, int(row)), max(last, letters.rjust(7))
    check_cells(name, height, sheet_xml.column_number(last.strip()), "SHEET_CELLS")


def _choose(book: CalamineWorkbook, sheet: Any) -> str:
    """The first sheet that is no codebook, no mere column of notes and not dwarfed by another."""
    listed = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    filled = []
    for entry in listed:
        found = sheet(entry.name)
        if found.height:
            filled.append(entry.name)
        visible = entry.visible == SheetVisibleEnum.Visible
        if visible and found.height >= _AMPLE_ROWS and found.width > 1:
            break
    unopened = [s.name for s in listed[listed.index(entry) + 1 :]]
    hidden = {s.name for s in listed if s.visible != SheetVisibleEnum.Visible}
    candidates = filled or [listed[0].name]
    for unfit in (
        hidden.__contains__,
        lambda title: sheet(title).width < 2,
        lambda title: _describes(sheet(title), [sheet(t) for t in filled if t != title]),
        lambda title: _ABOUT.fullmatch(title) and sheet(title).height < _AMPLE_ROWS,
    ):
        candidates = [title for title in candidates if not unfit(title)] or candidates
    longest = max(sheet(title).height for title in candidates)
    chosen = next(title for title in candidates if _DWARFED * sheet(title).height >= longest)
    if others := [title for title in (*filled, *unopened) if title != chosen]:
        note("dropped", f"Only the sheet {chosen!r} was read, not {listing(others, 'or')}.")
    return chosen


def _describes(sheet: CalamineSheet, others: list[CalamineSheet]) -> bool:
    """Whether this is a codebook, by its heading or by listing the columns of another sheet."""
    if not others:
        return False
    rows = [[str(cell).strip().lower() for cell in row] for row in sheet.to_python(nrows=200)]
    if rows[0][0].startswith(("variable", "column", "field")) and any(map(_MEANING.match, rows[0])):
        return True
    listed = {cell for row in rows[1:] for cell in row[:2]}
    headers = (
        {cell.strip().lower() for cell in row if isinstance(cell, str) and cell}
        for other in others
        for row in other.to_python(nrows=1)
    )
    return any(2 * len(names & listed - set(rows[0])) > len(names) > 1 for names in headers)


def _grid(sheet: CalamineSheet, merges: list[tuple[Cell, Cell]], formulas: list[Cell]) -> Grid:
    rows: list[list[Any]] = sheet.to_python(preserve_errors=True)
    top, left = sheet.start or (0, 0)
    for row, column in formulas:
        if 0 <= row - top < len(rows) and 0 <= column - left < sheet.width:
            rows[row - top][column - left] = ""
    if formulas:
        what = (
            f"Read as missing: {counted(len(formulas), 'formula')} whose results the file does not "
            "hold. Open it in a spreadsheet program and save it, which calculates them."
        )
        note("dropped", what, _addresses(formulas))
    spread = []
    for (first, column), (last, _) in merges:
        if last > first and 0 <= first - top < len(rows) and 0 <= column - left < sheet.width:
            for cells in rows[first - top + 1 : last - top + 1]:
                cells[column - left] = rows[first - top][column - left]
            spread.append((first, column))
    if spread:
        note("changed", "A merged cell holds for each of its rows.", _addresses(sorted(spread)))
    columns = [_column(cells) for cells in zip(*rows, strict=True)]
    return Grid(columns, top + 1 + np.arange(len(rows)), np.full(len(rows), len(columns)), "")


def _addresses(cells: list[Cell]) -> str:
    from openpyxl.utils import get_column_letter

    shown = ", ".join(f"{get_column_letter(column + 1)}{row + 1}" for row, column in cells[:5])
    return f"{'cells' if len(cells) > 1 else 'cell'} {shown}{' and more' if cells[5:] else ''}"


def _column(cells: tuple[Any, ...]) -> Column:
    """Numbers, dates and errors as CSV would hold them, so that one set of rules reads both."""
    stored = np.array([type(cell) is float for cell in cells])
    texts = [
        repr(cell).removesuffix(".0") if number else str(getattr(cell, "value", cell))
        for cell, number in zip(cells, stored.tolist(), strict=True)
    ]
    return Column.of(pa.array(texts, pa.string())).with_exact(stored)
