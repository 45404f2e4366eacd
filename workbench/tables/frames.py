"""From a grid's cells to a typed table, with the checks that need every column."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.errors import UnreadableFile, WorkbenchError
from workbench.tables.cells import GUARD, MISSING_WORDS, NUMBER, SPACERS, codes
from workbench.tables.columns import MOST_CODES
from workbench.tables.grid import Column, Flags, Grid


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


def _strays(readings: dict[Any, Reading], rows: np.ndarray) -> pd.DataFrame:
    found = []
    for name, reading in readings.items():
        places = np.flatnonzero(reading.strays())
        values = reading.words.take(reading.ids[places]).to_pylist()
        found += [(row, name, value) for row, value in zip(rows[places], values, strict=True)]
    return pd.DataFrame(found, columns=["row", "column", "value"])


class Reading:
    """One column's distinct words, sorted into numbers, marks for missing, and the rest."""

    def __init__(self, column: Column, unknown: Collection[str]) -> None:
        self.ids, self.words, self.blank = column.ids, column.words, column.blank
        self.unknown = unknown
        self.counts = np.bincount(self.ids, minlength=len(self.words))
        self.used = self.counts > 0
        self.plain = _plain_numbers(self.words.filter(self.used & ~self.blank))
        self.with_point = (
            self._match(NUMBER["."]) if self.plain is None else self.used & ~self.blank
        )
        self.numeric = self.with_point | self._match(NUMBER[","], ~self.with_point)
        self.marked = self._among({"", "?", *unknown}, self.used if unknown else ~self.numeric)
        self.missing = self.marked | self._among(MISSING_WORDS, ~self.numeric)
        self.numeric &= ~self.missing
        self.other = self.used & ~self.numeric & ~self.missing

    def _where(self, test: Any, among: Flags | None) -> Flags:
        """The words that pass a test, which is put only to those in question."""
        among = self.used if among is None else among & self.used
        passed = np.zeros(len(among), bool)
        if among.any():
            passed[among] = np.asarray(test(self.words.filter(among)))
        return passed

    def _match(self, pattern: str, among: Flags | None = None) -> Flags:
        return self._where(lambda words: pc.match_substring_regex(words, pattern), among)

    def _among(self, wanted: Collection[str], among: Flags) -> Flags:
        return self._where(lambda words: pc.is_in(pc.utf8_lower(words), pa.array([*wanted])), among)

    @cached_property
    def with_comma(self) -> Flags:
        return self._match(NUMBER[","], self.numeric)

    @cached_property
    def whole(self) -> bool:
        """Whether every number is written in digits alone."""
        digits = self._where(
            lambda words: pc.ascii_is_decimal(pc.utf8_ltrim(words, "+-")), self.numeric
        )
        return bool(digits[self.numeric].all())

    @cached_property
    def measured(self) -> bool:
        """Whether the column is largely numbers, and those too varied to be codes."""
        cells, distinct = self.counts[self.numeric].sum(), self.numeric.sum()
        words = self.counts[self.other].sum()
        if distinct > MOST_CODES and not self.whole:
            return bool(3 * cells > words)
        varied = distinct > MOST_CODES or 2 * distinct > cells + 1 or not self.whole
        return bool(cells > max(words, 1) and varied)

    @cached_property
    def is_text(self) -> bool:
        """Identifiers like 007 are text, and so are codes beside a word, as in None, 1, 2."""
        if self.other.any() or not self.numeric.any():
            return bool((self.used & ~self.marked).any() and not self.measured)
        few = self.numeric.sum() <= min(MOST_CODES, (self.counts[self.numeric].sum() + 1) / 2)
        if few and self._among({"none"}, self.missing & ~self.marked).any():
            return True
        return self.whole and bool(self._match(r"^0[0-9]|^[+-]?[0-9]{16}", self.numeric).any())

    def strays(self) -> Flags:
        """For each cell, whether it is a word among measurements."""
        return (self.other & self.measured)[self.ids] if self.other.any() else np.zeros(0, bool)

    @cached_property
    def has_comma(self) -> bool:
        return b"," in _characters(self.words.filter(self.numeric))

    def decimal_marks(self) -> set[str]:
        """The marks that some number here can only be read with."""
        only = {".": self.numeric & ~self.with_comma, ",": self.numeric & ~self.with_point}
        return {mark for mark, words in only.items() if words.any()}

    def twofold(self) -> Flags:
        """The words, like 1,234, whose value depends on the decimal mark."""
        return self._match("[.,]", self.with_point & self.with_comma)

    def text(self, verbatim: bool) -> Any:
        words = pc.replace_substring_regex(self.words, GUARD, r"\1")
        absent = self.blank if verbatim else self.marked
        return pd.array(pc.if_else(absent, None, words).take(self.ids), "str")

    def numbers(self, mark: str) -> np.ndarray:
        """The values, with ``mark`` as the decimal mark wherever a word leaves a choice."""
        values = np.full(len(self.words), np.nan)
        if self.plain is not None and mark == ".":
            values[self.numeric] = self.plain[self.numeric[self.with_point]]
        else:
            comma = self.with_comma if mark == "," else self.numeric & ~self.with_point
            for chosen, point, spacer in ((self.numeric & ~comma, ".", ","), (comma, ",", ".")):
                words = pc.replace_substring_regex(
                    self.words.filter(chosen), f"[{spacer}{SPACERS}]", ""
                )
                words = pc.replace_substring(pc.replace_substring(words, "−", "-"), point, ".")
                values[chosen] = words.cast(pa.float64())
        values[np.isin(values, codes(self.unknown))] = np.nan
        integers = np.where(abs(values) < 2**53, values, 0).astype(np.int64)
        exact = self.numeric.any() and (integers == values)[self.used].all()
        whole = exact and mark.encode() not in _characters(self.words.filter(self.used))
        return (integers if whole else values)[self.ids]


def _plain_numbers(words: pa.Array) -> np.ndarray | None:
    """The values if every word is a number as programs write them, which is quick to tell."""
    if not _characters(words).translate(None, b"0123456789.+-eE"):
        with suppress(pa.ArrowInvalid):
            return words.cast(pa.float64()).to_numpy()
    return None


def _characters(words: pa.Array) -> bytes:
    """All words end to end."""
    return bytes(words.buffers()[-1] or b"")
