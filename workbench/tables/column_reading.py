"""One column of a file, read as numbers or as text."""

from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.tables.cells import (
    GUARD,
    MISSING_AMONG_NUMBERS,
    NUMBER,
    REPORT,
    SPACERS,
    as_report,
    codes,
)
from workbench.tables.columns import MOST_CODES
from workbench.tables.grid import Column, Flags, characters


class Reading:
    """One column's distinct words, sorted into numbers, marks for missing, and the rest."""

    def __init__(self, column: Column, unknown: Collection[str]) -> None:
        self.ids, self.words, self.blank = column.ids, column.words, column.blank
        self.unknown, self.exact = unknown, column.exact
        self.counts = np.bincount(self.ids, minlength=len(self.words))
        self.used = self.counts > 0
        self.plain = _plain_numbers(self.words.filter(self.used & ~self.blank))
        self.with_point = (
            self._match(NUMBER["."]) if self.plain is None else self.used & ~self.blank
        )
        self.numeric = self.with_point | self._match(NUMBER[","], ~self.with_point)
        self.marked = self._among({"", "?", *unknown}, self.used if unknown else ~self.numeric)
        self.missing = self.marked | self._among(MISSING_AMONG_NUMBERS, ~self.numeric)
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
        return self._match(NUMBER[","], self.typed)

    @cached_property
    def typed(self) -> Flags:
        """The numbers that someone spelled, unlike those that a workbook stores as numbers."""
        return self.numeric if self.exact is None else self.numeric & ~self.exact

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
        if self.reports.any():
            return True
        if self.other.any() or not self.numeric.any():
            return bool((self.used & ~self.marked).any() and not self.measured)
        few = self.numeric.sum() <= min(MOST_CODES, (self.counts[self.numeric].sum() + 1) / 2)
        if few and self._among({"none"}, self.missing & ~self.marked).any():
            return True
        return self.whole and bool(self._match(r"^0[0-9]|^[+-]?[0-9]{16}", self.numeric).any())

    @cached_property
    def reports(self) -> Flags:
        return self._match(REPORT, self.other)

    def strays(self) -> Flags:
        """For each cell, whether it is a word among measurements."""
        return (self.other & self.measured)[self.ids] if self.other.any() else np.zeros(0, bool)

    @cached_property
    def has_comma(self) -> bool:
        return b"," in characters(self.words.filter(self.numeric))

    def decimal_marks(self) -> set[str]:
        """The marks that some number here can only be read with."""
        only = {".": self.typed & ~self.with_comma, ",": self.numeric & ~self.with_point}
        return {mark for mark, words in only.items() if words.any()}

    def has_shares(self) -> bool:
        """Whether it holds numbers between 0 and 1."""
        return bool(self._match("^0?[.,][0-9]*[1-9]", self.numeric).any())

    def has_hundreds(self) -> bool:
        """Whether it holds whole numbers such as 950, beside which 1,200 is over a thousand."""
        return bool(self._match("^[+−-]?[1-9][0-9]{2,}$", self.numeric).any())

    def twofold(self) -> Flags:
        """The words, like 1,234, whose value depends on the decimal mark."""
        return self._match("[.,]", self.with_point & self.with_comma)

    def text(self, verbatim: bool) -> Any:
        if verbatim or not self.reports.any():
            return self._words(verbatim)
        cells = np.where(
            self.numeric[self.ids], self.numbers("."), self._words(False).astype(object)
        )
        for row in np.flatnonzero(self.reports[self.ids]):
            cells[row] = as_report(cells[row])
        return cells

    def _words(self, verbatim: bool) -> Any:
        words = self.words
        if b"'" in characters(words):
            words = pc.replace_substring_regex(words, GUARD, r"\1")
        absent = self.blank if verbatim else self.marked
        return pd.array(
            pc.if_else(absent, None, words).cast(pa.large_string()).take(self.ids), "str"
        )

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
        whole = exact and mark.encode() not in characters(self.words.filter(self.used))
        return (integers if whole else values)[self.ids]


def _plain_numbers(words: pa.Array) -> np.ndarray | None:
    """The values if every word is a number as programs write them, which is quick to tell."""
    if not characters(words).translate(None, b"0123456789.+-eE"):
        with suppress(pa.ArrowInvalid):
            return words.cast(pa.float64()).to_numpy()
    return None
