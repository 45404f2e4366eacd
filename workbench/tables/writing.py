"""Writing tables, so that no spreadsheet takes a user's text for a formula."""

import re
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import pandas as pd

from workbench.core import files
from workbench.core.arguments import checked
from workbench.core.errors import WorkbenchError, listing
from workbench.tables.cells import is_number

_ENDINGS = (".csv", ".tsv", ".xlsx", ".parquet", ".json")
_FORMULA = re.compile(r"\s*[=+@-][\s=+/-]*+.", re.DOTALL)
"""Signs alone, such as the states ``+`` and ``+/-``, compute nothing."""
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 2**20, 2**14, 2**15


@checked
def save_table(frame: pd.DataFrame, path: str | Path) -> None:
    """Write a table, so that no spreadsheet takes its text for a formula.

    ``frame`` is a DataFrame, such as a result's ``.table``; an index that is more than row numbers
    is kept. ``path`` ends in ``.csv``, ``.tsv``, ``.xlsx``, ``.parquet`` or ``.json``.

    >>> import workbench as wb
    >>> wb.save_table(wb.load_example("cancer").network.cpt_table("coma"), "coma.csv")
    >>> list(wb.load_table("coma.csv"))
    ['calcium', 'tumour', 'yes', 'no']
    """
    files.write_bytes(path, table_bytes(frame, files.suffix(path)))


def table_bytes(frame: pd.DataFrame, suffix: str = ".csv") -> bytes:
    """The content of a file with this ending. An index that is more than row numbers is kept.

    >>> table_bytes(pd.DataFrame({"note": ["=1+1", "-2.5"], "change": [-1, 2]}))
    b"note,change\\r\\n'=1+1,-1\\r\\n-2.5,2\\r\\n"
    """
    flat = _flat(frame)
    match suffix:
        case ".csv" | ".tsv":
            return _delimited(flat, "," if suffix == ".csv" else "\t")
        case ".xlsx":
            return _workbook(flat)
        case ".parquet":
            return flat.to_parquet(index=False)
        case ".json":
            return flat.to_json(orient="records", date_format="iso", double_precision=15).encode()
    raise WorkbenchError(
        f"A table cannot be saved as {suffix!r}. End the name in {listing(_ENDINGS, 'or')}."
    )


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    """The table with one row of names, and with anything that is not a number or a date as text."""
    names = [
        ": ".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name)
        for name in frame
    ]
    numbered = frame.index.names == [None] and frame.index.dtype.kind == "i"
    flat = frame.set_axis(names, axis="columns").reset_index(drop=numbered, allow_duplicates=True)
    for place, (_, column) in enumerate(flat.infer_objects().items()):
        flat.isetitem(place, column if column.dtype.kind in "biufM" else column.astype("str"))
    return flat


def _guarded(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not is_number(cell) else cell


def _delimited(flat: pd.DataFrame, separator: str) -> bytes:
    for place, (_, column) in enumerate(flat.items()):
        if column.dtype == "str" and column.str.contains(r"^\s*[=+@-]").any():
            flat.isetitem(place, column.map(_guarded, na_action="ignore"))
    text = flat.rename(columns=_guarded).to_csv(sep=separator, index=False, lineterminator="\r\n")
    # Excel reads UTF-8 as such only behind a byte-order mark.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _workbook(flat: pd.DataFrame) -> bytes:
    from lxml.etree import SerialisationError
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if len(flat) >= _SHEET_ROWS or flat.shape[1] > _SHEET_COLUMNS:
        raise WorkbenchError("The table is larger than an Excel sheet. Save it as CSV or Parquet.")
    rows = [list(flat.columns), *flat.astype(object).where(flat.notna(), None).to_numpy().tolist()]
    for text in {value for row in rows for value in row if isinstance(value, str)}:
        if files.NOT_XML.search(text) or len(text) >= _CELL_LENGTH:
            raise WorkbenchError(f"Excel cannot hold the cell {text[:40]!r}. Save it as CSV.")
    book, content = Workbook(write_only=True), BytesIO()
    sheet = book.create_sheet("table")

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, value)
        text.data_type = "s"
        return text

    # openpyxl keeps the sheet in a temporary file, and lxml has its own error for a full disk.
    with files.saving("the workbook"):
        try:
            for row in rows:
                sheet.append(list(map(cell, row)))
            book.save(content)
        except (OSError, SerialisationError) as error:
            with suppress(Exception):  # Left open, it would fail again when it is collected.
                sheet.close()
            raise OSError("there is no room for its temporary file") from error
    return content.getvalue()
