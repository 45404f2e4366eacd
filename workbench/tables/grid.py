"""A file's cells as text, before anything is made of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench import limits
from workbench.core.errors import TooLarge

Flags = NDArray[np.bool_]
Rows = list[tuple[str, ...]]
_ROWS_NAMED = 8
_PROBE = 10_000
_COLUMN_COST = 10_000
"""A column, however short, takes as long to read as this many cells."""


@dataclass(frozen=True)
class Column:
    """Cell ``i`` reads ``words[ids[i]]``, so that a repeated word is examined once.

    ``exact`` marks the words that a workbook stores as numbers, whose dot is a decimal point.
    """

    ids: NDArray[np.int32]
    words: pa.Array
    exact: Flags | None = None

    @classmethod
    def of(cls, cells: Any) -> Column:
        """From an Arrow array of text. Cells are trimmed, and an empty one reads ``""``."""
        cells = pa.chunked_array([cells] if isinstance(cells, pa.Array) else cells).fill_null("")
        if len(cells) > _PROBE and len(cells[:_PROBE].unique()) > _PROBE // 2:  # Nothing to gain.
            ids, words = np.arange(len(cells), dtype=np.int32), cells.combine_chunks()
        else:
            coded = cells.dictionary_encode().combine_chunks()
            ids, words = coded.indices.to_numpy(), coded.dictionary
        return cls(ids, pc.utf8_trim_whitespace(words))

    @classmethod
    def joined(cls, parts: Sequence[Column]) -> Column:
        """The columns of several sheets, end to end."""
        whole = cls.of([part.words.take(part.ids) for part in parts])
        exact = np.concatenate([np.asarray(part.exact)[part.ids] for part in parts])
        return whole.with_exact(exact)

    def with_exact(self, cells: Flags) -> Column:
        """The column, knowing that these cells are stored as numbers."""
        return replace(self, exact=np.bincount(self.ids[cells], minlength=len(self.words)) > 0)

    @cached_property
    def blank(self) -> Flags:
        """For each word."""
        return np.asarray(pc.binary_length(self.words)) == 0

    @cached_property
    def filled(self) -> Flags:
        """For each cell."""
        return ~self.blank[self.ids] if self.blank.any() else np.ones(len(self.ids), bool)

    def take(self, rows: Any) -> Column:
        return Column(self.ids[rows], self.words, self.exact)

    def cells(self, rows: Any) -> list[str]:
        return self.words.take(self.ids[np.asarray(rows, int)]).to_pylist()


@dataclass(frozen=True)
class Grid:
    """``rows`` holds the file's row numbers, and ``lengths`` how many cells each row spelled out.

    ``separator`` is what parted the cells, and is blank for a workbook.
    """

    columns: list[Column]
    rows: NDArray[np.intp]
    lengths: NDArray[np.intp]
    separator: str

    def take(self, rows: Any) -> Grid:
        columns = [column.take(rows) for column in self.columns]
        return replace(self, columns=columns, rows=self.rows[rows], lengths=self.lengths[rows])

    def without(self, places: Any) -> Grid:
        return self.take(np.delete(np.arange(len(self.rows)), places)) if len(places) else self

    def cells(self, places: Any) -> Rows:
        """The rows at these places."""
        return list(zip(*(column.cells(places) for column in self.columns), strict=True))

    def where(self, places: Any) -> str:
        """The file's numbers of these rows, for the report."""
        numbers = [str(number) for number in self.rows[places][:_ROWS_NAMED]]
        more = " and more" if len(places) > _ROWS_NAMED else ""
        return f"{'row' if len(numbers) == 1 else 'rows'} {', '.join(numbers)}{more}"


def column_place(name: object) -> str:
    """A column as a place in the report."""
    return f"column {str(name).removeprefix('column ')}"


def characters(words: pa.Array) -> bytes:
    """All words end to end."""
    return bytes(words.buffers()[-1] or b"")


def check_cells(name: str, rows: int, columns: int, limit_name: str = "TABLE_CELLS") -> None:
    """Refuse a table before memory is set aside for it."""
    if rows * columns > getattr(limits, limit_name) or columns * _COLUMN_COST > limits.TABLE_CELLS:
        raise TooLarge(
            f"{name} spans {rows:,} rows by {columns:,} columns. Remove cells that lie far from "
            f"the rest, split it, or raise workbench.limits.{limit_name}."
        )
