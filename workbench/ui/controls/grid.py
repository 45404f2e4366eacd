"""A table that is typed and pasted into like a spreadsheet.

Streamlit's own editor bends what it cannot read (35 becomes 1, -0.2 becomes 0.2), and stops
listening when the page is redrawn. This one sends the text as typed, to be saved or refused here.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import streamlit as st

from workbench.core.errors import WorkbenchError, listing
from workbench.ui.controls.components import Component
from workbench.ui.controls.numbers import shown_number
from workbench.ui.text import md

Place = tuple[int, int]
Rows = list[list[Any]]

_GRID = Component(
    __file__,
    '<div class="sheet"><table role="grid"></table><input spellcheck="false" autocomplete="off">'
    "</div>",
    typed_into=True,
)
_DIGITS, _REFUSALS_SHOWN = 6, 4


class Column(NamedTuple):
    """A column takes what ``read`` accepts, or one of its ``options``; with neither, nothing."""

    title: str
    read: Callable[[str], Any] | None = None
    options: Sequence[str] = ()
    optional: bool = False

    def value(self, text: str) -> Any:
        if self.optional and not text.strip():
            return None
        if self.read:
            return self.read(text)
        if not self.options:
            raise WorkbenchError(f"“{self.title}” cannot be changed.")
        alike = [one for one in self.options if one.casefold() == text.strip().casefold()]
        if text in self.options or alike:
            return text if text in self.options else alike[0]
        raise WorkbenchError(f"“{text}” is none of {listing(self.options, 'or')}.")


def grid(
    label: str,
    columns: Sequence[Column],
    rows: Sequence[Sequence[Any]],
    save: Callable[[dict[Place, Any]], object],
    key: str,
    *,
    growing: bool = False,
) -> None:
    """Show ``rows``, and ``save`` each entry or paste as a whole, by row and column.

    A ``growing`` table ends in an empty row. A refusal stays until its cell is entered again.
    """
    texts = [[_text(value) for value in row] for row in rows]
    refusals: dict[Place, str] = st.session_state.setdefault(f"refusals:{key}", {})
    if key not in st.session_state:
        refusals.clear()

    def entered(cells: list[tuple[int, int, str]]) -> None:
        place, values = (cells[0][0], cells[0][1]), {}
        try:
            if any(c >= len(columns) or (r >= len(rows) and not growing) for r, c, _ in cells):
                raise WorkbenchError("What was pasted reaches past the edge of the table.")
            for row, column, text in cells:
                place, kind = (row, column), columns[column]
                if kind.read or kind.options or row >= len(rows) or text != texts[row][column]:
                    values[place] = kind.value(text)
            if values:
                save(values)
        except WorkbenchError as error:
            refusals[place] = error.cause
        else:
            for place in values:
                refusals.pop(place, None)

    data = {
        "label": label,
        "columns": [
            {
                "title": column.title,
                "open": bool(column.read or column.options),
                "options": [""] * column.optional + [*column.options] if column.options else None,
            }
            for column in columns
        ],
        "rows": texts,
        "growing": growing,
        "refused": list(refusals),
    }
    with st.container(gap="xsmall"):
        _GRID.show(key, data, entered)
        if refusals:
            _show_refusals(refusals, columns, key)


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_text, value))
    return shown_number(value, _DIGITS) if value is None or isinstance(value, float) else str(value)


def _show_refusals(refusals: dict[Place, str], columns: Sequence[Column], key: str) -> None:
    lines = [
        f"**Row {row + 1}, {md(columns[column].title)}, was not saved.** {md(reason)}"
        for (row, column), reason in list(refusals.items())[-_REFUSALS_SHOWN:]
    ]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.error("  \n".join(lines), icon=":material/error:")
        st.button("Dismiss", key=f"{key}:dismiss", type="tertiary", on_click=refusals.clear)


@dataclass
class Sheet:
    """Rows that this tab keeps until they are used. They start again when ``start`` changes."""

    start: Rows
    rows: Rows

    @classmethod
    def at(cls, key: str, start: Rows) -> "Sheet":
        sheet: Sheet | None = st.session_state.get(f"sheet:{key}")
        if sheet is None or sheet.start != start:
            sheet = st.session_state[f"sheet:{key}"] = cls(start, start)
        return sheet


def with_cells(rows: Rows, cells: dict[Place, Any], width: int) -> Rows:
    """A copy of ``rows``, as long as it must be to hold ``cells``.

    >>> with_cells([["a", 1]], {(1, 0): "b"}, 2)
    [['a', 1], ['b', None]]
    """
    missing = max(row for row, _ in cells) + 1 - len(rows)
    changed = [list(row) for row in [*rows, *[[None] * width] * missing]]
    for (row, column), value in cells.items():
        changed[row][column] = value
    return changed


def draft_grid(
    label: str, columns: Sequence[Column], start: Rows, key: str, *, growing: bool = False
) -> Sheet:
    """A table to fill in before a button uses it. Its callback finds the latest in ``.rows``."""
    sheet = Sheet.at(key, start)

    def save(cells: dict[Place, Any]) -> None:
        sheet.rows = with_cells(sheet.rows, cells, len(columns))

    grid(label, columns, sheet.rows, save, key, growing=growing)
    return sheet
