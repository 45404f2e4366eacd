"""Delimited text. chardet finds the encoding, CleverCSV the dialect, and Arrow reads the cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from workbench.core import files
from workbench.core.errors import UnreadableFile
from workbench.core.reading import note
from workbench.tables.cells import is_number
from workbench.tables.formats import spaced
from workbench.tables.grid import Column, Grid, check_cells

_SAMPLE = 2**12
"""CleverCSV can take time in the square of this."""
_ROWS = 100
_END = "\x1e"
"""A last row of our own, which only a quotation mark left open can swallow."""


def read(content: bytes, name: str, encoding: str | None, separator: str | None) -> Grid:
    text = files.decode(content, name, encoding).rstrip("\x1a")
    if "\0" in text:
        reason = "it is neither text nor a table in a known format. Save it as CSV or Excel."
        raise UnreadableFile(name, reason)
    if text.startswith("```"):  # Copied out of Markdown.
        text = re.sub(r"^```\w*", "", text, flags=re.MULTILINE)
    sample = text[: text.rfind("\n", 0, _SAMPLE) + 1 or _SAMPLE] if len(text) > _SAMPLE else text
    if separator is None and spaced.shows_spaces(sample, files.suffix(name)):
        note("guessed", "Spaces were taken to part the columns.")
        separator = " "
    if separator == " ":
        text, delimiter, quote = spaced.with_tabs(text), "\t", '"'
    else:
        delimiter, quote = _dialect(sample, separator)

    def split(rows: str) -> Iterator[list[str]]:
        return csv.reader(StringIO(rows, newline=""), delimiter=delimiter, quotechar=quote)

    try:
        top = islice(split(text[: csv.field_size_limit()]), _ROWS)
        widths = Counter(len(row) for row in top if any(map(str.strip, row)))
        width = max(widths, key=lambda cells: (widths[cells], cells), default=1)
        check_cells(name, text.count("\n"), width)
        table, uneven = _even_rows(f"{text}\n{_END}".encode(), width, delimiter, quote)
        others = {row.number: next(split(row.text)) for row in uneven}
    except (pa.ArrowInvalid, csv.Error) as error:
        raise UnreadableFile(name, f"it is not valid CSV ({error}).") from error
    last = len(table) + len(others)
    if others.pop(last, None) != [_END] and table[-1:].to_pylist() != [{"0": _END}]:
        raise UnreadableFile(name, "a quotation mark is never closed. Close or remove it.", last)
    columns, lengths = _with_uneven_rows(table.slice(0, last - 1 - len(others)), others, name)
    return Grid(columns, np.arange(1, last), lengths, separator or delimiter)


def _dialect(sample: str, separator: str | None) -> tuple[str, str]:
    """The separator and the quotation mark."""
    choices = separator or ",;\t|"
    heading, *below = sample.splitlines() or [""]
    if not separator and _is_one_column(heading, below):
        note("guessed", "The header names one column, so commas were taken as decimal marks.")
        return ";", '"'
    present = [sign for sign in choices if sign in sample] or [choices[0]]
    everywhere = present == [","] or all(present[0] in line for line in sample.splitlines())
    if len(present) == 1 and everywhere and "'" not in sample:  # There is nothing to choose from.
        return present[0], '"'
    import clevercsv  # A third of a second.

    dialect = clevercsv.Detector().detect(sample, delimiters=choices) if sample.strip() else None
    quote = "'" if dialect and dialect.quotechar == "'" else '"'
    return separator or (dialect and dialect.delimiter) or ",", quote


def _is_one_column(heading: str, below: list[str]) -> bool:
    """A lone column with decimal commas has no semicolon to show that its commas part nothing."""
    if re.search("[,;\t|]", heading) or is_number(heading.strip()):
        return False
    plain = all(re.fullmatch(r"(-?\d+(,\d+)?|NA)?", line.strip()) for line in below)
    row_names = all(line.startswith(f"{n},") for n, line in enumerate(below, 1))  # As from R.
    return plain and not row_names and any("," in line for line in below)


def _even_rows(
    content: bytes, width: int, delimiter: str, quote: str
) -> tuple[pa.Table, list[Any]]:
    """The rows with the usual number of cells, and Arrow's records of the others."""
    uneven: list[Any] = []

    def set_aside(row: Any) -> str:
        uneven.append(row)
        return "skip"

    names = list(map(str, range(width)))
    table = arrow_csv.read_csv(
        pa.BufferReader(content),
        # Arrow numbers the rows only when it reads with one thread.
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=2**23),
        arrow_csv.ParseOptions(
            delimiter=delimiter,
            quote_char=quote,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    return table, uneven


def _with_uneven_rows(
    table: pa.Table, others: dict[int, list[str]], name: str
) -> tuple[list[Column], np.ndarray]:
    """All rows in the file's order, padded to one width, and their lengths before that."""
    lengths = np.array([*map(len, others.values())], int)
    width = int(lengths.max(initial=table.num_columns))
    check_cells(name, len(others) + len(table) * (width > table.num_columns), width, "SHEET_CELLS")
    places = np.fromiter(others, int) - 1 - np.arange(len(others))
    columns = []
    for place in range(width):
        even = (
            table[place].chunks if place < table.num_columns else [pa.nulls(len(table), "string")]
        )
        odd = [row[place] if place < len(row) else "" for row in others.values()]
        column = Column.of(pa.chunked_array([*even, pa.array(odd, pa.string())]))
        if others:
            column = Column(
                np.insert(column.ids[: len(table)], places, column.ids[len(table) :]), column.words
            )
        columns.append(column)
    return columns, np.insert(np.full(len(table), table.num_columns), places, lengths)
