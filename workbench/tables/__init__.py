"""Users' tables, as they save them: CSV, TSV, Excel and Parquet."""

from collections.abc import Collection, Sequence
from typing import Literal

import pandas as pd

from workbench.core import files
from workbench.core.errors import UnknownName, UnreadableFile
from workbench.tables import delimited, layout, parquet, workbooks
from workbench.tables.cells import MISSING_WORDS
from workbench.tables.frames import StrayValues, stray_cells, typed_frame
from workbench.tables.workbooks import sheet_names
from workbench.tables.writing import save_table, table_bytes

__all__ = [
    "MISSING_WORDS",
    "StrayValues",
    "load_table",
    "save_table",
    "sheet_names",
    "stray_cells",
    "table_bytes",
]


def load_table(
    source: files.Source,
    *,
    columns: Sequence[str] | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    missing: Collection[object] = (),
    text: Collection[str] | bool = (),
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a table, in the format, encoding and dialect that its content shows.

    Blank cells and ``?`` are missing. ``NA``, ``null`` and the like are missing among numbers, and
    stay text among words, where they may be states. A word among measurements raises
    :class:`StrayValues`, which lists the rows.

    ``columns`` names the columns; ``header`` overrides the guess whether the file does. ``sheet``
    picks one from a workbook. ``missing`` adds cells that mean "not known". ``text`` names columns
    to keep as written, or is True for all. ``decimal`` settles what ``1,234`` means, and
    ``encoding`` what the bytes do.

    >>> content = "Ward 3\\nage;weight;smoker\\n61;80,5;yes\\n47;?;no\\n".encode("utf-16")
    >>> load_table(files.named_bytes("ward.csv", content))
       age  weight smoker
    0   61    80.5    yes
    1   47     NaN     no
    """
    name, content = files.file_name(source), files.read_bytes(source)
    unknown = {
        str(word).strip().lower() for word in ([missing] if isinstance(missing, str) else missing)
    }
    if content.startswith(parquet.MAGIC) and content.endswith(parquet.MAGIC):
        frame = parquet.read(content, name, set() if text is True else {"?", *unknown})
        return frame.set_axis(layout.named(list(frame.columns), columns, name), axis="columns")
    if content.startswith(workbooks.MAGIC):
        grid = workbooks.read(content, name, sheet)
    else:
        grid = delimited.read(content, name, encoding)
    if not any(column.filled.any() for column in grid.columns):
        raise UnreadableFile(name, "it is empty. Check that it is the right file.")
    names, body = layout.split(grid, header, name)
    names = layout.named(names, columns, name)
    kept = names if text is True else [text] if isinstance(text, str) else list(text or ())
    for absent in set(kept) - set(names):
        raise UnknownName("column", absent, names)
    return typed_frame(body, names, unknown, set(kept), decimal, name)
