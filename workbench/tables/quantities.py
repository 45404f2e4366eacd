"""Numbers with something attached: a unit (``40%``, ``$5``) or a limit of detection (``<5``)."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.errors import listing
from workbench.core.reading import note
from workbench.core.words import counted
from workbench.tables.cells import NUMBER, SPACERS
from workbench.tables.column_reading import Reading
from workbench.tables.columns import MOST_CODES
from workbench.tables.grid import Column, column_place
from workbench.tables.units import CURRENCY, is_unit, plain_unit

_SPACE = "[ \xa0\u202f]*"
_QUANTITY = (
    rf"^(?P<limit>[<>]=?|[≤≥])?{_SPACE}(?P<sign>[-−+(]?)(?P<money>{CURRENCY})?{_SPACE}"
    rf"(?P<number>[-−+]?[.,]?[0-9](?:[0-9.,{SPACERS}]*[0-9])?(?:[eE][-+]?[0-9]+)?)"
    rf"(?P<gap>{_SPACE})(?P<unit>[^0-9()\-–+.,:][^()]{{0,19}})?(?P<close>\)?)$"
)
_TOP_OF_SCALES = 10


def as_quantities(reading: Reading, name: str) -> tuple[Reading, str]:
    """The column with units and limits taken off its numbers, and the unit.

    A few values that repeat, such as doses or age bands, are states, and stay as they are.
    """
    if (parts := _parts(reading)) is None:
        return reading, ""
    known = reading.counts[reading.used & ~reading.missing].sum()
    parts, unit = _with_one_unit(parts, known, name)
    limited = parts[parts["limit"] != ""]
    if parts.empty or not (unit or len(limited)):
        return reading, ""
    if unit == "%" and reading.has_shares():
        what = "It mixes percentages with shares such as 0.4, so its cells are not read as numbers."
        note("guessed", f"{what} Write them all one way.", column_place(name))
        return reading, ""
    bare = _stripped(reading, parts)
    if not _are_measurements(bare, limited.index):
        return reading, ""
    if unit:
        without = bare.counts[bare.numeric].sum() - parts["cells"][parts["unit"] != ""].sum()
        others = f" It was assumed for {counted(without, 'cell')} without one." if without else ""
        what = f"The unit {unit!r} was taken off the numbers, and is now the column's.{others}"
        note("changed", what, column_place(name))
    if len(limited):
        cells, written = (
            limited["cells"].sum(),
            reading.words.take(limited.index.to_numpy()).to_pylist(),
        )
        what = f"Read as the limit itself: {counted(cells, 'cell')} with {listing(written, 'or')}."
        note("changed", what, column_place(name))
    return bare, unit


def bare_numbers(column: Column) -> np.ndarray:
    """Each cell's number whatever its unit, and NaN for a word: a rough look at a column."""
    reading = Reading(column, ())
    if (parts := _parts(reading)) is not None:
        reading = _stripped(reading, parts)
    commas = reading.plain is None and "," in reading.decimal_marks()
    return reading.numbers("," if commas else ".").astype(float)


def _stripped(reading: Reading, parts: pd.DataFrame) -> Reading:
    chosen = np.isin(np.arange(len(reading.words)), parts.index)
    numbers = pa.array(parts["number"].tolist(), pa.string())
    words = pc.replace_with_mask(reading.words, chosen, numbers)
    return Reading(Column(reading.ids, words, reading.exact), reading.unknown)


def _parts(reading: Reading) -> pd.DataFrame | None:
    """The pieces of each word that is a number with something attached, by its place."""
    if not reading.other.any():
        return None
    places = np.flatnonzero(reading.other)
    if not pc.any(pc.match_substring_regex(reading.words.take(places[:1000]), _QUANTITY)).as_py():
        return None
    found = pc.extract_regex(reading.words.take(places), _QUANTITY)
    parts = pa.Table.from_struct_array(found).to_pandas().set_axis(places).dropna()
    owed = (parts["sign"] == "(") & (parts["close"] == ")") & (parts["money"] != "")
    sound = owed | ((parts["sign"] != "(") & (parts["close"] == ""))
    parts["number"] = parts["sign"].replace("(", "-") + parts["number"]
    parts["unit"] = parts["money"] + parts["unit"]
    parts["cells"] = reading.counts[parts.index]
    return parts[sound & parts["number"].str.match("|".join(NUMBER.values()))]


def _with_one_unit(parts: pd.DataFrame, known: int, name: str) -> tuple[pd.DataFrame, str]:
    """The words that can be read as numbers, and their unit.

    A unit on a few cells only suggests that those differ from the rest, so they are left to be
    reported as strays. A word that is no known unit must stand apart, and in every cell.
    """
    cells = parts[parts["unit"] != ""].groupby("unit")["cells"].sum().sort_values()
    unit = cells.index[-1] if len(cells) else ""
    spellings = set(map(plain_unit, cells.index))
    if len(spellings) == 1 and 2 * cells.sum() >= known:
        apart = cells.sum() == known and (parts["gap"] != "").all()
        if is_unit(unit) or (apart and re.fullmatch(r"[a-zµμ]\S*", unit)):
            return parts, unit
    elif len(spellings) > 1 and 2 * cells.sum() > known and all(map(is_unit, cells.index)):
        what = f"It mixes the units {listing(cells.index)}, so its cells are not read as numbers."
        note("guessed", f"{what} Convert them to one.", column_place(name))
        return parts[:0], ""
    return parts[parts["unit"] == ""], ""


def _are_measurements(bare: Reading, limits: pd.Index) -> bool:
    free = bare.numeric.copy()
    free[limits] = False
    cells, distinct = bare.counts[free].sum(), len(bare.words.filter(free).unique())
    if not bare.measured or not (distinct > MOST_CODES or 2 * distinct > cells + 1):
        return not limits.empty and bare.measured and distinct > 1 and not bare.whole
    # A count whose last state is open, as in 0, 1, 2, >2, holds codes.
    small = bare.whole and np.nanmax(bare.numbers(".")) <= _TOP_OF_SCALES
    return limits.empty or not small
