"""Columns parted by runs of spaces, and how they differ from one column that holds spaces."""

import re
from collections import Counter

from workbench.tables.cells import is_number
from workbench.tables.units import is_unit

_CELL = re.compile(r'"(?:[^"]|"")*+"(?!\S)|[^ \t]+')
_ESCAPING = re.compile(r'"(?:[^"\\]|\\.)*+"(?!\S)')
"""R's ``write.table`` puts a backslash before a quotation mark in a cell."""
_LINE_END = re.compile(r"\r\n?|\n")
_TITLES = 5
"""So many lines at the top may be a title, which can hold anything."""


def shows_spaces(sample: str, suffix: str) -> bool:
    """Whether spaces part the columns of these first lines."""
    lines = [line for line in _LINE_END.split(sample) if line.strip() and line[0] not in "#%"]
    rows = [*map(_cells, lines)]
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda cells: (widths[cells], cells), default=1)
    usual = [row for row in rows if len(row) == width]
    if width < 2 or 2 * len(usual) <= len(rows) or any(map(_has_separator, usual)):
        return False
    if any("\t" in line for line in lines) and not _tabs_only_align(lines, len(widths)):
        return False
    first = rows.index(usual[0])
    if first > _TITLES or _is_one_column(lines, rows, first):
        return False
    columns = list(zip(*usual[len(usual) > 1 :], strict=True))
    if any(2 * sum(map(is_number, cells)) > len(cells) for cells in columns):
        return True
    # Words alone must line up in every row, and have states that repeat or a file that is not CSV.
    repeating = all(2 < 2 * len(set(cells)) <= len(cells) for cells in columns)
    even = len(usual) == len(rows) - first > 1
    return even and (suffix not in (".csv", ".tsv") or repeating)


def with_tabs(text: str) -> str:
    """The same lines with one tab between cells."""
    return "\n".join("\t".join(_cells(line)) for line in _LINE_END.split(text))


def _cells(line: str) -> list[str]:
    if '\\"' in line and '"' not in _ESCAPING.sub("", line):
        line = line.replace('\\"', '""')
    return _CELL.findall(line)


def _has_separator(row: list[str]) -> bool:
    """A comma inside a number may be its decimal mark."""
    return any(
        re.search("[,;|]", cell) and not (is_number(cell) and cell[-1].isdigit() and cell[0] != ",")
        for cell in row
        if not cell[0] == cell[-1] == '"'
    )


def _tabs_only_align(lines: list[str], widths: int) -> bool:
    """Whether the rows are even by their spaces, while tabs are uneven or leave numbers joined."""
    uneven = len({line.strip().count("\t") for line in lines}) > 1
    blanks = any(line[0] == "\t" or line[-1] == "\t" for line in lines)
    joined = all(re.search(r"[\d.]  +[\d-]", line) for line in lines[1:] or lines)
    return widths == 1 and (joined or (uneven and not blanks))


def _is_one_column(lines: list[str], rows: list[list[str]], first: int) -> bool:
    """As under a heading of one word, or with ``1 500`` or ``50 kg`` in each line."""
    heading = rows[first - 1] if first else []
    if any(len(row) == 1 and _has_separator(row) for row in rows[: _TITLES + 1]):
        return True  # A header such as age,weight, above 61,80 kg.
    if len(heading) == 1 and heading[0][0] != '"' and len(rows[first]) == 2:
        return True
    below = rows[1:] or rows
    if any(len(row) == 1 for row in rows) and all(is_number(line.strip()) for line in lines):
        return True
    return all(len(row) == 2 and is_unit(row[1]) for row in below) and (
        len({row[1] for row in below}) == 1
    )
