"""From a table as users keep it to crosses: tick marks, and scales for many-valued columns."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.core.errors import UnknownName, WorkbenchError
from workbench.core.sparse import Indices, Mask, from_cells
from workbench.fca.degrees import Cuts, cut, pass_for_degrees
from workbench.tables.cells import MISSING_AMONG_WORDS, Key, cleaned
from workbench.tables.columns import MOST_CODES, is_measurement, numbers_in, tick_marks

Scale = str | Sequence[float]
"""One of ``SCALES``, or the cuts between bins."""

DEGREES = "degrees"
SCALES = ("nominal", "ordinal", "interordinal", "bins", DEGREES)

_QUARTILES = (0.25, 0.5, 0.75)


def indexed_by(frame: pd.DataFrame, place: int | None) -> pd.DataFrame:
    """The table with one of its columns as the index."""
    if place is None:
        return frame
    names = frame.iloc[:, place].astype(object).fillna("(no name)").tolist()
    return frame.iloc[:, np.arange(frame.shape[1]) != place].set_axis(names)


class Scaled(NamedTuple):
    """``sources`` has each attribute's column, if some column gives several."""

    attributes: list[Hashable]
    crosses: sparse.csr_array
    sources: Indices | None
    cuts: Cuts | None


def scale(frame: pd.DataFrame, scales: Mapping[Any, Scale]) -> Scaled:
    """The attributes that a table's columns give, and their crosses."""
    for name in scales:
        if name not in frame.columns:
            raise UnknownName("column", name, map(str, frame.columns))
    scales = dict.fromkeys(degree_columns(frame), DEGREES) | dict(scales)
    attributes: list[Hashable] = []
    holders, degrees, places, cuts = [], [], [], None
    for place, (name, column) in enumerate(frame.items()):
        ticks = None if name in scales else tick_marks(column)
        made = {name: ticks} if ticks is not None else _many_valued(column, scales.get(name))
        attributes += made
        holders += [np.flatnonzero(values) for values in made.values()]
        degrees += [values[values > 0] for values in made.values()]
        places += [place] * len(made)
    columns = np.repeat(np.arange(len(holders)), [len(rows) for rows in holders] or 0)
    rows, shape = np.concatenate([[], *holders]).astype(np.int32), (len(frame), len(attributes))
    sources = np.array(places, np.int32)
    if any(values.dtype != bool for values in degrees):
        cells = sparse.coo_array((np.concatenate(degrees), (rows, columns)), shape)
        attributes, crosses, cuts = cut(attributes, cells)
        sources = sources[cuts.owners]
    else:
        crosses = from_cells(rows, columns, shape)
    return Scaled(attributes, crosses, sources if len(set(places)) < len(sources) else None, cuts)


def degree_columns(frame: pd.DataFrame) -> list[Hashable]:
    """The columns of numbers from 0 to 1, if they outnumber the others that are not ticks.

    Beside other degrees, one stray number is a slip, which scaling the column then names.
    """
    numeric = [(name, numbers_in(c)) for name, c in frame.items() if c.dtype.kind in "iuf"]
    if not any(pass_for_degrees(values) for _, values in numeric):
        return []
    graded = [name for name, values in numeric if pass_for_degrees(_without_slip(values))]
    others = [name for name, c in frame.items() if name not in graded and not _is_ticked(c)]
    return graded if len(graded) > len(others) else []


def _without_slip(values: np.ndarray) -> np.ndarray:
    inside = values[~((values < 0) | (values > 1))]
    return inside if len(inside) == len(values) - 1 > 2 else values


def _is_ticked(column: pd.Series) -> bool:
    with suppress(WorkbenchError):
        return tick_marks(column) is not None
    return True


def measured_columns(frame: pd.DataFrame) -> list[Hashable]:
    """The numeric columns with too many values for each to be an attribute."""
    return [name for name, column in frame.items() if is_measurement(column)]


def _many_valued(column: pd.Series, kind: Scale | None) -> dict[Hashable, np.ndarray]:
    if kind is None:
        kind = "bins" if is_measurement(column) else "nominal"
    if isinstance(kind, str) and kind not in SCALES:
        raise UnknownName("scale", kind, SCALES)
    if isinstance(kind, str) and kind == "nominal":
        return _nominal(column)
    if not pd.api.types.is_numeric_dtype(column):
        raise WorkbenchError(f"Column {column.name!r} is not numeric. Use the scale 'nominal'.")
    values, name = column.to_numpy(float, na_value=np.nan), column.name
    if isinstance(kind, str) and kind == DEGREES:
        for row in np.flatnonzero((values < 0) | (values > 1)):
            raise WorkbenchError(
                f"Column {name!r} has {values[row]:g} in row {column.index.tolist()[row]!r}, but "
                "a degree lies from 0 to 1. Correct it, or give the column another scale."
            )
        return {name: np.nan_to_num(values)}
    cuts = np.unique(values[np.isfinite(values)] if isinstance(kind, str) else kind)
    if isinstance(kind, str) and len(cuts) > MOST_CODES:
        quartiles = np.quantile(values[np.isfinite(values)], _QUARTILES, method="nearest")
        cuts = np.union1d(quartiles, cuts[:1])
    if isinstance(kind, str) and kind != "bins":
        made: dict[Hashable, Mask] = {f"{name} ≥ {at:.12g}": values >= at for at in cuts}
        if kind == "interordinal":
            made |= {f"{name} < {at:.12g}": values < at for at in cuts[1:]}
        return made
    return _bins(name, values, cuts[1:] if isinstance(kind, str) else cuts)


def _bins(name: Hashable, values: np.ndarray, cuts: np.ndarray) -> dict[Hashable, Mask]:
    bins: dict[Hashable, Mask] = {}
    for low, high in pairwise([-np.inf, *cuts.tolist(), np.inf]):
        bounds = [f"≥ {low:.12g}"] * (low > -np.inf) + [f"< {high:.12g}"] * (high < np.inf)
        bins[f"{name} {' and '.join(bounds)}".strip()] = (values >= low) & (values < high)
    return bins


def _nominal(column: pd.Series) -> dict[Hashable, Mask]:
    """An attribute for each value; spellings that differ only in case or spacing are one."""
    codes, values = pd.factorize(column)
    spellings: dict[Key, tuple[str, list[int]]] = {}
    for code, value in enumerate(values):
        text = f"{value:.12g}" if isinstance(value, float) else str(value).strip()
        spellings.setdefault(cleaned(text), (text, []))[1].append(code)
    for unknown in MISSING_AMONG_WORDS:
        spellings.pop(unknown, None)
    return {f"{column.name} = {text}": np.isin(codes, same) for text, same in spellings.values()}
