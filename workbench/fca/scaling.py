"""From a table as users keep it to crosses: tick marks, and scales for many-valued columns."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.core.errors import UnknownName, WorkbenchError
from workbench.core.sparse import Indices, Mask, from_cells
from workbench.tables.cells import MISSING_AMONG_WORDS, Key, cleaned
from workbench.tables.columns import MOST_CODES, is_measurement, tick_marks

Scale = str | Sequence[float]
"""One of ``SCALES``, or the cuts between bins."""

SCALES = ("nominal", "ordinal", "interordinal", "bins")

_QUARTILES = (0.25, 0.5, 0.75)


def indexed_by(frame: pd.DataFrame, place: int | None) -> pd.DataFrame:
    """The table with one of its columns as the index."""
    if place is None:
        return frame
    names = frame.iloc[:, place].astype(object).fillna("(no name)").tolist()
    return frame.iloc[:, np.arange(frame.shape[1]) != place].set_axis(names)


def scale(
    frame: pd.DataFrame, scales: Mapping[Any, Scale]
) -> tuple[list[Hashable], sparse.csr_array, Indices | None]:
    """The attributes that a table's columns give, and their crosses.

    Where some column gives several attributes, the third result has each attribute's column.
    """
    for name in scales:
        if name not in frame.columns:
            raise UnknownName("column", name, map(str, frame.columns))
    attributes: list[Hashable] = []
    holders, sources = [], []
    for place, (name, column) in enumerate(frame.items()):
        ticks = None if name in scales else tick_marks(column)
        made = {name: ticks} if ticks is not None else _many_valued(column, scales.get(name))
        attributes += made
        holders += [np.flatnonzero(mask) for mask in made.values()]
        sources += [place] * len(made)
    columns = np.repeat(np.arange(len(holders)), [len(rows) for rows in holders] or 0)
    crosses = from_cells(np.concatenate([[], *holders]), columns, (len(frame), len(attributes)))
    several = len(set(sources)) < len(sources)
    return attributes, crosses, np.array(sources, np.int32) if several else None


def measured_columns(frame: pd.DataFrame) -> list[Hashable]:
    """The numeric columns with too many values for each to be an attribute."""
    return [name for name, column in frame.items() if is_measurement(column)]


def _many_valued(column: pd.Series, kind: Scale | None) -> dict[Hashable, Mask]:
    if kind is None:
        kind = "bins" if is_measurement(column) else "nominal"
    if isinstance(kind, str) and kind not in SCALES:
        raise UnknownName("scale", kind, SCALES)
    if isinstance(kind, str) and kind == "nominal":
        return _nominal(column)
    if not pd.api.types.is_numeric_dtype(column):
        raise WorkbenchError(f"Column {column.name!r} is not numeric. Use the scale 'nominal'.")
    values, name = column.to_numpy(float, na_value=np.nan), column.name
    cuts = np.unique(values[np.isfinite(values)] if isinstance(kind, str) else kind)
    if isinstance(kind, str) and len(cuts) > MOST_CODES:
        quartiles = np.quantile(values[np.isfinite(values)], _QUARTILES, method="nearest")
        cuts = np.union1d(quartiles, cuts[:1])
    if isinstance(kind, str) and kind != "bins":
        made: dict[Hashable, Mask] = {f"{name} ≥ {cut:.12g}": values >= cut for cut in cuts}
        if kind == "interordinal":
            made |= {f"{name} < {cut:.12g}": values < cut for cut in cuts[1:]}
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
