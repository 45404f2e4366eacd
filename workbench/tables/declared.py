"""The user's options, applied to a table whose file declares its columns and their types."""

from collections.abc import Collection

import pandas as pd

from workbench.core.errors import UnknownName
from workbench.tables.cells import codes, number_text


def as_text(names: list[str], text: Collection[str] | bool) -> set[str]:
    """The columns that the user wants as text."""
    kept = set(names if text is True else text or ())
    for absent in kept - set(names):
        raise UnknownName("column", absent, names)
    return kept


def renamed(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """The table with other names, and what is known of each column under its new name."""
    new, frame = dict(zip(frame.columns, names, strict=True)), frame.set_axis(names, axis="columns")
    for key in frame.attrs.keys() & {"descriptions", "units", "missing_marks", "written"}:
        frame.attrs[key] = {new[old]: fact for old, fact in frame.attrs[key].items() if old in new}
    return frame


def tidied(frame: pd.DataFrame, unknown: set[str], text: Collection[str] | bool) -> pd.DataFrame:
    """Text is trimmed, and a cell is missing where it is blank, ``?`` or in ``unknown``."""
    kept = as_text(list(frame), text)
    for name, column in frame.items():
        absent = {""} if name in kept else {"", "?", *unknown}
        if name in kept:
            spelling = number_text if column.dtype.kind == "f" else str
            frame[name] = column.astype(object).map(spelling, na_action="ignore").astype("str")
        elif isinstance(column.dtype, pd.CategoricalDtype):
            gone = [state for state in column.cat.categories if str(state).lower() in absent]
            frame[name] = column.cat.remove_categories(gone) if gone else column
        elif isinstance(column.dtype, pd.StringDtype):
            cells = column.str.strip()
            frame[name] = cells.mask(cells.str.lower().isin(absent))
        elif codes(unknown):
            frame[name] = column.mask(column.isin(codes(unknown)))
    return frame
