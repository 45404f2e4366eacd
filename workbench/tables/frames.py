"""From a grid's cells to a typed table, with the checks that need every column."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.errors import Remedy, UnreadableFile, WorkbenchError, listing
from workbench.core.reading import note
from workbench.core.words import counted
from workbench.tables.column_reading import Reading
from workbench.tables.grid import Grid, column_place
from workbench.tables.quantities import as_quantities

_DECIMALS = (
    Remedy("Take the point as the decimal mark", "decimal", "."),
    Remedy("Take the comma", "decimal", ","),
)
_MOST_STATES = 30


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

    ``attrs["units"]`` holds the units that stood in the cells. So that a node with a state such as
    NA or 10 mg can still claim its cells, ``attrs["missing_marks"]`` tells which words a column of
    numbers lost, and ``attrs["written"]`` how a few numbers with a unit or limit were spelled.
    """
    written = {
        name: Reading(column, unknown) for name, column in zip(names, grid.columns, strict=True)
    }
    readings, units = dict(written), {}
    for name in (name for name in names if name not in text):
        readings[name], units[name] = as_quantities(written[name], name)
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
    facts = {
        "units": {name: unit for name, unit in units.items() if unit},
        "missing_marks": _missing_marks(numeric),
        "written": {
            name: _spellings(frame[name], written[name])
            for name, r in numeric.items()
            if r is not written[name] and r.numeric.sum() <= _MOST_STATES
        },
    }
    frame.attrs.update({key: fact for key, fact in facts.items() if fact})
    return frame


def _spellings(numbers: pd.Series, written: Reading) -> list[list[Any]]:
    """Each number that had something attached, with the cell as it was."""
    ids, rows = np.unique(written.ids, return_index=True)
    attached = written.other[ids]
    values = numbers.to_numpy()[rows]
    # A number that was also written another way, as 5 and <5, cannot be given back.
    attached &= ~pd.Series(values).duplicated(keep=False).to_numpy() & ~pd.isna(values)
    words = written.words.take(ids[attached]).to_pylist()
    return [*map(list, zip(values[attached].tolist(), words, strict=True))]


def _missing_marks(numeric: dict[str, Reading]) -> dict[str, list[str]]:
    """What stood in the missing cells, for the columns in which any was a word such as NA."""
    marks = {}
    alike: dict[str, dict[str, int]] = defaultdict(dict)
    for name, r in numeric.items():
        if (worded := r.missing & ~r.marked).any():
            marks[name] = sorted(set(r.words.filter(r.missing & r.used).to_pylist()))
            words = listing(sorted(set(r.words.filter(worded).to_pylist())), "or")
            alike[words][name] = int(r.counts[worded].sum())
    for words, cells in alike.items():
        place = column_place(next(iter(cells))) if len(cells) == 1 else f"columns {listing(cells)}"
        what = f"Read as missing: {counted(sum(cells.values()), 'cell')} with {words}."
        note("changed", what, place)
    return marks


def _decimal_marks(numeric: dict[str, Reading], grid: Grid, file: str) -> Iterator[tuple[str, str]]:
    """Each column's decimal mark: the one that its own cells show, or else the table's."""
    commas = any(r.plain is None and r.has_comma for r in numeric.values())
    if not commas and grid.separator != ";":
        yield from dict.fromkeys(numeric, ".").items()
        return
    shown = {name: reading.decimal_marks() for name, reading in numeric.items()}
    overall = set().union(*shown.values())
    for name, reading in numeric.items():
        marks = shown[name] or overall or _likely_marks(reading, grid.separator)
        mark, twofold = max(marks, default="."), reading.twofold()
        if twofold.any() and len(shown[name]) != 1:
            row = twofold[reading.ids].argmax()
            word = reading.words[reading.ids[row]].as_py()
            if len(marks) != 1:
                reason = f"{word!r} in {name} could have decimals or thousands."
                raise UnreadableFile(file, reason, int(grid.rows[row])).offering(*_DECIMALS)
            if "," in word or mark == ",":
                meant = word.replace(".,".replace(mark, ""), "").replace(",", ".")
                what = f"{word!r} could have decimals or thousands, and was read as {meant}."
                note("guessed", what, column_place(name))
        yield name, mark


def _likely_marks(reading: Reading, separator: str) -> set[str]:
    """Where no cell shows the decimal mark. Those who write 1,5 part their cells by semicolons."""
    if separator == ";":
        return {","} if reading.has_comma else set()
    return {"."} if separator == "," or not reading.has_comma or reading.has_hundreds() else set()


def _strays(readings: dict[Any, Reading], rows: np.ndarray) -> pd.DataFrame:
    found = []
    for name, reading in readings.items():
        places = np.flatnonzero(reading.strays())
        values = reading.words.take(reading.ids[places]).to_pylist()
        found += [(row, name, value) for row, value in zip(rows[places], values, strict=True)]
    return pd.DataFrame(found, columns=["row", "column", "value"])
