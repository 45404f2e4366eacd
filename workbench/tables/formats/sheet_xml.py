"""What calamine does not tell of a sheet: formulas without a result, and ODS's merged cells."""

import re
import zipfile
from collections.abc import Iterator
from typing import Any

from workbench.core import files

Cell = tuple[int, int]
"""A row and a column, both from 0."""

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_FORMULA = re.compile(
    rb"""<c r=["']([A-Z]+)(\d+)["']([^<>]*+)><f(?:[^<>]*/>|[^<>]*+>[^<]*+</f>)(?:<v>([^<]*+))?"""
)


def column_number(letters: bytes) -> int:
    """From 1, for A."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def excel_formulas(archive: zipfile.ZipFile, title: str) -> list[Cell]:
    """The formulas that were never calculated. Some programs store 0 for each of those."""
    if "xl/workbook.xml" not in archive.namelist():
        return []
    book = archive.read("xl/workbook.xml")
    formulas = _FORMULA.findall(archive.read(_member(archive, book, title)))
    zeros = b"fullCalcOnLoad" in book and all(value == b"0" for *_, value in formulas)
    return [
        (int(row) - 1, column_number(letters) - 1)
        for letters, row, attributes, value in formulas
        if zeros or not (value or b'"str"' in attributes)
    ]


def _member(archive: zipfile.ZipFile, book: bytes, title: str) -> str:
    sheets = files.parse_xml(book, "workbook.xml").iter("{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == title)
    key = next(value for name, value in sheet.items() if name.endswith("}id"))
    links = files.parse_xml(archive.read("xl/_rels/workbook.xml.rels"), "workbook.xml.rels")
    target = next(link.get("Target", "") for link in links if link.get("Id") == key)
    return target[1:] if target.startswith("/") else f"xl/{target}"


def opendocument(
    archive: zipfile.ZipFile, title: str
) -> tuple[list[tuple[Cell, Cell]], list[Cell]]:
    """The corners of the merged ranges, and the formulas that were never calculated."""
    content = archive.read("content.xml")
    if b"number-rows-spanned" not in content and b":formula=" not in content:
        return [], []
    merges, formulas = [], []
    for row, column, cell in _cells(files.parse_xml(content, "content.xml"), title):
        if (height := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
            merges.append(((row, column), (row + height - 1, column)))
        if cell.get(f"{_TABLE}formula") and not len(cell) and cell.get(f"{_OFFICE}value") is None:
            formulas.append((row, column))
    return merges, formulas


def _cells(root: Any, title: str) -> Iterator[tuple[int, int, Any]]:
    tables = (table for table in root.iter(f"{_TABLE}table") if table.get(f"{_TABLE}name") == title)
    row = 0
    for cells in next(tables).iter(f"{_TABLE}table-row"):
        column = 0
        for cell in cells:
            yield row, column, cell
            column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        row += int(cells.get(f"{_TABLE}number-rows-repeated", 1))
