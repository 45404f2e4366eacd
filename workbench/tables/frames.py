"""From a grid's cells to a typed table, with the checks that need every column."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.core.errors import UnreadableFile, WorkbenchError
from workbench.tables.cells import Reading
from workbench.tables.grid import Column, Grid


class StrayValues(WorkbenchError):
    """Words stand among measurements. ``cells`` holds their ``row``, ``column`` and ``value``."""

    def __init__(self, file: str, cells: pd.DataFrame) -> None:
        shown = [
            f"{value!r} in row {row} of {column}" for row, column, value in cells[:5].to_numpy()
        ]
        more = f" and {len(cells) - 5:,} more" if len(cells) > 5 else ""
        super().__init__(
            f"{file} has words among its numbers: {', '.join(shown)}{more}. Correct them, mark "
            f"them as missing (missing=[{cells['value'].iloc[0]!r}]), or keep the column as text "
            f"(text=[{cells['column'].iloc[0]!r}])."
        )
        self.cells = cells


def typed_frame(
    grid: Grid, names: list[str], unknown: set[str], text: set[str], decimal: str | None, file: str
) -> pd.DataFrame:
    """Each column as numbers or as text.

    ``attrs["missing_marks"]`` tells what stood in the cells that a column of numbers lacks, where
    any was a word such as NA, so that a node with that state can still claim them.
    """
    readings = {
        name: Reading(column, unknown) for name, column in zip(names, grid.columns, strict=True)
    }
    numeric = {name: r for name, r in readings.items() if name not in text and not r.is_text}
    if len(strays := _strays(numeric, grid.rows)):
        raise StrayValues(file, strays)
    marks = (
        dict.fromkeys(numeric, decimal) if decimal else dict(_decimal_marks(numeric, grid, file))
    )
    frame = pd.DataFrame(
        {
            name: reading.numbers(marks[name]) if name in numeric else reading.text(name in text)
            for name, reading in readings.items()
        },
        copy=False,
    )
    if blanked := {
        name: sorted(set(r.words.filter(r.missing & r.used).to_pylist()))
        for name, r in numeric.items()
        if (r.missing & ~r.marked).any()
    }:
        frame.attrs["missing_marks"] = blanked
    return frame


def _decimal_marks(numeric: dict[str, Reading], grid: Grid, file: str) -> Iterator[tuple[str, str]]:
    """Each column's decimal mark: the one that its own cells show, or else the table's."""
    commas = any(r.plain is None and r.has_comma for r in numeric.values())
    if not commas and grid.point != "doubtful":
        yield from dict.fromkeys(numeric, ".").items()
        return
    shown = {name: reading.decimal_marks() for name, reading in numeric.items()}
    overall = set().union(*shown.values())
    for name, reading in numeric.items():
        marks, twofold = shown[name] or overall, reading.twofold()
        if grid.point == "certain":
            marks = {"."} | (shown[name] if reading.has_comma else set())
        elif not marks and reading.has_comma == (grid.point == "doubtful"):
            marks = {"," if reading.has_comma else "."}
        if len(marks) != 1 and twofold.any():
            row = twofold[reading.ids].argmax()
            word = reading.words[reading.ids[row]].as_py()
            reason = (
                f"{word!r} in {name} could have decimals or thousands. Give decimal='.' or ','."
            )
            raise UnreadableFile(file, reason, int(grid.rows[row]))
        yield name, max(marks, default=".")


def stray_cells(frame: pd.DataFrame) -> pd.DataFrame:
    """The ``row`` (index label), ``column`` and ``value`` of each word among measurements."""
    readings = {
        name: Reading(Column.of(pa.array(column.astype("str"))), ())
        for name, column in frame.items()
        if column.dtype.kind in "OUT"
    }
    return _strays(readings, frame.index.to_numpy())


def _strays(readings: dict[Any, Reading], rows: np.ndarray) -> pd.DataFrame:
    found = []
    for name, reading in readings.items():
        places = np.flatnonzero(reading.strays())
        values = reading.words.take(reading.ids[places]).to_pylist()
        found += [(row, name, value) for row, value in zip(rows[places], values, strict=True)]
    return pd.DataFrame(found, columns=["row", "column", "value"])
