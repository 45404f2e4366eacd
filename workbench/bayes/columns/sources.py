"""A user's table as a stream of parts, so that a large one is never in memory twice."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.arguments import Numbers
from workbench.core.errors import UnknownName, UnreadableFile, WorkbenchError
from workbench.core.threads import each
from workbench.tables import load_aloud
from workbench.tables.columns import numbers_in

Table: TypeAlias = pd.DataFrame | str | Path
Weights: TypeAlias = str | int | pd.Series | Numbers | None
"""How many cases each row stands for: a column's name, or a number for each row."""
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

WEIGHT = "\0weight"
"""The column in which the rows of a weighted table carry their weights."""
MOST_REPEATS = 500_000

_PART_ROWS = 2**15
_PARTS_TO_SHARE = 6
_SAMPLE_CELLS = 10_000_000
_SAMPLE_ROWS = 5_000, 50_000


def is_distributed(table: object) -> bool:
    """Whether this is a Dask DataFrame; asking does not import Dask."""
    return "dask.dataframe" in sys.modules and isinstance(
        table, sys.modules["dask.dataframe"].DataFrame
    )


def is_streamed(path: str | Path) -> bool:
    return Path(path).suffix.lower() in (".parquet", ".pq")


@dataclass(frozen=True)
class Source:
    """``parts(columns)`` yields the rows in order, with at least those columns."""

    columns: tuple[Hashable, ...]
    rows: int
    index: pd.Index | None
    parts: Callable[[Sequence[Hashable]], Iterator[pd.DataFrame]]

    def spread(
        self,
        task: Callable[[Item, int], Outcome],
        items: Iterator[Item],
        threads: int,
    ) -> Iterator[Outcome]:
        """Call ``task(item, threads)`` for each part: many parts at once, or few on all threads."""
        if self.rows < _PARTS_TO_SHARE * _PART_ROWS:
            return (task(item, threads) for item in items)
        return each(lambda item: task(item, 1), items, threads)


def open_table(table: Table, weights: Weights = None) -> Source:
    """With ``weights``, each part is as :func:`weighted` leaves it."""
    if isinstance(table, str | Path):
        if is_streamed(table):
            source = _parquet(Path(table).expanduser())
            return source if weights is None else _weighted_stream(source, weights)
        table = load_aloud(table)
    if not isinstance(table, pd.DataFrame):
        raise WorkbenchError(
            f"A table must be a DataFrame or the path of a file, not a {type(table).__name__}."
        )
    frame = weighted(table, weights)
    rows = len(frame)

    def parts(columns: Sequence[Hashable]) -> Iterator[pd.DataFrame]:
        if rows <= _PART_ROWS:
            yield frame
            return
        step = math.ceil(rows / math.ceil(rows / _PART_ROWS))
        for first in range(0, rows, step):
            yield frame.iloc[first : first + step]

    return Source(tuple(frame.columns.tolist()), rows, frame.index, parts)


def weighted(frame: pd.DataFrame, weights: Weights) -> pd.DataFrame:
    """The rows that count for anything, with their weights in the column ``WEIGHT``."""
    if weights is None:
        return frame
    if isinstance(weights, str | int):
        name = weight_column(frame.columns, weights)
        given, frame = frame[name], frame.drop(columns=name)
    else:
        given = _one_each(weights, len(frame))
        if isinstance(weights, pd.Series) and _is_shuffled(weights.index, frame.index):
            given = weights.reindex(frame.index)
    numbers = numbers_in(given)
    if len(wrong := np.flatnonzero(~(np.isfinite(numbers) & (numbers >= 0)))):
        raise WorkbenchError(
            f"The weight of row {frame.index[wrong[0]]} is {given.iloc[wrong[0]]}. "
            "Give each row a number, 0 or more."
        )
    frame = frame.assign(**{WEIGHT: numbers})
    return frame if numbers.all() else frame[numbers > 0]


def weight_column(columns: Iterable[Hashable], name: Hashable) -> Hashable:
    header = list(columns)
    if header.count(name) != 1:
        raise UnknownName("column of weights", name, map(str, header))
    return name


def _one_each(weights: Any, rows: int) -> pd.Series:
    if np.shape(weights) != (rows,):
        raise WorkbenchError(
            f"The weights must be a column's name, or a number for each of the {rows:,} rows."
        )
    return pd.Series(weights)


def _is_shuffled(own: pd.Index, rows: pd.Index) -> bool:
    return not own.equals(rows) and own.is_unique and bool(rows.isin(own).all())


def _weighted_stream(source: Source, weights: Weights) -> Source:
    named = [weight_column(source.columns, weights)] if isinstance(weights, str | int) else []
    numbers = None if named else _one_each(weights, source.rows).to_numpy()

    def parts(columns: Sequence[Hashable]) -> Iterator[pd.DataFrame]:
        done = 0
        for part in source.parts([*(column for column in columns if column != WEIGHT), *named]):
            rows = pd.RangeIndex(done, done := done + len(part))
            yield weighted(part.set_axis(rows), weights if numbers is None else numbers[rows])

    header = (*(column for column in source.columns if column not in named), WEIGHT)
    return replace(source, columns=header, rows=sum(map(len, parts([]))), parts=parts)


def weights_of(frame: pd.DataFrame) -> NDArray[np.float64]:
    """Each row's weight, which is 1 in a table that has none."""
    return frame[WEIGHT].to_numpy() if WEIGHT in frame else np.ones(len(frame))


def repeats(weights: NDArray[np.float64]) -> NDArray[np.intp]:
    """The places of the rows, each as often as its weight says and at least once.

    Fractions are rounded so that they add up, and very large totals are scaled down.
    """
    scale = min(1.0, max(MOST_REPEATS, len(weights)) / max(weights.sum(), 1.0))
    counts = np.diff(np.round(np.cumsum(weights * scale)), prepend=0).clip(1)
    return np.repeat(np.arange(len(weights)), counts.astype(int))


def repeated(frame: pd.DataFrame) -> pd.DataFrame:
    """A weighted table as plain rows."""
    return frame.drop(columns=WEIGHT).iloc[repeats(weights_of(frame))] if WEIGHT in frame else frame


def _parquet(path: Path) -> Source:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def unreadable(error: Exception) -> UnreadableFile:
        return UnreadableFile(str(path), f"it is absent, or is not sound Parquet ({error}).")

    try:
        metadata = pq.read_metadata(path)
    except (OSError, pa.ArrowException) as error:
        raise unreadable(error) from error
    schema = metadata.schema.to_arrow_schema()
    texts = [field.name for field in schema if field.type in (pa.string(), pa.large_string())]

    def parts(columns: Sequence[Any]) -> Iterator[pd.DataFrame]:
        try:
            with pq.ParquetFile(
                path, read_dictionary=texts, buffer_size=2**20, pre_buffer=False
            ) as file:
                wanted = [*dict.fromkeys(columns)] or schema.names[:1]
                for batch in file.iter_batches(_PART_ROWS, columns=wanted, use_threads=False):
                    yield batch.to_pandas(ignore_metadata=True, use_threads=False)
        except (OSError, pa.ArrowException) as error:
            raise unreadable(error) from error

    return Source(tuple(schema.names), metadata.num_rows, None, parts)


def in_memory(table: Table, weights: Weights = None) -> pd.DataFrame:
    """A table as one DataFrame."""
    if isinstance(table, pd.DataFrame):
        return weighted(table, weights)
    source = open_table(table)
    return weighted(pd.concat(source.parts(source.columns), ignore_index=True), weights)


def sample_rows(table: pd.DataFrame, width: int) -> pd.DataFrame:
    """The table, or a seeded sample if ``width`` numbers for each row would be too many."""
    rows = int(np.clip(_SAMPLE_CELLS // max(width, 1), *_SAMPLE_ROWS))
    return table if len(table) <= rows else table.sample(rows, random_state=0)
