"""Users' tables, as they save them: delimited text, workbooks and statistical files."""

import warnings
from collections.abc import Callable, Collection, Sequence
from typing import Any, Literal

import pandas as pd

from workbench.core import files
from workbench.core.arguments import checked
from workbench.core.formats import expect, recognise
from workbench.core.reading import reading_report, recording, with_notes
from workbench.tables import declared, layout
from workbench.tables.cells import MISSING_WORDS
from workbench.tables.formats import arff, delimited, parquet, statistical, workbooks
from workbench.tables.frames import StrayValues, typed_frame
from workbench.tables.writing import save_table, table_bytes

__all__ = [
    "MISSING_WORDS",
    "Separator",
    "StrayValues",
    "load_aloud",
    "load_table",
    "load_to_score",
    "save_table",
    "sheet_names",
    "table_bytes",
]

Separator = Literal[",", ";", "\t", "|", " ", ":"]


@checked
def load_table(
    source: files.Source,
    *,
    columns: Sequence[str] | None = None,
    header: bool | None = None,
    sheet: str | Sequence[str] | None = None,
    missing: Collection[object] = (),
    text: Collection[str] | bool = (),
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
    separator: Separator | None = None,
    blank_rows: bool = False,
) -> pd.DataFrame:
    """Read a table from text, a workbook, Parquet, ARFF, SPSS, Stata or SAS, as its content shows.

    Blank cells and ``?`` are missing. ``NA``, ``null`` and the like are missing among numbers, and
    stay text among words, where they may be states. A word among measurements is an error that
    lists the rows. ``wb.reading_report`` tells what was left out, changed or guessed.

    Args:
        ``source``: A path, or an open binary file.
        ``columns``: The names of the columns, if the file has none or you want others.
        ``header``: Whether the file names its columns. By default its first row shows that.
        ``sheet``: The sheet of a workbook; by default the one that seems to hold the cases.
            Several are stacked, with a column that names each row's sheet.
        ``missing``: Further cells that mean "not known", such as -9.
        ``text``: The columns to keep as written, or True for all.
        ``decimal``: The decimal mark, ``"."`` or ``","``. It settles what ``1,234`` means.
        ``encoding``: That of a text file, such as "cp1252". By default it is detected.
        ``separator``: What parts the cells of a text file. By default it is detected.
        ``blank_rows``: Whether a blank row among the cases is a case of which nothing is known.

    Returns a DataFrame.

    >>> from pathlib import Path
    >>> import workbench as wb
    >>> _ = Path("ward.csv").write_text("Ward 3\\nage;weight;smoker\\n61;80,5;yes\\n47;-9;no\\n")
    >>> wb.load_table("ward.csv", missing=-9)
       age  weight smoker
    0   61    80.5    yes
    1   47     NaN     no
    """
    name, content = files.file_name(source), files.read_bytes(source)
    unknown = {str(word).strip().lower() for word in missing}
    key = expect("table", content, name)
    with recording(name) as notes:
        if key in ("parquet", "arff", *statistical.READERS):
            frame = _declared(content, name, key, encoding, unknown)
            frame = declared.renamed(frame, layout.named(list(frame.columns), columns, name))
            frame = declared.tidied(frame, unknown, text)
        else:
            if key == "workbook":
                titles = [sheet] if isinstance(sheet, str) else sheet or ()
                grids = workbooks.read(content, name, titles)
            else:
                grids = {name: delimited.read(content, name, encoding, separator)}
            found = layout.stacked(grids, header, name, blank_rows)
            names = layout.named(found.titles, columns, name)
            kept = declared.as_text(names, text)
            frame = typed_frame(found.body, names, unknown, kept, decimal, name)
            if units := {key: unit for key, unit in zip(names, found.units, strict=True) if unit}:
                frame.attrs["units"] = units | frame.attrs.get("units", {})
            if found.skipped:
                frame.attrs["skipped"] = {"rows": len(frame), "before": [*found.skipped]}
    return with_notes(frame, notes)


def load_to_score(source: files.Source, **options: Any) -> pd.DataFrame:
    """Load a table of which no row may be lost, or held up by a word in another.

    Blank rows stay, and so do words among measurements, for scoring to note in their rows.
    """
    options["blank_rows"] = True
    try:
        return load_table(source, **options)
    except StrayValues as error:
        words = [*error.cells["value"].unique()]
    options["missing"] = [*options.get("missing", ()), *words]
    table = load_table(source, **options)
    options["text"] = True
    for name, written in load_table(source, **options).items():
        if (lost := written.str.lower().isin([word.lower() for word in words])).any():
            table[name] = table[name].astype(object).mask(lost, written)
    return table


def load_aloud(
    source: files.Source, load: Callable[[files.Source], pd.DataFrame] = load_table
) -> pd.DataFrame:
    """Load a table that the user never sees, with a warning in place of its report."""
    table = load(source)
    if report := reading_report(table):
        warnings.warn("\n".join(report.lines()), stacklevel=2)
    return table


def sheet_names(source: files.Source) -> list[str]:
    """The sheets of a workbook, and none for any other table."""
    name, content = files.file_name(source), files.read_bytes(source)
    found = recognise(content)
    return workbooks.sheet_names(content, name) if found and found.key == "workbook" else []


def _declared(
    content: bytes, name: str, key: str, encoding: str | None, unknown: set[str]
) -> pd.DataFrame:
    """A table in a format that declares its columns."""
    if key == "parquet":
        return parquet.read(content, name)
    if key == "arff":
        return arff.read(content, name, encoding)
    return statistical.read(content, name, key, encoding, unknown)
