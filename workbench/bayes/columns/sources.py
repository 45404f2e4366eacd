"""A user's table as a stream of parts, so that a large one is never in memory twice."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from workbench.core.errors import UnreadableFile, WorkbenchError
from workbench.core.threads import each
from workbench.tables import load_table

Table: TypeAlias = pd.DataFrame | str | Path
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_PART_ROWS = 2**15
_PARTS_TO_SHARE = 6
_SAMPLE_CELLS = 10_000_000
_SAMPLE_ROWS = 5_000, 50_000


def is_distributed(table: object) -> bool:
    """Whether this is a Dask DataFrame; asking does not import Dask."""
    return "dask.dataframe" in sys.modules and isinstance(
        table, sys.modules["dask.dataframe"].DataFrame
    )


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


def open_table(table: Table) -> Source:
    if isinstance(table, str | Path):
        if Path(table).suffix.lower() in (".parquet", ".pq"):
            return _parquet(Path(table).expanduser())
        table = load_table(table)
    if not isinstance(table, pd.DataFrame):
        raise WorkbenchError(
            f"A table must be a DataFrame or the path of a file, not a {type(table).__name__}."
        )
    frame, rows = table, len(table)

    def parts(columns: Sequence[Hashable]) -> Iterator[pd.DataFrame]:
        if rows <= _PART_ROWS:
            yield frame
            return
        step = math.ceil(rows / math.ceil(rows / _PART_ROWS))
        for first in range(0, rows, step):
            yield frame.iloc[first : first + step]

    return Source(tuple(frame.columns.tolist()), rows, frame.index, parts)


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
                wanted = list(columns) or schema.names[:1]
                for batch in file.iter_batches(_PART_ROWS, columns=wanted, use_threads=False):
                    yield batch.to_pandas(ignore_metadata=True, use_threads=False)
        except (OSError, pa.ArrowException) as error:
            raise unreadable(error) from error

    return Source(tuple(schema.names), metadata.num_rows, None, parts)


def in_memory(table: Table) -> pd.DataFrame:
    """A table as one DataFrame."""
    if isinstance(table, pd.DataFrame):
        return table
    source = open_table(table)
    return pd.concat(source.parts(source.columns), ignore_index=True)


def sample_rows(table: pd.DataFrame, width: int) -> pd.DataFrame:
    """The table, or a seeded sample if ``width`` numbers for each row would be too many."""
    rows = int(np.clip(_SAMPLE_CELLS // max(width, 1), *_SAMPLE_ROWS))
    return table if len(table) <= rows else table.sample(rows, random_state=0)
